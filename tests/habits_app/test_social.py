"""Groups, follows, the feed, browsing and people's pages."""

from nexus_site.core.connection import using_table
from nexus_site.features.sharing.departures import delete_account
from nexus_site.features.sharing.moving.preview import preview_of
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.reads.spaces import spaces
from tests.habits_app.betting import Player, club, day
from tests.support.app import on_both_back_ends, run_worker
from tests.support.sharing import give_role, shared_space
from tests.support.tables import TableWrapper
from tests.support.users import new_viewer

__all__ = ["club"]


class WatchedTable(TableWrapper):
    def __init__(self, inner):
        super().__init__(inner)
        self.calls = []

    def forward(self, name, *arguments):
        arguments = (list(arguments[0]),) if name == "batch_get" else arguments
        self.calls.append(repr(arguments))
        return super().forward(name, *arguments)


def calls_for(client, url, table):
    client.get(url)
    with using_table(watched := WatchedTable(table)):
        assert client.get(url).status_code == 200
    return watched.calls


def show(player, title, **fields):
    return player.ok("POST", "habits", {"title": title, "visibility": "SITE"} | fields)["id"]


def test_a_groups_page_has_the_week_its_challenges_and_the_meaning_of_a_point(club):
    fact = {"label": "A point means", "value": "One <coffee>"}
    club.ada.ok("PATCH", f"spaces/{club.space_id}", {"facts": [fact]})
    reading = club.cy.ok("POST", "habits", {"title": "Read", "spaceId": club.space_id})["id"]
    club.cy.ok("POST", "habits", {"title": "Secret"})
    club.challenge()
    club.keep(0, note="Private words")
    club.go_to(1)
    for offset in (0, 1):
        club.cy.ok("PUT", f"habits/{reading}/checkins/{day(offset)}", {})

    page = club.bob.browser.get(f"/spaces/{club.space_id}/").text

    assert page.index("2 done") < page.index("Read</a>") < page.index("1 done")
    assert "Gym: 2 check-ins in 3 days" in page
    assert "A point means: One &lt;coffee&gt;" in page
    assert "Secret" not in page
    assert "Private words" not in page
    earlier = club.bob.browser.get(f"/habits/groups/{club.space_id}/?weeks_ago=1").text
    assert earlier.count("0 done") == 2
    give_role(club.ada.viewer, club.space_id, club.cy.viewer, None)
    assert "Read</a>" not in club.bob.browser.get(f"/spaces/{club.space_id}/").text
    assert club.cy.browser.get(f"/habits/groups/{club.space_id}/").status_code == 404


def test_a_member_with_the_app_off_pays_only_once_the_space_has_a_habit(table):
    owner, member = Player("owner", points=0), Player("member", points=0)
    space_id = shared_space(owner.viewer, viewers=[member.viewer])
    client, url = owner.browser, f"/spaces/{space_id}/"
    habit_id = member.ok("POST", "habits", {"title": "Swim"})["id"]

    assert not any("HABIT" in call for call in calls_for(client, url, table))
    assert "habits" not in client.get(url).text

    member.browser.post(f"/habits/groups/{space_id}/show/", {"habit": habit_id})
    assert "Swim" in client.get(url).text
    assert not owner.viewer.preferences.uses_app("habits")


def test_sharing_a_space_names_its_habits_first_and_then_shows_them(table):
    owner, member = Player("owner", points=0), Player("member", points=0)
    space_id = owner.ok("POST", "spaces", {"title": "Health"})["id"]
    owner.ok("POST", "habits", {"title": "Swim", "spaceId": space_id})
    owner.ok("POST", "habits", {"title": "Secret"})
    viewer = owner.viewer
    preview = preview_of(viewer, spaces.get(viewer, space_id))
    assert [row.title for row in preview.lists["HABIT"]] == ["Swim"]

    owner.ok("POST", f"spaces/{space_id}/members", {"username": "member"})
    member.ok("POST", f"memberships/{space_id}/accept")

    assert "Swim" in member.browser.get(f"/spaces/{space_id}/").text
    assert [each["title"] for each in member.ok("GET", "habits")["items"]] == ["Swim"]


def test_the_owner_chooses_who_sees_it(club):
    stranger, url = Player("stranger"), f"/habits/{club.habit_id}/audience/"

    def seen_by():
        return [each.send("GET", club.habit).status_code for each in (club.bob, stranger)]

    assert seen_by() == [200, 404]
    assert club.bob.browser.post(url, {"is_on_site": "on"}).status_code == 403
    club.ada.browser.post(url, {"is_on_site": "on"})
    assert seen_by() == [200, 200]
    club.ada.browser.post(url, {"group": ""})
    assert seen_by() == [404, 404]


def test_follows_count_once_and_can_be_taken_back_from_a_hidden_habit(club):
    stranger = Player("stranger")
    for mark in ("follow", "follow", "favourite"):
        club.bob.ok("PUT", f"{club.habit}/{mark}")
        for method in ("PUT", "DELETE"):
            assert stranger.send(method, f"{club.habit}/{mark}").status_code == 404
    assert club.ada.ok("GET", club.habit)["followerCount"] == 1

    club.ada.ok("PATCH", club.habit, {"spaceId": None})

    assert "Gym" not in club.bob.browser.get("/habits/feed/").text
    club.bob.ok("DELETE", f"{club.habit}/follow")
    assert club.ada.ok("GET", club.habit)["followerCount"] == 0


def test_the_feed_has_followed_habits_and_people(club):
    club.keep(0, note="Private words")
    club.cy.ok("PUT", f"habits/{show(club.cy, 'Piano')}/checkins/{day(-1)}", {})
    club.cy.ok("POST", "habits", {"title": "Secret"})
    show(club.ada, "Unfollowed")
    client = club.bob.browser
    assert "Nothing to follow yet" in client.get("/habits/feed/").text

    club.bob.ok("PUT", f"{club.habit}/favourite")
    client.post("/people/cy/follow/", {"is_on": "1"})

    page = client.get("/habits/feed/").text
    assert page.index(f"/{club.habit_id}/{day(0)}/") < page.index("Yesterday") < page.index("Piano")
    assert not any(words in page for words in ("Secret", "Unfollowed", "Private words"))


def test_long_lists_come_in_pages_at_the_same_cost(club, table):
    client, costs = club.bob.browser, []
    urls = ["/habits/feed/", "/habits/browse/", "/people/ada/", f"/spaces/{club.space_id}/"]
    for number in range(25):
        habit_id = show(club.ada, f"Habit {number}.", spaceId=club.space_id)
        club.bob.ok("PUT", f"habits/{habit_id}/follow")
        if number in (1, 24):
            costs.append([len(calls_for(client, url, table)) for url in urls])

    assert costs[0] == costs[1]
    for url in urls:
        page = client.get(url).text
        assert "Habit 24." in page
        assert "Habit 0." not in page
        more = page.partition(">More ")[0].rpartition('href="')[2].partition('"')[0]
        assert "Habit 0." in client.get(more).text


@on_both_back_ends
def test_browsing_shows_only_what_is_shown_to_the_site(club):
    show(club.ada, "Piano")
    show(club.cy, "Chess")
    club.ada.ok("PATCH", f"habits/{show(club.ada, 'Withdrawn')}", {"visibility": "PRIVATE"})

    def listed(url):
        page = club.bob.browser.get(url).text
        return [each for each in ("Piano", "Chess", "Withdrawn", "Gym") if each in page]

    assert listed("/habits/browse/") == ["Piano", "Chess"]
    assert listed("/people/ada/") == ["Piano"]
    club.ada.browser.post("/people/bob/block/", {"is_on": "1"})
    delete_account(new_viewer("admin", is_admin=True), club.cy.id, {})
    run_worker()
    assert listed("/habits/browse/") == []


def test_comments_are_on_the_habit_or_on_one_day(club):
    club.keep(0)
    about = {"type": "HABIT", "id": club.habit_id}
    club.bob.ok("POST", "comments", {"about": about, "body": "Keep going"})
    club.bob.ok("POST", "comments", {"about": about, "body": "Good start", "part": day(0)})

    for player in (club.ada, club.cy):
        assert "Keep going" in player.browser.get(f"/habits/{club.habit_id}/").text
        one_day = player.browser.get(
            f"/habits/{club.habit_id}/{day(0)}/", headers={"HX-Request": "true"}
        ).text
        assert "Good start" in one_day
        assert "Keep going" not in one_day


def test_rejoining_a_group_shows_it_no_habit_unasked(club):
    cy, space_id = club.cy, club.space_id
    habit = f"habits/{cy.ok('POST', 'habits', {'title': 'Read', 'spaceId': space_id})['id']}"
    club.ada.ok("DELETE", f"spaces/{space_id}/members/{cy.id}")
    club.ada.ok("POST", f"spaces/{space_id}/members", {"username": "cy", "role": "VIEWER"})

    cy.ok("POST", f"memberships/{space_id}/accept")

    assert club.bob.send("GET", habit).status_code == 404
    assert "Read" not in [each["title"] for each in club.bob.ok("GET", "habits")["items"]]
    assert list(check_data()) == []
    cy.ok("PATCH", habit, {"spaceId": space_id})
    assert club.bob.ok("GET", habit)["title"] == "Read"

"""Finding an evening, and the question afterwards."""

import re
from datetime import UTC, datetime

import pytest
import time_machine

from calendar_app.busy.actions import share_busy_times
from lists_app.evenings.today import ScreeningSource
from nexus_site.accounts.app_switches import switch_app
from nexus_site.core.connection import using_table
from tests.lists_app.helpers import OneList
from tests.support.app import Api
from tests.support.sharing import shared_space
from tests.support.tables import CountingTable
from tests.support.users import signed_in

# A Monday. The users are in Berlin, one hour ahead.
NOW = datetime(2027, 3, 1, 9, tzinfo=UTC)
EIGHT = "2027-03-01T19:00:00Z"


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW, tick=True) as traveller:
        yield traveller


@pytest.fixture
def films(viewer):
    films = OneList(viewer)
    films.add("Alien", minutes=117)
    return films


def starts(films, query=""):
    found = films.api.ok("GET", f"{films.item_path('Alien')}/evenings?{query}")
    return [each["startUtc"][8:16] for each in found["items"]]


def book(films, title="Alien", **fields):
    return films.api.ok("POST", f"{films.item_path(title)}/evenings", {"startUtc": EIGHT} | fields)


def busy(viewer, start, end):
    times = {"startUtc": f"2027-03-{start}:00Z", "endUtc": f"2027-03-{end}:00Z"}
    Api(viewer).ok("POST", "events", {"title": "Busy"} | times)


def questions(viewer):
    return re.findall(r'id="screening-([\w-]+)"', signed_in(viewer).get("/today/").text)


def test_times_fit_the_length_around_whoever_has_consented(viewer, stranger, films):
    space_id, member = shared_space(viewer, editors=[stranger]), f"memberId={stranger.user_id}"
    busy(viewer, "01T16:00", "01T19:30")
    busy(stranger, "02T17:00", "02T22:00")
    busy(stranger, "03T19:00", "03T23:00")
    assert starts(films, member)[:3] == ["01T19:30", "02T19:00", "03T19:00"]

    share_busy_times(stranger.refreshed(), [space_id])

    assert starts(films, member)[:3] == ["01T19:30", "03T17:00", "04T19:00"]
    assert starts(films, f"{member}&minutes=240")[:2] == ["04T18:00", "05T18:00"]


def test_only_members_can_be_chosen_and_a_taken_time_is_refused(stranger, films):
    path = f"{films.item_path('Alien')}/evenings"
    book(films)

    assert films.api.send("GET", f"{path}?memberId={stranger.user_id}").status_code == 400
    assert films.api.send("POST", path, {"startUtc": EIGHT}).status_code == 400


def test_the_event_is_linked_and_undone_whole(viewer, films, clock):
    event = book(films)
    assert (event["title"], event["endUtc"]) == ("Alien", "2027-03-01T20:57:00Z")
    assert [(it["type"], it["id"]) for it in event["links"]] == [("LIST", films.id)]

    films.undo(viewer)

    clock.shift(86_400)
    assert (films.api.ok("GET", "events")["items"], questions(viewer)) == ([], [])


@pytest.mark.parametrize("was_watched", [True, False])
def test_today_asks_once_when_the_event_is_over_wherever_it_has_moved(
    viewer, films, clock, was_watched
):
    path = f"events/{book(films)['id']}"
    films.api.ok("PATCH", path, {"startUtc": "2027-03-02T19:00:00Z"})
    clock.shift(86_400)
    assert questions(viewer) == []
    clock.shift(86_400)
    films.api.ok("DELETE", path)
    assert questions(viewer) == []
    films.api.ok("POST", f"trash/{films.api.ok('GET', 'trash')['items'][0]['id']}/restore")
    [asked] = questions(viewer)

    signed_in(viewer).post(f"/lists/evenings/{asked}/", {"was_watched": 1} if was_watched else {})

    assert (questions(viewer), films.get("Alien")["isDone"]) == ([], was_watched)


def test_each_member_sees_the_event_and_answers_for_themselves(viewer, stranger, films, clock):
    space_id = shared_space(viewer, viewers=[stranger])
    calendar = films.api.ok("POST", "calendars", {"name": "Home", "spaceId": space_id})
    theirs = OneList(stranger)
    theirs.add("Dark", kind="SHOW")
    films.add("Dark", kind="SHOW")

    event = book(films, "Dark", memberIds=[stranger.user_id])
    clock.shift(86_400)
    [asked] = questions(stranger)
    signed_in(stranger).post(f"/lists/evenings/{asked}/", {"was_watched": 1})

    assert (event["calendarId"], event["title"]) == (calendar["id"], "Dark, S1 E1")
    assert (questions(stranger), questions(viewer)) == ([], [asked])
    assert theirs.get("Dark")["nextEpisode"] == {"season": 1, "number": 2}
    assert films.get("Dark")["nextEpisode"] is None


def test_the_question_leaves_a_shared_space_with_its_event(viewer, stranger, films, clock, table):
    space_id = shared_space(viewer, editors=[stranger])
    own = films.api.ok("GET", "calendars")["items"][0]
    films.api.ok("POST", "calendars", {"name": "Home", "spaceId": space_id})
    OneList(stranger)
    path = f"events/{book(films, memberIds=[stranger.user_id])['id']}"

    films.api.ok("PATCH", path, {"calendarId": own["id"]})
    clock.shift(86_400)

    assert (len(questions(viewer)), questions(stranger)) == (1, [])
    films.api.ok("DELETE", path)
    films.api.ok("DELETE", "trash")
    assert not [item for item in table.scan() if item["SK"].startswith("SCREENING#")]


def test_a_title_that_was_ticked_meanwhile_is_not_asked_about(viewer, films, clock):
    book(films)
    clock.shift(86_400)

    films.edit("Alien", isDone=True)

    assert questions(viewer) == []


def test_an_evening_from_someone_elses_list(stranger, films, clock):
    films.api.ok("PATCH", films.path, {"visibility": "SITE"})

    event = book(films.seen_by(stranger))

    clock.shift(86_400)
    assert event["description"] == f"From [Films]({films.url})"
    assert len(questions(stranger)) == 1


def test_with_the_app_off_today_reads_and_asks_nothing(viewer, films, clock, table):
    book(films)
    clock.shift(86_400)
    switch_app(viewer.refreshed(), "lists", is_on=False)
    counting, source = CountingTable(table), ScreeningSource()
    viewer.refresh()

    with using_table(counting):
        assert list(source.cards(viewer, viewer.today)) == []

    assert counting.calls == []


def test_those_who_are_chosen_for_a_shared_lists_evening_are_told(viewer, stranger, films):
    space_id = shared_space(viewer, editors=[stranger])
    films.api.ok("POST", "calendars", {"name": "Home", "spaceId": space_id})
    together = OneList(viewer.refreshed(), "Heat", spaceId=space_id)

    book(together, "Heat", memberIds=[stranger.user_id])
    book(together, "Heat", startUtc="2027-03-02T19:00:00Z")
    book(films, startUtc="2027-03-03T19:00:00Z", memberIds=[stranger.user_id])

    text = signed_in(stranger).get("/notifications/").text
    assert set(re.findall("owner plans to watch “(.*?)” with you", text)) == {"Heat"}
    assert ("Monday 1 March, 20:00 CET" in text, "2 March, 20:00" in text) == (True, False)


def test_with_no_calendar_in_common_the_members_are_invited(viewer, stranger, films):
    shared_space(viewer, editors=[stranger])

    book(films, memberIds=[stranger.user_id])

    [copy] = Api(stranger).ok("GET", "events")["items"]
    assert (copy["title"], copy["startUtc"], copy["links"]) == ("Alien", EIGHT, [])
    films.undo(viewer)
    assert [it["status"] for it in Api(stranger).ok("GET", "events")["items"]] == ["CANCELLED"]

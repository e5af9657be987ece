"""The pages of habits fit 360 px and take a finger, for their owner and for a friend."""

from datetime import date, timedelta

from playwright.sync_api import expect

from tests.browser.test_group_challenge import make_group
from tests.browser.test_offline_queue import offline_on
from tests.browser.test_phone import LONG, faults_in

PAGES = """
    /habits/ /habits/{own}/ /habits/{theirs}/ /habits/feed/ /habits/browse/ /habits/wallet/
    /spaces/{group}/ /people/{friend}/
"""
OVERLAYS = """
    /habits/{own}/details/ /habits/{own}/edit/ /habits/{own}/challenges/new/
    /habits/{theirs}/{day}/ /habits/challenges/{challenge}/
"""


def test_every_page_of_habits_takes_a_finger(phone, page_user, server):
    friend, day = server.add_user("jo"), date.today() - timedelta(days=1)
    group, later = make_group(friend, page_user), str(day + timedelta(days=5))
    shown = {"title": LONG, "spaceId": group, "visibility": "SITE"}
    own = page_user.api("POST", "habits", {"title": LONG})["id"]
    page_user.api("PUT", f"habits/{own}/checkins/2015-01-20", {})
    page_user.api("POST", "habits", shown | {"title": "Walk"})
    theirs = friend.api("POST", "habits", shown)["id"]
    friend.api("PUT", f"habits/{theirs}/checkins/{day}", {})
    about = {"type": "HABIT", "id": theirs}
    friend.api("POST", "comments", {"about": about, "part": str(day), "body": "At last"})
    terms = {"from": later, "until": later, "checkins": 1}
    challenge = friend.api("POST", f"habits/{theirs}/challenges", terms)["id"]
    page_user.api("PUT", f"habits/{theirs}/follow")
    page_user.api("POST", "notifications/seen")
    ids = {"own": own, "theirs": theirs, "group": group, "challenge": challenge}

    found = []
    for urls, within in ((PAGES, "#main"), (OVERLAYS, ":is(#dialog, #panel):has(*)")):
        for url in urls.format(**ids, friend=friend.name, day=day).split():
            assert phone.goto(url).ok, url
            found += faults_in(phone, within)
    assert not found, "\n".join(found)

    phone.goto(f"/habits/{own}/")
    phone.get_by_role("link", name="2015, the first year").tap()
    expect(phone.locator(".habit-year > header")).to_contain_text("1 day done")
    phone.get_by_role("link", name="New challenge").tap()
    expect(phone.locator("#dialog")).to_contain_text("nobody else can bet")

    phone.goto(f"/spaces/{group}/")
    phone.get_by_role("checkbox", name="Walk, today").tap()
    expect(phone.locator(".week-board li", has_text="Walk")).to_contain_text("1 done")
    phone.locator(".habit-day--seen").first.tap()
    expect(phone.locator("#dialog").get_by_role("heading", name="Comments")).to_be_visible()


def test_a_check_in_that_waits_offline_is_drawn_as_a_tick(phone, page_user):
    page_user.api("POST", "habits", {"title": "Walk"})
    with offline_on(phone, "/habits/", waiting=1):
        phone.get_by_label("Walk, today").tap()
        box = phone.locator(".habit-day[data-waiting]:not([data-turning])")
        assert "tick.svg" in box.evaluate("(box) => getComputedStyle(box, '::before').maskImage")

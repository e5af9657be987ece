"""People with no account book a time and answer a poll."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.browser import PHONE, watched_page
from tests.support.touch import touch_faults

NEW_YORK = ZoneInfo("America/New_York")
NOON = [{"weekday": day, "fromMinute": 720, "untilMinute": 840} for day in range(7)]


def noons_around_a_clock_change():
    """In Tokyo, whose clocks never change, on either side of New York's next change."""
    noon = datetime.now(UTC).replace(hour=3, minute=0, second=0, microsecond=0)
    noons = [(noon + timedelta(days=days)).astimezone(NEW_YORK) for days in range(2, 300)]
    return next((a, b) for a, b in pairwise(noons) if a.hour != b.hour)


def pick(page, start):
    day = page.get_by_role("link", name=f"{start:%A} {start.day} {start:%B},")
    while f"{start:%B}" not in (month := page.locator("#month").inner_text()):
        page.get_by_role("link", name="Next month").press("Enter")
        expect(page.locator("#month")).not_to_have_text(month)
    day.press("Enter")
    expect(page.locator("#day")).to_have_text(f"{start:%A} {start.day} {start:%B}")
    page.get_by_role("link", name=f"{start.hour - 12} pm", exact=True).press("Enter")


def test_a_guest_books_across_a_clock_change_moves_and_cancels(browser, server, page_user):
    page_user.api("PATCH", "preferences", {"defaultTzid": "Asia/Tokyo"})
    terms = {"title": "Intro", "minutes": 60, "hours": NOON, "horizonDays": 366}
    page_user.api("POST", "booking-pages", terms | {"questions": [{"label": "What about?"}]})
    before, after = noons_around_a_clock_change()
    options = {"timezone_id": NEW_YORK.key, "locale": "en-US", "viewport": PHONE, "has_touch": True}

    def booked():
        items = page_user.api("GET", "bookings")["items"]
        return [datetime.fromisoformat(each["startUtc"]) for each in items]

    def check(page):
        assert serious_findings(page) + touch_faults(page, "body") == []

    with watched_page(browser, server, **options) as page:
        page.goto(f"/book/{page_user.name}/intro/", wait_until="commit")
        expect(page.get_by_text("New York time")).to_be_visible()
        page.wait_for_load_state()
        check(page)
        opened = page.url
        page.goto(f"{opened}&day={before + timedelta(days=31):%Y-%m}-01")
        page.locator("[aria-current=date]").press("ArrowDown")
        expect(page.locator(":focus")).to_have_text("8")
        page.goto(opened)
        pick(page, before)
        page.wait_for_load_state()
        page.get_by_label("Your name").fill("Grace")
        page.get_by_role("link", name="Other times").click()
        pick(page, after)
        expect(page.get_by_label("Your name")).to_have_value("Grace")
        check(page)
        page.get_by_label("E-mail address").fill("grace@example.org")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="You are booked")).to_be_visible()
        assert booked() == [after]
        page.wait_for_load_state()
        check(page)

        page.get_by_role("link", name="Move").click()
        pick(page, before)
        page.get_by_role("button", name="Move to this time").click()
        expect(page.get_by_role("heading", name="Booking moved")).to_be_visible()
        assert booked() == [before]
        page.get_by_role("link", name="Cancel").click()
        page.get_by_role("button", name="Cancel booking").click()
        expect(page.get_by_role("heading", name="Booking cancelled")).to_be_visible()
        assert booked() == []


def test_free_times_are_copied_and_a_poll_ends_in_its_event(page, browser, server, page_user):
    panel, dialog = page.locator("#panel"), page.locator("#dialog")
    page.goto("/settings/polls/")
    page.keyboard.press("Control+k")
    page.keyboard.type("copy my free")
    page.get_by_role("option", name="Copy my free times").click()
    dialog.get_by_label("Their time zone").fill("Asia/Tokyo")
    dialog.get_by_label("When").select_option("next")
    dialog.get_by_text("Tokyo time").wait_for(state="attached")
    dialog.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    dialog.get_by_role("button", name="Close").click()

    page.get_by_role("link", name="New meeting poll").click()
    panel.get_by_label("Title").fill("Dinner")
    expect(panel.get_by_label("Time 5", exact=True)).to_be_hidden()
    panel.get_by_label("Time 4", exact=True).fill("19:00")
    panel.get_by_role("button", name="Save").click()
    link = panel.get_by_label("Link", exact=True).input_value()
    with watched_page(browser, server, viewport=PHONE, has_touch=True) as guest:
        guest.goto(f"{link}?tz=Europe/Berlin")
        guest.get_by_label("Yes").last.check()
        guest.get_by_label("Your name").fill("Grace")
        guest.get_by_label("E-mail address").fill("grace@example.org")
        guest.get_by_role("button", name="Send my answer").click()
        expect(guest.get_by_text("Your answer is saved")).to_be_visible()
        guest.wait_for_load_state()
        assert serious_findings(guest) + touch_faults(guest, "body") == []
    page_user.api("POST", "notifications/seen")
    page.reload()
    panel.get_by_role("listitem").filter(has_text="Best").get_by_role("link").click()
    dialog.get_by_role("button", name="Create event").click()

    expect(panel).to_contain_text("A time is chosen")
    [event] = page_user.api("GET", "events")["items"]
    assert [each["email"] for each in event["attendees"]] == ["grace@example.org"]

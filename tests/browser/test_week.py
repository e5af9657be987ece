"""The week in a browser."""

from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.support.dates import expect_date, fill_date

WEEK = "/calendar/week/2027-03-22/"
BERLIN = ZoneInfo("Europe/Berlin")
HOUR = 58


def blocks(page, title):
    return page.locator(".entry--block", has_text=title)


def test_create_on_a_slot_change_one_occurrence_delete_all_and_undo(page):
    panel = page.locator("#panel")
    page.goto(WEEK)
    expect(page.get_by_role("link", name="Import a calendar")).to_be_visible()
    expect(page.locator(".time-grid__body").get_by_text("03:00")).not_to_be_in_viewport()

    # The clocks go forward on this Sunday, and the slot must still be the one under the pointer.
    page.locator('.time-grid__day[data-day="2027-03-28"]').click(
        position={"x": 40, "y": 9.7 * HOUR}
    )
    expect_date(panel.get_by_label("Start time"), "09:30")
    fill_date(panel.get_by_label("Starts"), "2027-03-26")
    expect_date(panel.get_by_label("Ends"), "2027-03-26")
    panel.get_by_label("Title").fill("Swim")
    panel.get_by_label("Repeat").select_option("Every day")
    page.keyboard.press("Control+Enter")
    expect(blocks(page, "Swim")).to_have_count(3)

    blocks(page, "Swim").nth(1).click()
    expect(panel).to_contain_text("Sat 27 Mar")
    page.keyboard.press("e")
    panel.get_by_role("link", name="Edit this occurrence").click()
    panel.get_by_label("Title").fill("Sauna")
    fill_date(panel.get_by_label("Start time"), "11:00")
    panel.get_by_role("button", name="Save").click()
    expect(blocks(page, "Sauna")).to_have_attribute("title", "Sauna, 11:00–12:00")
    expect(blocks(page, "Swim")).to_have_count(2)

    panel.get_by_role("button", name="Delete", exact=True).click()
    panel.get_by_role("button", name="Delete all occurrences").click()
    expect(page.locator(".entry")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".entry")).to_have_count(3)

    page.keyboard.press("ArrowRight")
    expect(blocks(page, "Swim")).to_have_count(7)
    page.go_back()
    expect(blocks(page, "Swim")).to_have_count(2)


def test_the_sidebar_hides_renames_and_deletes_a_calendar_and_turns_its_month(page, page_user):
    page_user.api("POST", "events", {"title": "Swim", "startUtc": "2027-04-14T08:00:00Z"})
    page.goto(WEEK)
    page.get_by_role("button", name="Next month").click()
    page.get_by_role("link", name="14 April").click()
    expect(blocks(page, "Swim")).to_be_visible()

    page.get_by_role("checkbox", name="Personal").click()
    expect(blocks(page, "Swim")).to_have_count(0)
    page.get_by_role("link", name="Options for Personal").click()
    page.get_by_label("Name").fill("Sport")
    page.keyboard.press("Enter")
    page.get_by_role("checkbox", name="Sport").click()
    expect(blocks(page, "Swim")).to_be_visible()

    page.get_by_role("link", name="Options for Sport").click()
    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Delete calendar").click()
    expect(blocks(page, "Swim")).to_have_count(0)


def test_the_now_line_moves_by_itself(page):
    page.clock.install()
    page.goto("/")
    expect(page.locator(".time-grid__body").get_by_text("03:00").first).not_to_be_in_viewport()
    today = page.locator('.time-grid__day[data-tense="today"]').get_attribute("data-day")
    # The server keeps its own time, so it must not be asked to redraw the page.
    page.route(lambda url: "/static/" not in url, lambda route: route.abort())
    page.clock.set_system_time(datetime.fromisoformat(f"{today}T15:07").replace(tzinfo=BERLIN))
    page.clock.run_for(10_000)
    expect(page.locator(".time-grid__now")).to_have_text("15:07")
    now, three = page.locator(".time-grid__now"), page.get_by_text("15:00", exact=True)
    assert 0 < now.bounding_box()["y"] - three.bounding_box()["y"] < HOUR / 4
    expect(three).to_have_css("opacity", "0")
    expect(page.locator(".time-grid__gutter").get_by_text("16:00")).to_have_css("opacity", "1")


def test_a_phone_shows_three_days_and_its_strip_reaches_the_others(phone, page_user):
    page = phone
    page_user.api("POST", "events", {"title": "Brunch", "startUtc": "2027-03-28T08:00:00Z"})
    page.goto("/calendar/week/2027-03-23/")
    in_view = page.locator('#week-strip [aria-pressed="true"]')
    expect(in_view).to_contain_text(["Tuesday 23", "Wednesday 24", "Thursday 25"])
    expect(in_view).to_have_count(3)
    expect(blocks(page, "Brunch")).not_to_be_in_viewport()
    page.get_by_role("button", name="Sunday 28 March").click()
    expect(in_view).to_contain_text(["Friday 26", "Saturday 27", "Sunday 28"])
    expect(in_view).to_have_count(3)
    expect(blocks(page, "Brunch")).to_be_in_viewport()
    strip = page.locator("#week-strip")
    strip.dispatch_event("touchstart", {"touches": [{"identifier": 0, "clientX": 300}]})
    strip.dispatch_event("touchend", {"changedTouches": [{"identifier": 0, "clientX": 100}]})
    expect(in_view).to_contain_text(["Monday 29", "Tuesday 30", "Wednesday 31"])
    expect(in_view).to_have_count(3)

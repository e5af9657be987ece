from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.dates import expect_date, fill_date
from tests.support.server import wait_until


def ring(user, *titles):
    for title in titles:
        due = (datetime.now(UTC) - timedelta(seconds=5)).isoformat()
        user.api("POST", "reminders", {"title": title, "triggerUtc": due})
    wait_until(lambda: len(user.api("GET", "notifications")["items"]) == len(titles))


def test_a_reminder_falls_due_in_another_page_and_is_snoozed_from_its_toast(page, page_user):
    soon = (datetime.now(UTC) + timedelta(seconds=3)).isoformat()
    reminder = page_user.api("POST", "reminders", {"title": "Call print shop", "triggerUtc": soon})
    page.goto("/notes/")

    toast = page.locator(".toast--alert")
    expect(toast).to_contain_text("Call print shop")
    toast.get_by_role("button", name="10 min").click()
    expect(toast).to_have_count(0)
    assert page_user.api("GET", f"reminders/{reminder['id']}")["status"] == "SNOOZED"

    page.keyboard.press("4")
    expect(page.locator(".reminder-row")).to_contain_text("Snoozed")


def test_a_reminder_is_set_snoozed_completed_and_brought_back(page):
    rows, panel = page.locator(".reminder-row"), page.locator("#panel")
    page.goto("/reminders/")
    page.get_by_role("link", name="Set a reminder").click()
    panel.get_by_label("Title").fill("Water plants")
    panel.get_by_role("button", name="Tomorrow morning").click()
    expect_date(panel.get_by_label("Time", exact=True), "09:00")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("region", name="Tomorrow")).to_contain_text("Water plants")

    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(panel).to_contain_text("Upcoming")
    panel.get_by_role("button", name="Snooze").click()
    panel.get_by_role("link", name="Choose a time").click()
    fill_date(day := page.locator("#dialog").get_by_label("Date"), "2099-05-13")
    day.press("Enter")
    expect(page.get_by_role("region", name="Later")).to_contain_text("13 May 2099")
    expect(panel).to_contain_text("Snoozed")

    page.keyboard.press("c")
    expect(rows).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(rows).to_contain_text("Snoozed")


def test_alerts_that_have_no_room_are_named_and_counted(page, page_user):
    ring(page_user, "One", "Two", "Three", "Four")
    page.goto("/notes/")
    alerts, more = page.locator(".toast--alert"), page.get_by_role("link", name="Also due")

    def expect_more(place, rest):
        title = alerts.nth(place).locator("strong").text_content()
        expect(more).to_have_accessible_name(f"Also due {title} {rest}".strip())

    expect_more(2, "and 1 more")
    alerts.first.get_by_role("button", name="Done").click()
    expect(more).not_to_contain_text("and 1 more", use_inner_text=True)
    expect_more(2, "")
    alerts.first.get_by_role("button", name="Done").click()
    expect(more).to_be_hidden()
    page.set_viewport_size(PHONE)
    expect_more(1, "")
    more.click()
    expect(page.get_by_role("heading", name="Notifications")).to_be_visible()


def test_titles_stay_whole_beside_the_panel_in_a_small_window(page, page_user):
    ring(page_user, "Call the print shop")
    page_user.api("POST", "notifications/seen")
    page_user.api(
        "POST",
        "tasks",
        {"title": "Fix the sign-up form", "dueUtc": "2020-03-02", "effortMinutes": 120},
    )
    page.set_viewport_size({"width": 1100, "height": 800})

    for address in ("/reminders/", "/today/"):
        page.goto(address)
        page.locator("main").get_by_role("link", name="Call the print shop", exact=True).click()
        expect(page.locator("#panel")).to_contain_text("Call the print shop")
        titles = page.locator("main .row__title")
        expect(titles).not_to_have_count(0)
        cut = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.text)"
        assert titles.evaluate_all(cut) == []

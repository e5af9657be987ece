"""Plan my week in a browser."""

from datetime import date, timedelta

from playwright.sync_api import expect

CHOSEN = {"chosenWeek": str(date.today())}


def test_a_plan_is_seen_discarded_accepted_and_undone(page, page_user):
    page_user.api("POST", "tasks", {"title": "Write the report", "effortMinutes": 180} | CHOSEN)
    page_user.api("POST", "tasks", {"title": "Next year", "startUtc": "2999-01-01"} | CHOSEN)
    page.goto(f"/calendar/week/{date.today() + timedelta(days=14)}/")
    proposed = page.locator("#time-grid .entry--proposed")
    stored = page.locator("#time-grid [data-entry]", has_text="Write the report")

    page.get_by_role("link", name="Plan my week").click()
    expect(proposed.locator(".entry__when")).to_have_text(["09:00–10:30", "10:30–12:00"])
    expect(page.get_by_role("region", name="Starts later")).to_contain_text("Next year")
    page.keyboard.press("Escape")
    expect(proposed).to_have_count(0)
    expect(stored).to_have_count(0)

    page.keyboard.press("p")
    expect(proposed).to_have_count(2)
    page.keyboard.press("a")
    expect(stored).to_have_count(2)
    expect(proposed).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(stored).to_have_count(0)

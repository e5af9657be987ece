"""Making links by keyboard alone."""

from playwright.sync_api import expect

from tests.support.editor import editor_in


def test_taking_notes_linking_and_making_a_task_of_a_line(page, page_user):
    calendar = page_user.api("POST", "calendars", {"name": "Work"})
    event = {"title": "Sync", "startUtc": "2027-03-01T09:00:00Z", "rrule": "FREQ=WEEKLY"}
    series = page_user.api("POST", "events", event | {"calendarId": calendar["id"]})
    page_user.api("POST", "notes", {"title": "Budget"})
    page.goto(f"/events/{series['id']}/?occurrence=2027-03-08T09:00:00Z")
    panel, keys = page.locator("#panel"), page.keyboard

    keys.press("o")
    expect(editor_in(panel)).to_be_focused()
    keys.type("See [[bud")
    options = page.get_by_role("listbox", name="Link to").get_by_role("option")
    expect(options).to_contain_text(["Budget", "A note to write later"])
    keys.press("Enter")
    expect(options).to_have_count(0)
    keys.type("\n\n- [ ] Book the room")
    keys.press("Control+Enter")
    expect(panel.locator(".prose").get_by_role("link", name="Budget")).to_be_visible()

    panel.get_by_role("checkbox", name="Book the room").focus()
    keys.press("Tab")
    keys.press("Enter")
    task = panel.locator(".prose").get_by_role("link", name="Book the room")
    task.press("Enter")
    expect(panel.get_by_role("checkbox", name="Complete")).to_be_visible()
    keys.press("x")
    expect(panel.get_by_role("checkbox", name="Complete")).to_be_checked()

    keys.press("l")
    page.get_by_role("searchbox", name="Search by title").fill("sync")
    expect(page.locator("#link-choices button")).to_have_count(2)
    page.locator("#link-choices button", has_text="Series").press("Enter")
    expect(page.get_by_role("button", name="The whole series")).to_be_focused()
    keys.press("Enter")
    expect(panel.locator(".reference-row", has_text="Series")).to_be_visible()

    panel.locator(".task-properties").get_by_role("link", name="Sync, 8 Mar").press("Enter")
    expect(panel.get_by_role("checkbox", name="Book the room")).to_be_checked()


def test_more_backlinks_than_a_panel_holds(page, page_user):
    hub = page_user.api("POST", "notes", {"title": "Hub"})
    for number in range(32):
        page_user.api("POST", "notes", {"title": f"Source {number}", "body": "See [[Hub]] now."})
    page.goto(f"/notes/{hub['id']}/")

    page.get_by_role("region", name="Linked from").get_by_role("link", name="Show more").click()
    dialog = page.get_by_role("dialog", name="Linked from")
    dialog.get_by_role("link", name="Source 0").click()

    expect(dialog).to_be_hidden()
    expect(page.locator("#panel").get_by_role("heading", name="Source 0")).to_be_visible()

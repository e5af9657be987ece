from playwright.sync_api import expect

from tests.support.editor import editor_in


def test_overdue_tasks_are_cleared_by_keyboard_and_a_journal_is_started(page, page_user):
    for title, due in (("Fix form", "2020-01-01"), ("Send invoice", "2020-01-02")):
        page_user.api("POST", "tasks", {"title": title, "dueUtc": due})
    page_user.api("POST", "notes", {"title": "Launch plan", "isPinned": True})
    overdue, today = page.locator("#day-overdue .day-row"), page.locator("#day-today .day-row")
    page.goto("/notes/")
    page.keyboard.press("2")
    expect(page.locator("#pinned")).to_contain_text("Launch plan")
    expect(page.get_by_text("That is all until")).to_be_visible()

    page.keyboard.press("j")
    expect(page.get_by_role("link", name="Fix form", exact=True)).to_be_focused()
    page.keyboard.press("c")
    expect(overdue).to_have_count(1)
    expect(page.get_by_role("link", name="Send invoice", exact=True)).to_be_focused()
    page.keyboard.press("m")
    expect(today).to_contain_text("Send invoice")
    page.keyboard.press("z")
    expect(overdue).to_contain_text("Send invoice")

    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("heading", name="Yesterday")).to_be_visible()
    page.get_by_role("button", name="Start this day").click()
    expect(editor_in(page)).to_be_focused()
    page.keyboard.type("Rain")
    expect(page.locator("#journal")).to_contain_text("Journal, ")

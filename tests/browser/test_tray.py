"""From the tray onto the grid, and on until the task is done."""

from playwright.sync_api import expect

from tests.support.gestures import Finger, at, drag, entry, expect_saved, hold, press, visit, within

SPRING = "/calendar/week/2027-03-22/"


def card(page, title):
    found = page.locator("#tray [data-task]", has_text=title)
    expect(found).to_be_visible()
    return found


def test_a_task_is_dragged_onto_the_week_moved_and_ticked(page, page_user):
    task = page_user.api("POST", "tasks", {"title": "Edit copy", "effortMinutes": 90})
    page_user.api("POST", "tasks", {"title": "Pick photos"})
    visit(page, SPRING)

    hold(page, within(card(page, "Edit copy")), at(page, "03-24", 10.1))
    expect(page.locator(".slot--outline")).to_have_text("10:00–11:30")
    expect(page.locator(".tray-card--floating")).to_contain_text("Edit copy")
    page.mouse.up()
    expect_saved(page, "Edit copy", "03-24T09:00:00Z", "03-24T10:30:00Z")
    expect(page.locator("#tray")).to_contain_text("1 h 30 min planned")
    expect(page.locator("#tray [data-task]")).to_have_count(1)

    drag(page, within(entry(page, "Edit copy")), at(page, "03-25", 13.75))
    expect_saved(page, "Edit copy", "03-25T12:00:00Z", "03-25T13:30:00Z")
    page.get_by_role("checkbox", name="Done: Edit copy").click()
    expect(page.get_by_role("checkbox", name="Done: Edit copy")).to_be_checked()
    assert page_user.api("GET", f"tasks/{task['id']}")["status"] == "COMPLETED"

    # By keyboard. A block has no all-day form, so A does nothing.
    press(page, "s", "ArrowRight", "a", "ArrowDown", "Shift+ArrowDown", "Enter")
    expect_saved(page, "Pick photos", "03-23T08:15:00Z", "03-23T09:00:00Z")
    entry(page, "Pick photos").get_by_role("link").press("Delete")
    card(page, "Pick photos")
    expect(page.get_by_text("Block removed")).to_be_visible()
    press(page, "z")
    expect_saved(page, "Pick photos", "03-23T08:15:00Z", "03-23T09:00:00Z")


def test_a_finger_drags_a_task_out_of_the_sheet(phone, page_user):
    page_user.api("POST", "tasks", {"title": "Edit copy"})
    visit(phone, SPRING)

    phone.get_by_role("button", name="To schedule").tap()
    Finger(phone).drag(within(card(phone, "Edit copy")), at(phone, "03-23", 12.1))
    expect_saved(phone, "Edit copy", "03-23T11:00:00Z", "03-23T11:30:00Z")
    expect(phone.locator("#tray")).to_be_hidden()

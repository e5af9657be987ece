"""Editing in a panel, and context menus."""

from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.browser import PHONE, sign_in, watched_page


def test_a_tasks_fields_are_edited_where_they_stand(page, page_user):
    task = page_user.api("POST", "tasks", {"title": "Write"})
    page.goto(f"/tasks/{task['id']}/")
    panel, form = page.locator("#panel"), page.locator(".in-place")

    panel.get_by_role("heading", name="Write").click()
    form.get_by_label("Title").fill("Dropped")
    page.keyboard.press("Escape")
    expect(form).to_have_count(0)
    page.keyboard.press("F2")
    form.get_by_label("Title").fill("Rewrite")
    assert not serious_findings(page)

    # Leaving for another value saves this one, and then opens that.
    panel.get_by_text("No estimate").click()
    form.get_by_label("Effort").fill("ages")
    expect(panel.get_by_role("heading", name="Rewrite")).to_be_visible()
    page.keyboard.press("Enter")
    expect(form).to_contain_text("Write a length of time")
    form.get_by_label("Effort").fill("45")
    page.keyboard.press("Enter")
    expect(form).to_have_count(0)

    page.keyboard.press("u")
    page.get_by_role("option", name="Tomorrow").click()
    expect(form).to_have_count(0)
    expect(panel.locator(".properties")).to_contain_text("Tomorrow")
    page.keyboard.press("u")
    form.get_by_role("combobox", name="Due date").fill("10 March 2037 3pm")
    page.keyboard.press("Enter")
    expect(panel.locator(".properties")).to_contain_text("10 Mar 2037, 15:00")
    page.locator("#toasts").get_by_role("button", name="Undo").click()
    expect(panel.locator(".properties")).to_contain_text("Tomorrow")

    panel.get_by_text("Add a description").click()
    expect(form.locator(".cm-content, textarea").first).to_be_focused()
    page.keyboard.type("Some words")
    asked = []
    page.once("dialog", lambda question: (asked.append(question.message), question.dismiss()))
    page.keyboard.press("Escape")
    assert asked == ["Discard what you have typed?"]
    panel.locator(".panel__crumbs").click()
    expect(panel.locator(".prose")).to_have_text("Some words")
    stored = page_user.api("GET", f"tasks/{task['id']}")
    assert (stored["title"], stored["effortMinutes"]) == ("Rewrite", 45)


def test_a_repeating_event_is_renamed_from_its_menu_and_asks_how_far(page, page_user):
    times = {"startUtc": "2037-03-02T09:00:00Z", "endUtc": "2037-03-02T10:00:00Z"}
    page_user.api("POST", "events", {"title": "Sync", "rrule": "FREQ=DAILY;COUNT=3"} | times)
    page.goto("/calendar/week/2037-03-02/")
    titles = page.locator("#main .entry__title")
    titles.nth(1).click(button="right")
    expect(page.get_by_role("menuitem", name="Open")).to_be_focused()
    assert not serious_findings(page)
    page.keyboard.press("F2")
    page.locator(".in-place").get_by_label("Title").fill("Standup")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="This and the following").click()
    expect(titles).to_have_text(["Sync", "Standup", "Standup"])

    page.locator("#main [data-entry]").first.focus()
    page.keyboard.press("Shift+F10")
    expect(page.get_by_role("menu")).to_be_visible()
    page.keyboard.press("Delete")
    expect(titles).to_have_text(["Standup", "Standup"])
    expect(page.locator("#panel").get_by_role("heading", name="Standup")).to_be_visible()


def test_a_long_press_opens_the_menu_and_not_the_item(browser, server, page_user):
    page_user.api("POST", "notes", {"title": "Soup"})
    with watched_page(browser, server, viewport=PHONE, has_touch=True, is_mobile=True) as page:
        sign_in(page, page_user.name)
        page.goto("/notes/")
        box = page.locator(".note-card").bounding_box()
        finger = page.context.new_cdp_session(page)
        point = {"x": box["x"] + 30, "y": box["y"] + 20}
        finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
        expect(page.get_by_role("menu")).to_be_visible()
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.get_by_role("menuitem", name="Archive").tap()
        expect(page.locator(".note-card")).to_have_count(0)
        expect(page.locator("#panel")).to_be_empty()


def test_an_events_time_repeat_and_calendar_are_edited_in_place(page, page_user):
    times = {"startUtc": "2037-03-02T09:00:00Z", "endUtc": "2037-03-02T10:00:00Z"}
    event = page_user.api("POST", "events", {"title": "Sync"} | times)
    page_user.api("POST", "calendars", {"name": "Family"})
    page.goto(f"/events/{event['id']}/")
    values, form = page.locator("#panel .properties"), page.locator(".in-place")

    page.keyboard.press("u")
    form.get_by_role("combobox", name="Starts").fill("4 March 2037 3pm")
    page.keyboard.press("Enter")
    expect(values).to_contain_text("Wed 4 Mar 2037, 15:00–16:00")

    values.get_by_text("Never").click()
    form.get_by_label("Repeat", exact=True).select_option("weekly")
    expect(form).to_contain_text("Wed 11 Mar")
    form.get_by_role("button", name="Save").click()
    expect(values).to_contain_text("on Wednesday")

    values.get_by_role("link", name="Change the calendar").click()
    form.get_by_label("Calendar").select_option(label="Family")
    form.get_by_role("button", name="Save").click()
    expect(form.get_by_role("group").get_by_role("button")).to_have_text(
        ["This and the following", "All occurrences", "Cancel"]
    )
    form.get_by_role("button", name="All occurrences").click()
    expect(page.locator(".panel__crumbs")).to_contain_text("Family")


def test_a_conflict_is_settled_in_place_and_a_folded_section_unfolds(page, page_user):
    task = page_user.api("POST", "tasks", {"title": "Write"})
    page.goto(f"/tasks/{task['id']}/")
    panel, form = page.locator("#panel"), page.locator(".in-place")
    page.keyboard.press("F2")
    form.get_by_label("Title").fill("Mine")
    page_user.api("PATCH", f"tasks/{task['id']}", {"title": "Theirs"})
    page.keyboard.press("Enter")
    expect(form.locator(".conflict")).to_contain_text("Theirs")
    form.get_by_role("button", name="Cancel").focus()
    page.keyboard.press("Tab")
    expect(panel.get_by_role("heading", name="Mine")).to_be_visible()

    panel.locator(".panel-adders").get_by_text("Add subtask").click()
    expect(panel.get_by_role("textbox", name="Add subtask")).to_be_focused()
    page.keyboard.type("One\n")
    expect(panel.get_by_role("link", name="One")).to_be_visible()
    page.keyboard.type("Two\n")
    expect(panel.get_by_role("link", name="Two")).to_be_visible()
    expect(panel.locator(".panel-adders")).not_to_contain_text("subtask")


def test_a_task_has_its_menu_wherever_it_shows(page, page_user):
    today = datetime.now(ZoneInfo("Europe/Berlin")).date()
    task = page_user.api("POST", "tasks", {"title": "Write", "dueUtc": str(today)})
    for url in ("/", "/calendar/month/", "/today/", "/tasks/list/", "/tasks/"):
        page.goto(url)
        page.locator(f"#main a[href*='{task['id']}']:visible").first.click(button="right")
        expect(page.get_by_role("menuitem", name="Someday")).to_be_visible()
    page.keyboard.press(".")
    expect(page.locator("#toasts")).to_contain_text("is due tomorrow")

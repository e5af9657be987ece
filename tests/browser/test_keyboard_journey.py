"""The whole workspace with no pointer. Only keys are sent, to whatever has the focus."""

import re

from playwright.sync_api import expect

from tests.support.editor import editor_in

MOST_TABS = 40


def tab_to(page, control):
    expect(control).to_be_visible()
    for _ in range(MOST_TABS):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {control}")


def follow(page, control):
    tab_to(page, control)
    page.keyboard.press("Enter")


def ask_palette(page, text, first_choice):
    page.keyboard.press("ControlOrMeta+k")
    page.keyboard.type(text)
    expect(page.locator("#palette").get_by_role("option", selected=True)).to_contain_text(
        first_choice
    )
    page.keyboard.press("Enter")
    expect(page.locator("#palette")).to_be_hidden()


def test_from_a_new_meeting_to_a_task_that_is_deleted_and_brought_back(page, page_user):
    panel, keys = page.locator("#panel"), page.keyboard
    title, line = panel.locator("h2"), panel.locator(".prose li")
    linked_from = panel.get_by_role("region", name="Linked from")
    blocks = panel.get_by_role("region", name="Scheduled").get_by_role("listitem")
    notes_title = re.compile(r"Design sync, \d+ \w+ \d{4}")
    page.goto("/today/")

    # A weekly meeting, and the notes of one occurrence.
    ask_palette(page, "Design sync every Tuesday 10am", "Create event")
    expect(title).to_have_text("Design sync")
    expect(page).to_have_url(re.compile("occurrence="))
    occurrence = page.url
    keys.press("o")
    expect(editor_in(panel)).to_be_focused()
    keys.type("- [ ] Book the room")
    keys.press("ControlOrMeta+Enter")

    # The line becomes a task, whose link takes the focus from the button.
    follow(page, line.get_by_role("button", name="Make task"))
    expect(line.get_by_role("link", name="Book the room")).to_be_focused()
    keys.press("Enter")
    expect(title).to_have_text("Book the room")

    keys.press("s")
    expect(page.get_by_role("dialog").get_by_label("Day")).to_be_focused()
    keys.press("Enter")
    expect(blocks).to_have_count(1)

    keys.press("e")
    expect(panel.get_by_label("Title")).to_be_focused()
    keys.press("ControlOrMeta+a")
    keys.type("Reserve the studio")
    keys.press("Enter")
    expect(title).to_have_text("Reserve the studio")
    keys.press("Escape")
    expect(panel).to_be_empty()

    # By its new name, and then by backlinks: task, note, meeting, note, task.
    ask_palette(page, "stud", "Reserve the studio")
    follow(page, linked_from.get_by_role("link", name=notes_title))
    expect(line.get_by_role("link")).to_have_text("Reserve the studio")
    follow(page, panel.get_by_role("region", name="Links").get_by_role("link", name="Design sync"))
    expect(page).to_have_url(occurrence)
    follow(page, linked_from.get_by_role("link", name=notes_title))
    follow(page, linked_from.get_by_role("link", name="Reserve the studio"))
    expect(title).to_have_text("Reserve the studio")

    keys.press("Delete")
    expect(panel).to_be_empty()
    expect(page.locator("#toasts")).to_contain_text("deleted")
    keys.press("z")
    expect(page.get_by_text("Undone")).to_be_visible()

    # It is back in the search, with its block and its links.
    ask_palette(page, "stud", "Reserve the studio")
    expect(blocks).to_have_count(1)
    follow(page, linked_from.get_by_role("link", name=notes_title))
    expect(line.get_by_role("link")).to_have_text("Reserve the studio")
    [series], [note] = (page_user.api("GET", kind)["items"] for kind in ("events", "notes"))
    assert series["rrule"] == "FREQ=WEEKLY;BYDAY=TU"
    assert note["event"]["id"] == series["id"]
    assert note["event"]["recurrenceId"]

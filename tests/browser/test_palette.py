"""The palette by keyboard, typed faster than the server answers."""

import re

from playwright.sync_api import expect

from tests.support.editor import editor_in, source_of


def test_create_find_and_navigate_without_waiting(page, page_user):
    page_user.api("POST", "notes", {"title": "Recent decoy"})
    page.goto("/search/")
    palette, panel = page.locator("#palette"), page.locator("#panel")

    def run(text, *keys):
        page.keyboard.press("ControlOrMeta+k")
        page.keyboard.type(text)
        for key in keys:
            page.keyboard.press(key)

    expect(page.get_by_label("Search for")).to_be_focused()
    run("Dentist 3 March 2031 1pm", "Enter", "Enter")
    expect(panel.get_by_role("heading", name="Dentist")).to_be_visible()
    expect(palette).to_be_hidden()
    assert [event["title"] for event in page_user.api("GET", "events")["items"]] == ["Dentist"]

    run("Call tomorrow 1pm", "Tab")
    expect(palette.get_by_role("option", selected=True)).to_contain_text("Create task")
    page.keyboard.press("Escape")

    run(">notes", "Enter")
    expect(page).to_have_url(re.compile("/notes/$"))

    run("dentsit", "Enter")
    expect(panel.get_by_role("heading", name="Dentist")).to_be_visible()
    expect(page.locator('#main [data-date="2031-03-03"]').first).to_be_attached()
    page.go_back()
    expect(page).to_have_url(re.compile("/notes/$"))


def test_the_keys_of_an_input_method_are_left_to_it(page, page_user):
    note = page_user.api("POST", "notes", {"title": "List", "body": "- 牛乳"})
    page.goto(f"/notes/{note['id']}/edit/")
    text, devtools = editor_in(page), page.context.new_cdp_session(page)
    text.press("Control+End")
    text.press_sequentially("!")
    expect(page.locator("#panel")).to_contain_text("Saved")

    # As Safari sends them: after the composition has ended, and with the key's own name.
    for key in ("Enter", "Escape"):
        press = {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229}
        devtools.send("Input.dispatchKeyEvent", press)
    expect(source_of(text)).to_have_value("- 牛乳!")
    text.press("Enter")
    expect(source_of(text)).to_have_value("- 牛乳!\n- ")

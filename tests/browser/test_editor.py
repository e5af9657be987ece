"""The Markdown editor: what it draws, what its keys do, and what it leaves in the text."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_attaching import give
from tests.support.axe import serious_findings
from tests.support.editor import editor_in, source_of
from tests.support.files import picture


@pytest.fixture
def edit(page, page_user):
    def opened(body):
        note = page_user.api("POST", "notes", {"title": "Plan", "body": body})
        page.goto(f"/notes/{note['id']}/edit/")
        text = editor_in(page)
        text.press("ControlOrMeta+End")
        return note, text, source_of(text)

    return opened


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key.replace("Mod", "ControlOrMeta"))


def test_markdown_is_drawn_in_place_and_stored_as_written(page, page_user, edit):
    task = page_user.api("POST", "tasks", {"title": "Renamed"})
    link = f"[[Post^task:{task['id']}]]"
    body = (
        "\n## Aims  \n__bold__ ==now== `[[code]]` <b>x</b>\n![far](https://pictures.invalid/a.png)"
        f"\n\n*   odd\n\t+ tab\n- [ ] Finish {link}"
    )
    note, text, source = edit(body)
    pill = text.get_by_role("link", name="Renamed")

    expect(text.locator(".md-h2")).to_have_text("Aims")
    expect(text.locator("strong, mark, code")).to_have_text(["bold", "now", "[[code]]"])
    expect(text).to_contain_text("<b>x</b>")
    expect(text.locator("img[src]")).to_have_count(0)
    expect(pill).to_have_count(1)
    assert serious_findings(page) == []

    press(page, "Shift+ArrowLeft", "Mod+c", "Backspace")
    expect(source).to_have_value(body.removesuffix(link))
    press(page, "Mod+z", "Mod+End", "Space", "Mod+v", "Mod+k")
    page.keyboard.type("it")
    expect(text).to_contain_text("[[Post|it]]")
    expect(text).not_to_contain_text("task:")
    text.get_by_role("checkbox").click()
    press(page, "Mod+Enter")
    expect(page.locator("#panel .note")).to_be_visible()
    stored = page_user.api("GET", f"notes/{note['id']}")["body"]
    assert stored == f"{body.replace('[ ]', '[x]')} {link[:-2]}|it]]"


def test_keys_for_emphasis_links_and_lists(page, edit):
    _, text, source = edit("one")
    keys = page.keyboard

    press(page, "Mod+b", "Mod+b", "Space", "Mod+i")
    keys.type("two ")
    press(page, "Mod+i")
    keys.type("site")
    press(page, "Mod+k")
    keys.type("https://a.example")
    expect(source).to_have_value("**one** *two* [site](https://a.example)")
    press(page, "Mod+Home", "ArrowRight", "ArrowRight", "ArrowRight", "Mod+b")
    expect(source).to_have_value("one *two* [site](https://a.example)")

    press(page, "Mod+a")
    keys.type("1. a\nb")
    press(page, "Tab")
    keys.type("\nc")
    expect(source).to_have_value("1. a\n   1. b\n   2. c")
    press(page, "Shift+Tab")
    keys.type("\n\nd")
    press(page, "Mod+l")
    keys.type("\ne")
    expect(source).to_have_value("1. a\n   1. b\n2. c\n\n- [ ] d\n- [ ] e")

    press(page, "Escape", "Tab")
    expect(page.get_by_label("Tags")).to_be_focused()
    press(page, "Shift+Tab")
    expect(text).to_be_focused()
    press(page, "Shift+Tab")
    expect(page.get_by_label("Title")).to_be_focused()

    press(page, "Mod+Shift+f")
    expect(page.locator("#main")).to_be_hidden()
    press(page, "Escape")
    expect(page.locator("#main")).to_be_visible()
    expect(text).to_be_visible()


def test_a_table_is_drawn_until_the_cursor_enters_it(page, page_user, edit):
    task = page_user.api("POST", "tasks", {"title": "Post"})
    table = f"| Who | | What |\n|---|---|--:|\n| **Ann** | | [[Post^task:{task['id']}\\|it]] |"
    _, text, source = edit(f"{table}\n\nEnd")

    expect(text.locator("td")).to_have_text(["Ann", "", "it"])
    expect(text.locator("td a")).to_have_count(1)
    press(page, "ArrowUp", "ArrowUp")
    expect(text.locator("table")).to_have_count(0)
    press(page, "Mod+End")
    text.locator("th").first.click()
    page.keyboard.type("m")
    expect(source).to_have_value(f"{table.replace('Who', 'Whom')}\n\nEnd")


def test_a_merge_is_not_undone_and_waits_for_an_input_method(page, page_user, edit):
    note, _, source = edit("Top\n\nEnd")
    devtools = page.context.new_cdp_session(page)
    page_user.api("PATCH", f"notes/{note['id']}", {"body": "Top line\n\nEnd"})

    with page.expect_response("**/notes/autosave/"):
        devtools.send(
            "Input.imeSetComposition", {"text": "に", "selectionStart": 1, "selectionEnd": 1}
        )
    expect(source).to_have_value("Top\n\nEndに")
    devtools.send("Input.insertText", {"text": "日本"})
    expect(source).to_have_value("Top line\n\nEnd日本")
    press(page, "Mod+z")
    expect(source).to_have_value("Top line\n\nEnd")


def test_another_form_has_it_through_a_refresh_and_takes_a_picture(page, page_user):
    task = page_user.api("POST", "tasks", {"title": "Pack", "description": "Boots"})
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"/tasks/{task['id']}/", wait_until="networkidle")
    assert not [url for url in asked if "codemirror" in url]
    page.goto(f"/tasks/{task['id']}/edit/")
    text = editor_in(page, "Description")
    expect(text).to_have_text("Boots")
    text.focus()

    page_user.api("PATCH", f"tasks/{task['id']}", {"description": "Boots and **map**"})
    page.evaluate("htmx.trigger(document.body, 'nexus:refresh')")
    expect(text).to_contain_text("map")
    expect(text).to_be_focused()
    expect(page.get_by_label("Description")).to_have_count(1)
    text.press("ControlOrMeta+End")
    give(text, "paste", "map.png", picture())
    expect(text.locator("img[src]")).to_have_js_property("naturalWidth", 30)
    give(text, "drop", "boots.png", picture())
    expect(text.locator("img[src]")).to_have_count(2)
    press(page, "Mod+Enter")
    expect(page.locator("#panel .prose img")).to_have_count(2)


def test_the_textarea_still_saves_if_the_editor_cannot_be_loaded(page, page_user):
    page.route("**/codemirror.min.js", lambda route: route.abort())
    page.goto("/notes/new/")
    page.locator("textarea[name=body]").fill("Plain")
    expect(page.locator("[data-status]")).to_have_text("Saved")
    assert page_user.api("GET", "notes")["items"][0]["body"] == "Plain"


def test_a_template_makes_a_note_only_once_it_is_typed_in(page, page_user):
    page.goto("/notes/templates/")
    page.get_by_role("link", name="Make a template").click()
    page.get_by_label("Name").fill("Daily")
    editor_in(page).fill("## {{weekday}}\n")
    page.get_by_label("Start each journal with it").check()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Use Daily").wait_for()

    page.goto("/notes/new/")
    expect(editor_in(page)).to_be_visible()
    page.get_by_role("button", name="Use a template").click()
    page.get_by_role("button", name="Daily").click()
    expect(source_of(editor_in(page))).to_have_value(re.compile(r"## \w+day\n"))
    page.get_by_role("button", name="Done").click()
    expect(editor_in(page)).to_be_hidden()

    page.goto("/today/2027-03-23/")
    page.get_by_role("button", name="Start this day").click()
    expect(editor_in(page)).to_be_focused()
    other = page.context.new_page()
    other.goto(page.url)
    expect(editor_in(other)).to_be_focused()
    assert page_user.api("GET", "notes")["items"] == []

    for tab, words in ((page, "Rain\n"), (other, "Sun\n")):
        tab.keyboard.type(words)
        tab.keyboard.press("ControlOrMeta+Enter")
        expect(tab.locator("#panel .note")).to_contain_text(words.strip())
    [note] = page_user.api("GET", "notes")["items"]
    assert (note["journalDate"], note["body"]) == ("2027-03-23", "## Tuesday\nRain\nSun\n")


def test_a_meetings_note_opens_with_an_action_whose_tick_completes_its_task(page, page_user):
    event = {"title": "Sync", "startUtc": "2027-03-01T09:00:00Z", "rrule": "FREQ=WEEKLY"}
    calendar = page_user.api("POST", "calendars", {"name": "Work"})
    series = page_user.api("POST", "events", event | {"calendarId": calendar["id"]})["id"]
    text = editor_in(page)

    def take_notes(day):
        page.goto(f"/events/{series}/?occurrence=2027-03-{day}T09:00:00Z")
        page.get_by_role("button", name="Take notes").click()
        expect(text).to_be_focused()

    take_notes("01")
    page.keyboard.type("- [ ] Call Ann")
    press(page, "Mod+Enter")
    page.get_by_role("button", name="Make task").click()
    page.locator("#panel .prose").get_by_role("link", name="Call Ann").wait_for()

    take_notes("08")
    expect(text.get_by_role("link")).to_have_text("Call Ann")
    text.get_by_role("checkbox").click()
    expect(page.locator("[data-status]")).to_have_text("Saved")
    assert [task["status"] for task in page_user.api("GET", "tasks")["items"]] == ["COMPLETED"]


def test_a_phone_has_buttons_for_the_keys(phone):
    phone.goto("/notes/new/")
    text = editor_in(phone)
    text.tap()
    phone.get_by_role("button", name="Checklist").tap()
    phone.keyboard.type("Milk\nOat")
    phone.get_by_role("button", name="Indent", exact=True).tap()
    text.get_by_role("checkbox").first.tap()
    expect(source_of(text)).to_have_value("- [x] Milk\n  - [ ] Oat")


def test_a_journal_is_kept_for_its_tags(page, page_user):
    page.goto("/notes/new/?journal=2027-03-23")
    expect(editor_in(page)).to_be_focused()
    page.get_by_label("Tags").fill("rainy")
    page.get_by_role("button", name="Done").click()
    expect(page.locator("#panel .note")).to_be_visible()
    [note] = page_user.api("GET", "notes")["items"]
    assert (note["journalDate"], note["tags"]) == ("2027-03-23", ["rainy"])


def test_a_picture_that_is_still_uploading_on_leaving_goes_into_the_note(page, page_user):
    page.goto("/notes/new/?journal=2027-03-23")
    held = []
    page.route("**/files/upload/**", lambda route: held.append(route))
    with page.expect_request("**/files/upload/**"):
        give(editor_in(page), "paste", "map.png", picture())
    page.get_by_role("button", name="Done").click()
    expect(editor_in(page)).to_be_hidden()
    with page.expect_response(re.compile("/files/pick/")):
        held[0].continue_()
    [note], [file] = (page_user.api("GET", kind)["items"] for kind in ("notes", "files"))
    assert (note["journalDate"], file["id"] in note["body"]) == ("2027-03-23", True)
    assert [each["id"] for each in file["attachedTo"]] == [note["id"]]

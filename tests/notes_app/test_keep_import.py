import json
from html import unescape

import pytest
from django.utils.html import strip_tags

from nexus_site.lib.markdown import render_markdown
from notes_app.importers.keep import as_markdown
from tests.notes_app.importing import all_notes, by_title, counts, imported, picture, send, zipped
from tests.spaces.support import new
from tests.support.app import on_both_back_ends
from tests.support.ical import vcalendar, vevent

SHOPPING = {
    "title": "Shopping",
    "listContent": [{"text": "Crème", "isChecked": True}, {"text": "Rye\nbread"}, {"text": ""}],
    "labels": [{"name": "Home"}, {"name": "To buy"}],
    "color": "TEAL",
    "isPinned": False,
    "createdTimestampUsec": 1_600_000_000_000_000,
    "userEditedTimestampUsec": 1_700_000_000_123_456,
}


def takeout(*notes, more=None, folder="Takeout/Keep"):
    files = {f"{n}.json": json.dumps({"isTrashed": False} | it) for n, it in enumerate(notes)}
    files |= {"0.html": "<html>", "Labels.txt": "Home", **(more or {})}
    return zipped({f"{folder}/{name}": data for name, data in files.items()})


def text_note(title, edited=0, **more):
    return {"title": title, "textContent": "Text", "userEditedTimestampUsec": edited, **more}


@on_both_back_ends
def test_a_checklist_keeps_its_ticks_labels_colour_and_times(api):
    job = imported(api, takeout(SHOPPING, folder="Takeout/Google Notizen"))

    [note] = all_notes(api)
    assert (counts(job), job["problems"]) == ((1, 0, 0), [])
    assert note["body"] == "- [x] Crème\n- [ ] Rye bread"
    assert (note["tags"], note["color"]) == (["Home", "To buy"], "cyan")
    assert note["createdAt"] == "2020-09-13T12:26:40Z"
    assert note["updatedAt"] == "2023-11-14T22:13:20Z"


@pytest.mark.parametrize(
    ("written", "color"),
    [("CERULEAN", "slate"), ("Teal", "cyan"), (" red ", "red"), ("DEFAULT", "gray"), ("", "gray")],
)
def test_a_colour_is_read_however_it_is_spelled(api, written, color):
    imported(api, takeout(text_note("Paint", color=written)))

    assert [note["color"] for note in all_notes(api)] == [color]


def test_the_list_is_in_keeps_order_and_the_trash_is_reported(api):
    job = imported(
        api,
        takeout(
            text_note("Middle", 2 * 10**14),
            text_note("Newest", 3 * 10**14),
            text_note("Pinned", 10**13, isPinned=True),
            text_note("Oldest", createdTimestampUsec=10**14),
            text_note("Put away", isArchived=True),
            text_note("Binned", isTrashed=True),
        ),
    )

    titles = [note["title"] for note in api.ok("GET", "notes")["items"]]
    assert titles == ["Pinned", "Newest", "Middle", "Oldest"]
    assert by_title(api)["Put away"]["status"] == "ARCHIVED"
    assert job["problems"] == ["1 trashed note was left out: “Binned”"]


def test_attachments_and_web_links_are_in_the_text(api):
    note = text_note(
        "Trip",
        attachments=[{"filePath": name} for name in ("map.jpeg", "voice.3gp", "lost.png")],
        annotations=[{"title": "Ferry [times]", "url": "https://example.org/a_(b)"}],
    )
    content = takeout(note, more={"map.jpg": picture("JPEG"), "voice.3gp": b"\0sound"})

    job = imported(api, content)

    [note] = all_notes(api)
    files = {file["fileName"]: file for file in api.ok("GET", "files")["items"]}
    assert note["body"].split("\n\n") == [
        "Text",
        r"[Ferry \[times\]](https://example.org/a_%28b%29)",
        f"![map.jpg](/files/{files['map.jpg']['id']}/content)",
        f"[voice.3gp](/files/{files['voice.3gp']['id']}/)",
    ]
    assert [owner["id"] for owner in files["map.jpg"]["attachedTo"]] == [note["id"]]
    assert job["problems"] == ["The note “Trip”: Its attachment “lost.png” is not in this file."]
    assert counts(imported(api, content)) == (0, 0, 3)


def test_a_later_takeout_updates_a_renamed_note_and_adds_a_new_one(api):
    imported(api, takeout(SHOPPING))

    job = imported(api, takeout(text_note("New"), SHOPPING | {"title": "Groceries"}))

    assert (counts(job), by_title(api).keys()) == ((1, 1, 0), {"New", "Groceries"})


def test_a_damaged_note_stops_no_other(api):
    job = imported(api, takeout(SHOPPING, text_note("A", labels=7), more={"cut.json": '{"title'}))

    assert job["created"] == 1
    assert job["problems"] == [
        "“1.json” was left out. Its labels cannot be read.",
        "“cut.json” was left out. Its JSON is damaged or incomplete.",
    ]


def test_a_takeout_brings_its_calendar_too(api):
    event = vevent("UID:a", "DTSTART:20270322T090000Z", "SUMMARY:Dentist")
    files = {"Calendar/Home.ics": vcalendar(event), "Keep/a.json": json.dumps(SHOPPING)}

    imported(api, zipped({f"Takeout/{path}": data for path, data in files.items()}))

    assert by_title(api).keys() == {"Shopping"}
    assert [event["title"] for event in api.ok("GET", "events")["items"]] == ["Dentist"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_one_note_is_read_however_it_was_saved(api, encoding):
    fields = {name.upper(): value for name, value in SHOPPING.items()} | {"annotations": None}
    text = json.dumps(fields, indent=2, ensure_ascii=False).replace("\n", "\r\n")

    imported(api, text.encode(encoding), "Shopping.json")

    assert by_title(api)["Shopping"]["body"] == "- [x] Crème\n- [ ] Rye bread"


def test_a_note_that_is_cut_short_is_refused(api):
    refusal = send(api, json.dumps(SHOPPING).encode()[:-5], "Shopping.json").json()

    assert "damaged or incomplete" in refusal["message"]


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 and _this_ or __that__ in snake_case",
        "# of guests\n---\n> 5\n===",
        r"`a` ~~b~~ ==c== \\server\_share",
        "[[not a link]] [a](b) <b>bold</b>",
        "[1]: footnote",
        "https://example.org/_a_/b_c",
    ],
)
def test_plain_text_shows_as_it_was_typed(text):
    html = render_markdown(as_markdown(text))

    assert unescape(strip_tags(html)) == text
    assert "<cite" not in html


def test_a_box_that_was_typed_stays_a_box():
    assert as_markdown("- [x] Rye [2]") == r"- [x] Rye \[2\]"


def test_a_note_that_was_filed_in_a_space_is_still_updated_and_stays_there(api):
    imported(api, takeout(SHOPPING))
    home = new(api, "spaces", "Home")
    api.ok("PATCH", f"notes/{by_title(api)['Shopping']['id']}", {"spaceId": home})

    imported(api, takeout(SHOPPING | {"title": "Groceries"}))

    assert by_title(api)["Groceries"]["spaceId"] == home

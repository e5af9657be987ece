"""The id in `[[Title^task:id]]` shows only where the text is edited."""

import re

import pytest

from notes_app.cards import EXCERPT_LENGTH
from tests.support.app import run_worker
from tests.support.dav import Dav, ics


@pytest.fixture
def link(api):
    task = api.ok("POST", "tasks", {"title": "Book the van"})
    return f"[[Book the van^task:{task['id']}]]"


def test_no_list_title_or_excerpt_shows_it(api, items, client, link):
    note = items.note("", f"- [ ] {link} early")
    items.note("Cut short", "van " * (EXCERPT_LENGTH // 4 - 5) + link)
    preview = items.note("Preview", "[[Book the van early]] [[Cut short]]")
    api.ok("POST", "spaces", {"title": "Move", "description": f"First {link}"})
    pages = ["/notes/", "/notes/?view=list", "/spaces/", "/search/?q=van", "/palette/?q=van"]
    for path in [*pages, f"/notes/{note['id']}/", f"/notes/{preview['id']}/"]:
        page = client.get(path, headers={"HX-Request": "true"})
        assert (path, page.status_code, "^task" in page.text) == (path, 200, False)
    assert items.linked(preview) == ["Book the van early", "Cut short"]


def test_search_matches_the_words_of_a_link_and_not_its_id(api, items, link):
    items.note("Plan", f"{link} ![The hall](/files/0abc123/content)")

    def found(words):
        return [each["title"] for each in api.ok("GET", f"search?q={words}")["items"]]

    assert found("van hall") == ["Plan"]
    assert [found(words) for words in ("task", link[-30:-2], "content", "0abc123")] == [[]] * 4


def test_a_notification_has_the_words(api, link):
    fields = {"title": "Call", "note": f"About {link}", "triggerUtc": "2020-01-01T09:00:00Z"}
    api.ok("POST", "reminders", fields)
    run_worker()
    assert [each["body"] for each in api.ok("GET", "notifications")["items"]] == [
        "About Book the van"
    ]


@pytest.mark.parametrize(
    ("component", "path", "field"),
    [
        ("VEVENT", "events", "description"),
        ("VTODO", "tasks", "description"),
        ("VJOURNAL", "notes", "body"),
    ],
)
def test_a_phone_is_sent_no_id_and_its_edit_keeps_the_link(
    viewer, api, items, link, component, path, field
):
    dav, start = Dav(viewer), ["DTSTART:20400101T090000Z"]
    dav.make_calendar("phone/")
    dav.put("phone/a.ics", ics("a", "SUMMARY:Mine", *start, component=component))
    (hit,) = api.ok("GET", "search?q=Mine")["items"]
    twin = api.ok("POST", "tasks", {"title": "Book the van"})
    text = f"[[Book the van^task:{twin['id']}]] {link}"
    api.ok("PATCH", f"{path}/{hit['id']}", {field: text})

    sent = dav.get("phone/a.ics").content.decode()
    assert "DESCRIPTION:[[Book the van]] [[Book the van]]\r\n" in sent
    assert (
        dav.put("phone/a.ics", re.sub("DESCRIPTION:", "DESCRIPTION:Do ", sent)).status_code == 204
    )
    assert api.ok("GET", f"{path}/{hit['id']}")[field] == f"Do {text}"

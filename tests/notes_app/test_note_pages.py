import re

import pytest

from notes_app import actions
from notes_app.repository import notes
from tests.support.users import signed_in

BOX = re.compile(r'hx-post="([^"]*tick/)" hx-vals=\'{"item": "([^"]*)"')


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


@pytest.mark.parametrize("page", ["/notes/", "/notes/{}/"])
def test_a_box_ticks_its_own_line_even_with_twins_that_the_card_cuts_off(client, viewer, page):
    body = "- [ ] Milk\n- [ ] Milk\n\n" + "words " * 200 + "\n\n- [ ] Milk"
    note = actions.create_note(viewer, body=body)
    html = client.get(page.format(note.id), headers={"HX-Request": "true"}).text
    url, key = BOX.findall(html)[0]
    client.post(url, {"item": key, "is_done": "true"})
    assert notes.get(viewer, note.id).body == body.replace("[ ]", "[x]", 1)


def test_boxes_with_the_same_words_have_ids_of_their_own(client, viewer):
    for _ in range(2):
        note = actions.create_note(viewer, body="- [ ] Milk")
    assert len(set(re.findall(r'id="(tick-.*?)"', client.get(f"/notes/{note.id}/").text))) == 3


@pytest.mark.parametrize("view", ["", "list"])
def test_a_cached_card_follows_an_edit_and_its_text_stays_text(client, viewer, view):
    note = actions.create_note(viewer, title="Plan", body="before")
    assert "before" in client.get("/notes/", {"view": view}).text
    actions.edit_note(viewer, note.id, body="<b>after</b>")
    html = client.get("/notes/", {"view": view}).text
    assert "&lt;b&gt;after" in html
    assert ("note-row" in html) == (view == "list")


def test_paging_sends_only_the_new_cards_under_the_right_heading(client, viewer):
    for number in range(33):
        actions.create_note(viewer, title=f"Note {number}", is_pinned=number < 31)
    headers = {"Nexus-Lengthen": "show", "Nexus-Shown-Revision": str(viewer.revision.number)}
    html = client.get("/notes/?show=60", headers=headers).text
    pinned, others = html.split("Other notes")
    assert (pinned.count('<li id="note-'), others.count('<li id="note-')) == (1, 2)


@pytest.mark.parametrize(
    ("body", "shown"),
    [("**a** <i>", "<strong>a</strong> &lt;i&gt;"), ("x" * 204_801, "200 KB")],
    ids=["markdown", "too long"],
)
def test_the_preview_shows_the_text_or_why_it_cannot(client, body, shown):
    assert shown in client.post("/notes/preview/", {"body": body}).text


def test_a_card_counts_each_linked_item_once_and_follows_a_rename(client, viewer):
    target = actions.create_note(viewer, title="Budget")
    actions.create_note(viewer, title="Plan", body="[[Budget]] and [[Budget]]", tags=["a"])
    assert re.search(r'note-links">.*?</svg>1<', client.get("/notes/?tag=a").text)
    actions.edit_note(viewer, target.id, title="Costs")
    assert "Costs" in client.get("/notes/?tag=a").text

"""The shell's conventions, seen through the notes pages."""

import json

import pytest

from notes_app import actions
from notes_app.repository import notes
from tests.support.app import on_both_back_ends

MAIN = {"HX-Request": "true", "HX-Target": "main"}
PANEL = {"HX-Request": "true", "HX-Target": "panel"}
NEW = {"title": "Plan", "color": "blue", "request_key": "one"}


def test_one_url_serves_the_page_or_its_main_region(client, note):
    whole, part = client.get("/notes/"), client.get("/notes/", headers=MAIN)
    assert "<html" in whole.text
    assert "<html" not in part.text
    assert "Plan" in part.text
    assert 'id="sidebar" hx-swap-oob' in part.text
    assert "HX-Target" in part["Vary"]


def test_a_permanent_address_is_the_panel_alone_or_beside_its_list(client, viewer, note):
    actions.edit_note(viewer, note.id, status="ARCHIVED")
    assert "note-card" not in client.get(f"/notes/{note.id}/", headers=PANEL).text
    whole = client.get(f"/notes/{note.id}/").text
    assert "panel__title" in whole
    assert 'data-url="/notes/archive/"' in whole


def test_the_server_titles_a_page_and_an_open_item_names_it(client, viewer):
    note = actions.create_note(viewer, title='"R&D" </title>')
    for url, title in [
        ("/notes/", "Notes"),
        ("/nowhere/", "Nothing here"),
        (f"/notes/{note.id}/", "&#34;R&amp;D&#34; &lt;/title&gt;"),
    ]:
        assert f"<title>{title} · Nexus</title>" in client.get(url).text


@pytest.mark.parametrize("url", ["/notes/", "/nowhere/"])
def test_pages_are_private_and_allow_nothing_inline(client, url):
    response = client.get(url)
    assert response["Cache-Control"] == "private, no-store"
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


@on_both_back_ends
def test_a_note_is_created_deleted_and_brought_back(client):
    events = json.loads(client.post("/notes/new/", NEW, headers=PANEL)["HX-Trigger"])
    address = events["nexus:saved"]["panel"]
    events = json.loads(client.post(f"{address}delete/", headers=PANEL)["HX-Trigger"])
    assert client.get(address).status_code == 404
    client.post(events["nexus:toast"]["undo"], headers=PANEL)
    assert "Plan" in client.get(address).text


def test_a_form_works_without_htmx(client):
    refused = client.post("/notes/new/", NEW | {"title": "x" * 501, "body": "kept"})
    assert refused.status_code == 422
    assert "at most 500" in refused.text
    assert "kept</textarea>" in refused.text
    assert 'data-toast="Note created"' in client.post("/notes/new/", NEW, follow=True).text


def test_a_repeat_is_applied_once_but_changed_text_is_not_dropped(client):
    for title in ["Plan", "Plan", "Better plan"]:
        assert client.post("/notes/new/", NEW | {"title": title}, headers=PANEL).status_code == 204
    assert client.get("/notes/").context["total"] == 2


def test_a_text_over_the_limit_is_refused_and_kept(client):
    body = "é" * 110_000
    response = client.post("/notes/new/", NEW | {"body": body}, headers=PANEL)
    assert response.status_code == 422
    assert "200 KB" in response.context["form"].errors["body"][0]
    assert body in response.text


def test_an_edit_that_names_no_version_never_wins_silently(client, viewer, note):
    response = client.post(f"/notes/{note.id}/edit/", NEW | {"body": "mine"}, headers=PANEL)
    assert response.status_code == 422
    assert notes.get(viewer, note.id).body == "first"


@pytest.mark.parametrize(
    ("query", "total"),
    [("tag=work", 1), ("tag=x", 0), ("color=red", 0), ("color=?&show=-1&tag=%00", 1)],
)
def test_filters_apply_and_nonsense_is_left_out(client, note, query, total):
    assert client.get(f"/notes/?{query}").context["total"] == total


def test_users_text_stays_text(client, viewer):
    text = '"><script>alert(1)</script>'
    note = actions.create_note(viewer, title=text, body=text, tags=[text])
    for url in ["/notes/", f"/notes/{note.id}/", f"/notes/{note.id}/edit/"]:
        html = client.get(url).text
        assert "alert(1)" in html
        assert "<script>alert" not in html

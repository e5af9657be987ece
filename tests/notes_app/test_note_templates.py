"""Templates, and the notes that start with them."""

import pytest

from notes_app.note_templates.template import filled
from tests.support.users import signed_in
from tests.support.writing import OpenEditor


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


def journal(client, viewer):
    return OpenEditor(client, viewer.user_id, client.post("/notes/journal/2027-03-23/")["Location"])


def for_journals(api):
    return [it["title"] for it in api.ok("GET", "note-templates")["items"] if it["isForJournals"]]


def test_a_journal_opens_filled_in_and_is_kept_once_it_is_typed_in(client, viewer, api):
    body = "# {{title}}\n{{ Weekday }}, {{date}} {{other}}\n"
    template = {"title": "Daily", "noteTitle": "Log {{date}}", "body": body, "isForJournals": True}
    api.ok("POST", "note-templates", template)

    editor = journal(client, viewer)
    untouched = {"title": editor.title, "body": editor.body, "color": "gray"}
    assert client.post("/notes/new/?journal=2027-03-23", untouched).status_code < 400

    assert editor.body == "# Log 23 March 2027\nTuesday, 23 March 2027 {{other}}\n"
    assert api.ok("GET", "notes")["items"] == []
    assert editor.save() == editor.save()
    [note] = api.ok("GET", "notes")["items"]
    assert (note["title"], note["journalDate"]) == ("Log 23 March 2027", "2027-03-23")
    assert client.get("/notes/new/?journal=2027-03-23")["Location"] == f"/notes/{note['id']}/edit/"


def test_a_form_without_scripts_keeps_its_text_if_the_journal_exists_by_then(client, viewer):
    journal(client, viewer).save()
    answer = client.post("/notes/new/?journal=2027-03-23", {"body": "Precious", "color": "gray"})
    assert answer.status_code == 422
    assert "Precious" in answer.text


def test_journals_have_one_template_through_undo_and_the_trash(viewer, api):
    first = api.ok("POST", "note-templates", {"title": "A", "isForJournals": True})["id"]
    second = api.ok("POST", "note-templates", {"title": "B"})["id"]
    api.ok("PATCH", f"note-templates/{second}", {"isForJournals": True})
    assert for_journals(api) == ["B"]
    signed_in(viewer).post(f"/undo/{api.ok('GET', 'changes')['items'][-1]['undoId']}/")
    assert for_journals(api) == ["A"]

    api.ok("DELETE", f"note-templates/{first}")
    api.ok("PATCH", f"note-templates/{second}", {"isForJournals": True})
    api.ok("POST", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore")
    assert for_journals(api) == ["B"]


def test_a_template_is_changed_and_deleted_on_its_page_and_is_no_note(client, viewer, api):
    client.post("/notes/templates/new/", {"title": "Recipe", "body": "Serves", "tags": "food"})
    [template] = api.ok("GET", "note-templates")["items"]
    url = f"/notes/templates/{template['id']}/"
    client.post(url, {"title": "Recipe", "body": "{{title}} serves", "tags": "food", "version": 1})

    text = client.post(f"{url}fill/", {"title": "Soup {{date}}"}).json()

    assert (text["body"], text["tags"]) == ("Soup {{date}} serves", "food")
    assert api.ok("GET", "search?q=recipe")["items"] == []
    client.post(f"{url}delete/")
    assert "No templates yet" in client.get("/notes/templates/").text


def test_placeholders_cannot_multiply_a_text_past_its_limit():
    assert len(filled("{{title}}" * 1000, {"title": "x" * 500}, 10_000)) <= 10_000


@pytest.mark.parametrize("query", ["journal=x", "journal=0001-01-01", "type=EVENT", "template=no"])
def test_an_odd_address_is_refused(client, query):
    assert 400 <= client.get(f"/notes/new/?{query}").status_code < 500


@pytest.mark.parametrize(("tags", "kept"), [("", []), ("rainy", [["rainy"]])])
def test_without_scripts_an_untouched_journal_is_kept_only_for_its_tags(client, api, tags, kept):
    values = {"title": "Journal, Tuesday 23 March 2027", "tags": tags, "color": "yellow"}
    assert client.post("/notes/new/?journal=2027-03-23", values).status_code in {302, 303}
    assert [note["tags"] for note in api.ok("GET", "notes")["items"]] == kept

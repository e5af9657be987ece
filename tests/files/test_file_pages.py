import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from nexus_site.features.files.actions import add_file
from nexus_site.features.files.file import MAX_FILE_BYTES
from nexus_site.features.files.quota import setting_own
from nexus_site.lib.markdown import render_markdown
from tests.support.files import pdf, picture
from tests.support.users import signed_in

HTMX = {"HX-Request": "true"}
ITEMS = {
    "notes": {},
    "tasks": {},
    "reminders": {"triggerUtc": "2099-01-01T09:00:00Z"},
    "events": {"startUtc": "2099-01-01T09:00:00Z", "rrule": "FREQ=DAILY"},
    "projects": {},
    "spaces": {},
}


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


def upload(client, query="", name="lease.pdf", content=b"", **fields):
    sent = {"file": SimpleUploadedFile(name, content or pdf("Lease")), **fields}
    return client.post(f"/files/upload/{query}", sent, headers=HTMX)


def told(response, event="nexus:toast"):
    return json.loads(response["HX-Trigger"])[event]


@pytest.mark.parametrize("path", ITEMS)
def test_any_item_takes_a_file_and_lets_it_go_with_undo(api, client, path):
    item = api.ok("POST", path, {"title": "Flat", **ITEMS[path]})
    about = f"?type={path[:-1].upper()}&id={item['id']}"

    def is_listed():
        page = f"/{path}/{item['id']}/{'details/' if path == 'projects' else ''}"
        return "Detach lease.pdf" in client.get(page, follow=True).text

    file_id = told(upload(client, about), "nexus:uploaded")["id"]
    assert is_listed()
    assert "Detach from Flat" in client.get(f"/files/{file_id}/").text

    undo = told(client.post(f"/files/{file_id}/detach/{about}", headers=HTMX))["undo"]
    assert not is_listed()
    client.post(undo, headers=HTMX)
    assert is_listed()


def test_an_upload_that_is_sent_twice_is_stored_once(api, client):
    for _ in range(2):
        assert upload(client, request_key="k", source="CAMERA").status_code == 204

    assert [file["source"] for file in api.ok("GET", "files")["items"]] == ["CAMERA"]


def test_a_refused_upload_says_why_and_stores_nothing(api, viewer, stranger, client, table):
    theirs = add_file(stranger, b"Theirs", "a.txt")
    note = api.ok("POST", "notes", {"title": "Flat"})
    picked = client.post(f"/files/pick/?type=NOTE&id={note['id']}", {"file": theirs.id})
    assert picked.status_code == 404
    assert upload(client, "?type=NOTE&id=gone").status_code == 404
    assert upload(client, source="PIGEON").status_code == 400
    assert told(client.post("/files/upload/", headers=HTMX))["message"] == "Choose a file."
    too_long = {"CONTENT_LENGTH": str(MAX_FILE_BYTES + 2**20)}
    assert "50 MB" in told(client.post("/files/upload/", headers=HTMX, **too_long))["message"]
    table.transact([setting_own(viewer.user_id, 10)])
    assert "no room" in told(upload(client))["message"]

    assert api.ok("GET", "files")["items"] == []


def test_the_script_is_told_the_real_limit(client):
    assert f'data-max-bytes="{MAX_FILE_BYTES}"' in client.get("/files/").text


def test_the_picker_finds_files_that_are_not_attached_yet(api, client):
    address = f"/files/pick/?type=NOTE&id={api.ok('POST', 'notes', {'title': 'Lease'})['id']}"
    upload(client)
    upload(client, name="plan.png", content=picture())

    def offered(query=""):
        html = client.get(address + query, headers=HTMX | {"HX-Target": "file-choices"}).text
        return sorted(re.findall(r'class="truncate">([^<]*)', html))

    assert (offered(), offered("&q=lea")) == (["lease.pdf", "plan.png"], ["lease.pdf"])
    client.post(address, {"q": "lea"})
    assert offered() == ["plan.png"]


def test_the_list_filters_by_what_an_edit_has_set(client):
    file_id = told(upload(client), "nexus:uploaded")["id"]
    upload(client, name="plan.png", content=picture())
    edit = {"title": "<b>Lease", "file_name": "a.pdf", "tags": "home", "date": "2026-03-01"}
    client.post(f"/files/{file_id}/edit/", edit | {"source": "EMAIL", "version": 1})

    def listed(query):
        return re.findall(r'data-open="panel" title="([^"]*)', client.get(f"/files/?{query}").text)

    assert listed("tag=home") == listed("source=EMAIL") == ["&lt;b&gt;Lease"]
    assert listed("category=image") == ["plan.png"]
    assert len(listed("source=nonsense")) == 2
    client.post(f"/files/{file_id}/delete/")
    assert listed("") == ["plan.png"]


def test_a_note_shows_its_picture_whole_and_its_card_a_thumbnail(api, viewer, client):
    file = add_file(viewer, picture(), "a_[1].png")
    note = api.ok("POST", "notes", {"body": file.markdown})

    assert f'alt="a_[1].png" src="{file.content_url}"' in client.get(f"/notes/{note['id']}/").text
    cards = client.get("/notes/").text
    assert file.thumbnail_url in cards
    assert file.content_url not in cards


@pytest.mark.parametrize(
    "address",
    [
        "//example.org/files/a/content",
        "/files/../logout/content",
        "/files/a/content?x",
        "/notes/",
        "data:image/png;base64,AAAA",
    ],
)
def test_no_other_address_is_loaded_as_an_image(address):
    assert "<img" not in render_markdown(f"![x]({address})")

import json
from hashlib import sha256

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from nexus_site.features.files.file import MAX_FILE_BYTES
from tests.support.app import on_both_back_ends
from tests.support.files import picture
from tests.support.users import signed_in

FILES = "/api/v1/users/me/files"


def upload(api, content=b"words", name="a.txt", headers=None, **fields):
    file = SimpleUploadedFile(name, content, "application/x-claimed")
    return api.client.post(FILES, {"file": file, **fields}, headers=headers)


@on_both_back_ends
def test_a_file_is_uploaded_read_edited_and_deleted(api):
    note = {"type": "NOTE", "id": api.ok("POST", "notes", {"title": "Kitchen"})["id"]}
    fields = {"tags": ["a", "b"], "date": "2027-03-22", "attachedTo": json.dumps([note])}

    response = upload(api, picture(), "tiles.jpg", source="CAMERA", **fields)

    file = response.json()
    assert (response.status_code, response["ETag"]) == (201, '"1"')
    assert file == file | {
        "type": "FILE",
        "title": "tiles.jpg",
        "contentType": "image/png",
        "size": len(picture()),
        "sha256": sha256(picture()).hexdigest(),
        "width": 30,
        "height": 20,
        "tags": ["a", "b"],
        "date": "2027-03-22",
        "source": "CAMERA",
    }
    path = f"files/{file['id']}"
    assert api.send("GET", f"{path}/content").getvalue() == picture()
    assert api.ok("GET", f"files?attachedTo={note['id']}&category=image")["items"] == [file]

    edited = api.ok("PATCH", path, file | {"title": "Tiles", "attachedTo": [], "size": 1})
    assert (edited["title"], edited["size"]) == ("Tiles", file["size"])
    assert api.ok("GET", f"files?attachedTo={note['id']}")["items"] == []
    assert api.send("DELETE", path, If_Match='"1"').status_code == 409
    api.ok("DELETE", path)
    assert api.send("GET", f"{path}/content").status_code == 404


def test_a_file_can_be_uploaded_into_a_space(api):
    space_id = api.ok("POST", "spaces", {"title": "Home"})["id"]
    inside, _ = upload(api, spaceId=space_id).json(), upload(api)

    assert api.ok("GET", f"files?spaceId={space_id}")["items"] == [inside]


def test_sending_an_upload_again_with_its_key_stores_it_once(api):
    first, second = (upload(api, headers={"Idempotency-Key": "k"}).json() for _ in range(2))

    assert first == second
    assert api.ok("GET", "storage")["usedBytes"] == first["size"]


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"attachedTo": "NOTE"}, "attachedTo"),
        ({"attachedTo": '[{"type": "NOTE", "id": "gone"}]'}, "attachedTo"),
        ({"title": "x" * 501}, "title"),
        ({"date": "soon"}, "date"),
    ],
)
def test_a_refusal_names_its_field(api, fields, field):
    response = upload(api, **fields)

    assert (response.status_code, response.json()["field"]) == (400, field)
    assert api.ok("GET", "storage")["usedBytes"] == 0


@pytest.mark.parametrize("url", [FILES, "/files/upload/"])
def test_a_large_upload_is_refused_by_its_declared_length_with_its_body_unread(viewer, api, url):
    client = api.client if url == FILES else signed_in(viewer)
    declared = {"CONTENT_LENGTH": str(MAX_FILE_BYTES + 2**20)}

    response = client.generic("POST", url, "x", "multipart/form-data; boundary=b", **declared)

    assert response.status_code == 413
    assert "50 MB" in response.text


def test_a_quotation_mark_in_a_name_survives_the_upload(api):
    assert upload(api, name="27%22 screen, 100%.txt").json()["fileName"] == '27" screen, 100%.txt'

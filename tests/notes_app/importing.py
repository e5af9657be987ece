"""Imports notes through the API, and reads back what a user would see."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from tests.support.app import run_worker

SAVED_AT = (2024, 5, 6, 12, 0, 0)


def zipped(files, saved_at=SAVED_AT):
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for path, data in files.items():
            archive.writestr(ZipInfo(path, saved_at), data, ZIP_DEFLATED)
    return content.getvalue()


def picture(format_name="PNG"):
    content = BytesIO()
    Image.new("RGB", (240, 120), "teal").save(content, format_name)
    return content.getvalue()


def send(api, content, name="notes.zip"):
    file = SimpleUploadedFile(name, content)
    return api.client.post("/api/v1/users/me/imports", {"file": file})


def imported(api, content, name="notes.zip"):
    response = send(api, content, name)
    assert response.status_code == 202, response.content
    run_worker()
    job = api.ok("GET", f"imports/{response.json()['id']}")
    assert job["status"] == "DONE", job
    return job


def counts(job):
    return job["created"], job["updated"], job["unchanged"]


def all_notes(api):
    return api.ok("GET", "notes?includeArchived=true&limit=100")["items"]


def by_title(api):
    return {note["title"]: note for note in all_notes(api)}


def linked(api, note, direction="linked"):
    return {item["id"] for item in api.ok("GET", f"{direction}/NOTE/{note['id']}")["items"]}

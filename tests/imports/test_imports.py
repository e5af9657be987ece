import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from calendar_app.actions.calendars import create_calendar
from calendar_app.repositories import events
from nexus_site.features.imports import actions, middleware, uploads
from nexus_site.features.imports.importers import listed_importers
from tests.support.app import run_worker
from tests.support.ical import vcalendar, vevent, zipped
from tests.support.task_imports import previewed
from tests.support.users import signed_in

CALENDAR = b"BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270322\nEND:VEVENT\nEND:VCALENDAR\n"
IMPORTS = "/api/v1/users/me/imports"


def upload(content=CALENDAR, **fields):
    return {"file": SimpleUploadedFile("any-name.txt", content), **fields}


def test_an_upload_becomes_a_job_and_is_removed_when_that_ends(api, viewer):
    response = api.client.post(IMPORTS, upload())
    assert (response.status_code, response.json()["status"]) == (202, "QUEUED")

    run_worker()

    job = api.ok("GET", f"imports/{response.json()['id']}")
    assert (job["status"], job["created"], job["problems"]) == ("DONE", 1, [])
    assert default_storage.listdir(f"{viewer.user_id}/imports") == ([], [])


def test_the_api_undoes_an_import_once_it_has_ended(api, viewer):
    path = f"imports/{api.client.post(IMPORTS, upload()).json()['id']}/undo"
    assert api.send("POST", path).status_code == 400
    run_worker()
    assert api.send("GET", path).status_code == 400

    headers = {"Idempotency-Key": "once"}
    asked = [api.client.post(f"/api/v1/users/me/{path}", headers=headers) for _ in range(2)]
    run_worker()

    undo = api.ok("GET", path)
    assert [(each.status_code, each.json()["id"]) for each in asked] == [(202, undo["id"])] * 2
    assert (undo["status"], undo["problems"]) == ("DONE", [])
    viewer.refresh()
    assert list(events.every(viewer)) == []


def test_an_upload_that_is_sent_again_is_one_job(api):
    headers = {"Idempotency-Key": "once"}

    first, again = (api.client.post(IMPORTS, upload(), headers=headers) for _ in range(2))

    assert (again.status_code, again.json()["id"]) == (202, first.json()["id"])


@pytest.mark.parametrize(
    ("content", "fields", "field", "reason"),
    [
        (b"", {}, "file", "empty"),
        (b"%PDF-1.7", {}, "file", "It reads iCalendar"),
        (CALENDAR, {"calendarId": "nope"}, "calendarId", "does not exist"),
    ],
)
def test_what_cannot_work_is_refused_at_once(api, content, fields, field, reason):
    refusal = api.client.post(IMPORTS, upload(content, **fields)).json()

    assert refusal["field"] == field
    assert reason in refusal["message"]


def test_an_oversized_upload_is_refused_by_its_declared_length(api, viewer):
    for client, path in ((api.client, IMPORTS), (signed_in(viewer), "/import/")):
        response = client.post(path, upload(), CONTENT_LENGTH=str(2**31 + 2**20))

        assert response.status_code == 413
        assert b"2 GB" in response.content


def test_only_a_signed_in_import_may_be_over_100_mb(api, viewer, client, monkeypatch):
    monkeypatch.setattr(middleware, "MAX_UPLOAD_BYTES", 1000)
    monkeypatch.setattr(actions, "MAX_UPLOAD_BYTES", 1000)
    padding = b"\n" * 100_000
    large = zipped({"a.ics": CALENDAR, "padding": padding}, compression=0)

    assert api.client.post(IMPORTS, upload(large)).status_code == 202
    assert signed_in(viewer).post("/import/", upload(large)).status_code == 302
    assert api.client.post(IMPORTS, upload(CALENDAR + padding)).status_code == 413
    assert client.post("/import/", upload(large)).status_code == 413
    assert signed_in(viewer).post("/notes/new/", upload(large)).status_code == 413


def test_uploads_that_wait_are_bounded_until_one_is_cancelled(viewer, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_KEPT_BYTES", len(CALENDAR))
    client = signed_in(viewer)
    preview = client.post("/import/", upload()).url

    assert b"waiting to be imported" in client.post("/import/", upload()).content
    client.post(f"{preview}cancel/")
    assert client.post("/import/", upload()).status_code == 302


def test_the_page_previews_a_calendar_zip_and_lists_its_import(viewer):
    client = signed_in(viewer)
    choir = vcalendar(vevent("SUMMARY:<b>Choir"), vevent("UID:two"), "X-WR-CALNAME:Club")
    preview = client.post("/import/", upload(zipped({"a.ics": choir, "b.ics": b"?"}))).url

    shown = previewed(client, preview)
    assert "1 calendar and 2 events" in shown
    assert "&lt;b&gt;Choir" in shown
    assert "b.ics was left out" in shown
    assert "Recent imports" not in shown

    client.post(preview)
    run_worker()
    assert "2 created, 0 updated" in client.get("/import/").text


def test_every_format_says_how_to_get_its_file():
    assert all(importer.how_to_get for importer in listed_importers())


def test_the_page_puts_a_refusal_beside_the_file(viewer):
    client, calendar = signed_in(viewer), create_calendar(viewer, name="Club")
    preview = client.post("/import/", upload(b"%PDF-1.7", calendar_id=calendar.id)).url
    run_worker()

    response = client.get(preview, headers={"HX-Request": "true"})

    assert "Nexus cannot read this file" in response.context["form"].errors["file"][0]
    assert response.context["form"]["calendar_id"].value() == calendar.id
    assert default_storage.listdir(f"{viewer.user_id}/imports") == ([], [])

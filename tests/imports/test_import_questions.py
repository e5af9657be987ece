import pytest
import time_machine
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from nexus_site.features.imports.waiting import WAITS_FOR
from nexus_site.lib.moments import utc_now
from tests.support.app import run_worker
from tests.support.ical import shown
from tests.support.task_imports import previewed
from tests.support.users import signed_in

AMBIGUOUS = b"Subject,Start Date\nParty,03/04/2027\n"
IMPORTS = "/api/v1/users/me/imports"


def upload(content=AMBIGUOUS, **fields):
    return {"file": SimpleUploadedFile("club.csv", content), **fields}


def days_after_the_worker(viewer):
    run_worker()
    viewer.refresh()
    return [start for _, start, _ in shown(viewer)]


def kept_files(viewer):
    return default_storage.listdir(f"{viewer.user_id}/imports")[1]


@pytest.mark.parametrize("answers", [{}, {"dateOrder": "YMD"}])
def test_the_api_names_the_question_that_is_open(api, answers):
    response = api.client.post(IMPORTS, upload(**answers))

    refusal = response.json()
    assert response.status_code == 400
    assert (refusal["error"], refusal["field"]) == ("INVALID_INPUT", "dateOrder")
    assert "DMY (3 April 2027) or MDY (4 March 2027)" in refusal["message"]


@pytest.mark.parametrize(("order", "day"), [("DMY", "2027-04-03"), ("MDY", "2027-03-04")])
def test_the_api_takes_the_answer_as_a_field(api, viewer, order, day):
    assert api.client.post(IMPORTS, upload(dateOrder=order)).status_code == 202
    assert days_after_the_worker(viewer) == [day]


@pytest.mark.parametrize(("title", "order"), [(b"Dance", "DMY"), (b"Party", "MDY")])
def test_a_key_is_refused_with_another_file_or_answer(api, title, order):
    headers = {"Idempotency-Key": "once"}
    api.client.post(IMPORTS, upload(dateOrder="DMY"), headers=headers)

    other = upload(AMBIGUOUS.replace(b"Party", title), dateOrder=order)
    response = api.client.post(IMPORTS, other, headers=headers)

    assert (response.status_code, response.json()["field"]) == (400, "Idempotency-Key")


def test_the_dialog_keeps_the_file_until_the_question_is_answered(viewer):
    client = signed_in(viewer)
    preview = client.post("/import/", upload()).url

    run_worker()
    assert client.post(preview).status_code == 422
    assert "Sat 3 Apr 2027" in previewed(client, preview, {"dateOrder": "DMY"})
    assert days_after_the_worker(viewer) == []

    report, again = (client.post(preview, {"dateOrder": "DMY"}).url for _ in range(2))

    assert days_after_the_worker(viewer) == ["2027-04-03"]
    assert (again, kept_files(viewer)) == (report, [])
    assert b'href="/calendar/week/2027-04-03/"' in client.get(report).content


def test_an_abandoned_upload_is_deleted(viewer):
    client = signed_in(viewer)
    preview = client.post("/import/", upload()).url
    run_worker()
    assert kept_files(viewer)

    with time_machine.travel(utc_now() + WAITS_FOR):
        run_worker()

    assert kept_files(viewer) == []
    assert b"Import it again" in client.get(preview).content

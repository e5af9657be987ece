"""A file that is not Unicode is read as it was meant, and the user is told how."""

import json
from io import StringIO
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from calendar_app.repositories import events
from notes_app.repository import notes
from tasks_app.repositories.tasks import tasks
from tests.support.app import run_worker
from tests.support.ical import vcalendar, vevent, zipped
from tests.support.task_imports import imported, previewed
from tests.support.users import signed_in

TITLE = "Купить молоко и хлеб"
GBK_NAMES = (Path(__file__).parent / "samples/vault_gbk_names.zip").read_bytes()
FILES = {
    "a.ics": vcalendar(vevent(f"SUMMARY:{TITLE}")).decode(),
    "events.csv": f"Subject,Start Date,Start Time\n{TITLE},2027-03-22,10:00\n",
    "tasks.csv": f"Task,Due\n{TITLE},2027-03-22\n",
    "Home.csv": f"TYPE,CONTENT,INDENT\ntask,{TITLE},1\n",
    "board.json": json.dumps(
        {"name": "B", "lists": [], "cards": [{"id": "1", "name": TITLE, "idList": "1"}]},
        ensure_ascii=False,
    ),
    "keep.json": json.dumps(
        {"title": TITLE, "isTrashed": False, "textContent": "x"}, ensure_ascii=False
    ),
    "note.md": TITLE,
    "mail.eml": f"From: a@example.org\nSubject: Hello\n\n{TITLE}\n",
}
UPLOADS = [*FILES, "a.ics.zip", "Home.csv.zip", "keep.json.zip", "note.md.zip"]


def saved(name, encoding):
    inner = name.removesuffix(".zip")
    data = FILES[inner].encode(encoding)
    return data if inner == name else zipped({inner: data})


def written(viewer):
    viewer.refresh()
    items = [each for kind in (events, tasks, notes) for each in kind.every(viewer)]
    return " ".join(f"{each.title} {getattr(each, 'body', '')}" for each in items)


def said(job):
    return [each.text for each in job.outcomes if each.text.startswith("Nexus read")]


@pytest.mark.parametrize("name", UPLOADS)
def test_the_encoding_is_detected_and_reported(viewer, name):
    job = imported(viewer, name, saved(name, "cp1251"))

    assert TITLE in written(viewer)
    assert said(job) == ["Nexus read the text as Windows-1251 (Cyrillic)."]


@pytest.mark.parametrize("name", UPLOADS)
def test_an_answer_overrides_it(viewer, name):
    job = imported(viewer, name, saved(name, "cp866"), encoding="IBM866")

    assert TITLE in written(viewer)
    assert said(job) == ["Nexus read the text as CP866 (DOS, Cyrillic)."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_it_is_and_nothing_is_said(viewer, encoding):
    job = imported(viewer, "tasks.csv", saved("tasks.csv", encoding), encoding="cp1251")

    assert (TITLE in written(viewer), said(job)) == (True, [])


def test_a_mail_that_names_its_charset_is_not_guessed_at(viewer):
    mail = "From: a@example.org\nContent-Type: text/plain; charset=iso-8859-1\n\nMañana\n"

    job = imported(viewer, "a.eml", mail.encode("latin-1"))

    assert ("Mañana" in written(viewer), said(job)) == (True, [])


def test_the_names_in_a_zip_are_detected(viewer):
    job = imported(viewer, "vault.zip", GBK_NAMES)

    found = {note.title: note for note in notes.every(viewer)}
    assert found["周末计划"].mentions[0].target.id == found["买菜"].id
    assert found["买菜"].body == "豆腐"
    assert said(job) == ["Nexus read the names in the zip as GBK or GB18030 (Simplified Chinese)."]


@pytest.mark.parametrize(
    "answers", [{"encoding": "mac-cyrillic", "nameEncoding": "koi8-r"}, {"encoding": "koi8-r"}]
)
def test_names_can_have_an_encoding_of_their_own(viewer, answers):
    data = zipped({"######.md": TITLE.encode(answers["encoding"])})

    imported(viewer, "a.zip", data.replace(b"######", "Привет".encode("koi8-r")), **answers)

    assert written(viewer) == f"Привет {TITLE}"


def test_the_dialog_names_the_encoding_and_takes_another(viewer):
    client, file = signed_in(viewer), SimpleUploadedFile("t.csv", saved("tasks.csv", "cp866"))
    preview = client.post("/import/", {"file": file}).url

    guessed = previewed(client, preview)
    assert "Nexus read the text as" in guessed
    assert TITLE not in guessed
    assert TITLE in previewed(client, preview, {"encoding": "CP866"})
    report = client.post(preview, {"encoding": "CP866"}).url
    run_worker()

    assert TITLE in written(viewer)
    assert b"Nexus read the text as CP866" in client.get(report).content


@pytest.mark.parametrize("encoding", ["klingon", "base64", "punycode", "a\0"])
def test_the_api_refuses_what_is_no_encoding(api, encoding):
    fields = {"file": SimpleUploadedFile("a.zip", GBK_NAMES), "encoding": encoding}

    response = api.client.post("/api/v1/users/me/imports", fields)

    assert (response.status_code, response.json()["field"]) == (400, "encoding")


def test_the_command_takes_an_encoding(viewer, tmp_path):
    (path := tmp_path / "a.ics").write_bytes(saved("a.ics", "cp866"))
    report = StringIO()

    call_command("import", "owner", path, "--encoding=cp866", stdout=report, stderr=StringIO())

    assert TITLE in written(viewer)
    assert "Nexus read the text as CP866" in report.getvalue()

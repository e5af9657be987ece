"""Mailboxes in every form, from the API and from the page."""

import gzip
import tracemalloc
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from mail_app.mbox import mbox_entry, split_mbox
from mail_app.store import adding
from nexus_site.core.jobs import jobs
from nexus_site.features.imports import actions
from nexus_site.features.imports.importers import Upload
from nexus_site.features.jobs.running import run_job
from tests.mail_app.mail import imported, mbox, message, new_list, upload
from tests.support.app import Api, run_worker
from tests.support.ical import zipped
from tests.support.sharing import shared_space
from tests.support.users import signed_in

BODY = "Grüße.\n\nFrom here on it quotes:\n>From there."
THREAD = [
    message("a", subject="Plan", body=BODY, headers="List-Id: Net <netdev.example.org>"),
    message("b", "a", sender="Bob", at=1),
]
MBOX = mbox(*THREAD)
FORMS = {
    "list.mbox": MBOX,
    "t.mbox.gz": gzip.compress(MBOX),
    "download": gzip.compress(mbox(THREAD[0])) + gzip.compress(mbox(THREAD[1])),
    "Inbox": MBOX,
    "windows.mbox": b"\xef\xbb\xbf\r\n" + MBOX.replace(b"\n", b"\r\n"),
    "eudora.mbx": MBOX.replace(b"\n", b"\r"),
    "powershell.patch": MBOX.decode().encode("utf-16"),
    "unescaped.mbox": MBOX.replace(b"\n>From here", b"\nFrom here"),
    "pipermail.txt": MBOX.replace(b"From mboxrd@z ", b"From ann at example.org  "),
    "maildir.zip": zipped({"m/cur/1:2,S": THREAD[0], "m/new/2": THREAD[1], "m/tmp/3": b"Half"}),
    "months.zip": zipped({"1.mbox": mbox(THREAD[0]), "2.txt.gz": gzip.compress(mbox(THREAD[1]))}),
}


def items(api, path):
    return api.ok("GET", path)["items"]


def all_messages(api):
    return [
        it
        for d in items(api, "discussions")
        for it in items(api, f"discussions/{d['id']}/messages")
    ]


@pytest.mark.parametrize("name", FORMS)
def test_a_mailbox_becomes_a_list_named_by_its_list_id(api, name):
    report = imported(api, FORMS[name], name)

    assert (report["status"], report["created"], report["problems"]) == ("DONE", 2, [])
    assert report["done"] == report["total"]
    assert [each["title"] for each in items(api, "mailing-lists")] == ["netdev.example.org"]
    first, second = all_messages(api)
    assert first == {
        "messageId": "a@example.org",
        "parentId": None,
        "depth": 0,
        "from": "Ann <ann@example.org>",
        "date": "2025-03-03T09:00:00Z",
        "subject": "Plan",
        "body": f"{BODY}\n",
        "attachments": [],
    }
    assert (second["parentId"], second["body"]) == ("a@example.org", "Hello.\n")


def test_importing_again_doubles_nothing(api):
    imported(api, MBOX)

    report = imported(api, mbox(*THREAD, message("c", "a")))

    assert (report["created"], report["unchanged"]) == (1, 2)
    assert [each["messageCount"] for each in items(api, "discussions")] == [3]


def test_an_mbox_gives_back_the_bytes_that_were_written_into_it():
    raws = [b"From x Mon Mar  3 09:00:00 2025\n" + each for each in THREAD]
    raws[1] += b"\nFrom x Mon Mar  3 09:00:00 2025\nSubject: Quoted\n>>From\n\n\n"

    assert list(split_mbox(BytesIO(b"".join(map(mbox_entry, raws))))) == raws


def test_one_message_becomes_a_note_unless_a_list_is_chosen(api, viewer):
    mailing_list = new_list(viewer)

    imported(api, THREAD[0], "one.eml")
    imported(api, mbox(THREAD[1]), "two.eml")
    assert (len(items(api, "notes")), items(api, "discussions")) == (2, [])

    imported(api, THREAD[0], "one.eml", mailingListId=mailing_list.id)
    assert (len(items(api, "notes")), len(all_messages(api))) == (2, 1)


def test_a_broken_message_is_kept_and_named(api):
    undated = message("undated").replace(b"Date: Mon", b"Date: soon\nX-Was: Mon")
    latin = (
        message("latin", body="caf", headers="Content-Type: text/plain; charset=x-odd") + b"\xe9"
    )
    header = message("header", headers="This is no header")

    report = imported(api, mbox(message("fine"), undated, latin, header))

    assert report["created"] == len(all_messages(api)) == 4
    names, causes = ["undated", "latin", "header"], ["date", "charset", "header line"]
    for name, cause, problem in zip(names, causes, report["problems"], strict=True):
        assert f"<{name}@example.org> was kept" in problem
        assert cause in problem


def test_a_download_that_was_cut_off_gives_what_it_has(api):
    packed = gzip.compress(mbox(*(message(f"m{n}") for n in range(300))), 0)

    report = imported(api, packed[: len(packed) // 2], "t.mbox.gz")

    assert report["status"] == "DONE"
    assert 100 < report["created"] <= 150
    assert report["problems"] == ["“t.mbox.gz” is damaged or cut off. What came before was read."]
    assert {each["body"] for each in all_messages(api)} == {"Hello.\n"}


@pytest.mark.parametrize("name", ["list.mbox", "maildir.zip"])
def test_an_import_goes_on_from_where_it_was_paused(api, viewer, monkeypatch, name):
    monkeypatch.setattr(adding, "BATCH_MESSAGES", 1)
    job_id, shares = upload(api, FORMS[name], name).json()["id"], []

    while not run_job(viewer.refreshed(), job_id, lambda: True):
        shares.append(jobs.get(viewer, job_id).done)
        if len(shares) == 3:
            run_worker()

    job = jobs.get(viewer, job_id)
    assert (job.created, job.unchanged, len(items(api, "mailing-lists"))) == (2, 0, 1)
    assert shares == sorted(shares)
    assert 0 == shares[0] < shares[1] < 100


def test_a_large_mailbox_is_read_a_batch_at_a_time(viewer, monkeypatch, tmp_path):
    monkeypatch.setattr(actions, "MAX_UPLOAD_BYTES", 2**20)
    monkeypatch.setattr(adding, "BATCH_BYTES", 2**18)
    text = "caf " * 12_000
    path = tmp_path / "large.mbox"
    path.write_bytes(mbox(*(message(f"m{n}", body=text) + b"\xe9" for n in range(250))))

    tracemalloc.start()
    with path.open("rb") as file:
        job = actions.start_import(viewer, Upload(path.name, file))
    run_worker()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert jobs.get(viewer, job.id).created == 250
    assert peak < path.stat().st_size / 2


def test_only_an_editor_of_the_list_can_import(viewer, stranger, api):
    private = new_list(viewer)
    assert upload(Api(stranger), MBOX, mailingListId=private.id).status_code == 404

    shared = new_list(viewer, space_id=shared_space(viewer, viewers=[stranger]))
    assert upload(Api(stranger), MBOX, mailingListId=shared.id).status_code == 403
    assert imported(api, MBOX, mailingListId=shared.id)["created"] == 2
    assert len(all_messages(Api(stranger))) == 2


def test_mail_goes_into_a_shared_list_only_if_that_is_chosen(viewer, api):
    space_id = shared_space(viewer)
    shared = new_list(viewer, title="netdev.example.org", space_id=space_id)

    imported(api, MBOX)
    assert items(api, f"discussions?mailingListId={shared.id}") == []

    imported(api, MBOX, spaceId=space_id)
    assert len(items(api, f"discussions?mailingListId={shared.id}")) == 1


def test_undoing_an_import_removes_the_list_that_it_made_unless_more_has_come(api):
    first = imported(api, MBOX)
    api.ok("POST", f"imports/{first['id']}/undo")
    run_worker()
    assert items(api, "mailing-lists") == []

    second = imported(api, MBOX)
    imported(api, mbox(*THREAD, message("c")))
    assert "Other mail" in api.send("POST", f"imports/{second['id']}/undo").json()["message"]


def test_the_page_previews_a_mailbox_for_the_list_that_led_there(viewer, api):
    client, mailing_list = signed_in(viewer), new_list(viewer, title="Chosen")
    address = f"/import/?mailingListId={mailing_list.id}"
    assert f'action="{address}"' in client.get(address).text

    preview = client.post(address, {"file": SimpleUploadedFile("t.mbox", MBOX)}).url
    assert f"mailingListId={mailing_list.id}&amp;polling" in client.get(preview).text
    run_worker()
    page = client.get(preview).text
    assert all(each in page for each in ("2 messages", "Plan", "added to “Chosen”"))

    client.post(preview, {"mailingListId": mailing_list.id.upper()})
    run_worker()
    assert [each["mailingListId"] for each in items(api, "discussions")] == [mailing_list.id]

"""Small messages and mailboxes, and their way into a list."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

from django.core.files.uploadedfile import SimpleUploadedFile

from mail_app.kind import create_mailing_list
from mail_app.mbox import mbox_entry
from mail_app.store.adding import add_messages
from tests.support.app import run_worker

START = datetime(2025, 3, 3, 9, tzinfo=UTC)


def message(name, *references, subject=None, body="Hello.", sender="Ann", at=0, headers=""):
    """Its Message-ID is `name@example.org`. `at` is an instant, or the hours after `START`."""
    date = at if isinstance(at, datetime) else START + timedelta(hours=at)
    lines = [
        f"From: {sender} <{sender.split()[0].lower()}@example.org>",
        f"Subject: {subject or name}",
        f"Date: {format_datetime(date)}",
        f"Message-ID: <{name}@example.org>",
        *headers.splitlines(),
    ]
    if references:
        lines.append("References: " + " ".join(f"<{each}@example.org>" for each in references))
    return "\n".join([*lines, "", body, ""]).encode()


def mbox(*messages):
    return b"".join(map(mbox_entry, messages))


def new_list(viewer, *messages, title="Kernel", **fields):
    viewer.refresh()
    mailing_list = create_mailing_list(viewer, title=title, **fields)
    add_messages(viewer, mailing_list, messages)
    return mailing_list


def upload(api, data, name="list.mbox", **fields):
    file = SimpleUploadedFile(name, data)
    return api.client.post("/api/v1/users/me/imports", {"file": file, **fields})


def imported(api, data, name="list.mbox", **fields):
    """The report, once the import has ended."""
    response = upload(api, data, name, **fields)
    assert response.status_code == 202, response.content
    run_worker()
    return api.ok("GET", f"imports/{response.json()['id']}")

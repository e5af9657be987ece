"""A small and a large list are imported, and then their pages are compared."""

import gzip
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from hashlib import sha1
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from mail_app.mbox import mbox_entry
from tests.benchmarks.busy_list import LONG_MESSAGES, LONG_SUBJECT, busy_list
from tests.benchmarks.figures import Row
from tests.benchmarks.installation import peak_megabytes, timed_import

FEW, DEFAULT_MESSAGES = 2000, 10_000
_ROUNDS, _BASELINE = 30, 1000


def mail(site):
    many = site.message_count
    with site.serving() as server:
        small, large = site.visitor("small-list"), site.visitor("large-list")
        timed_import(small.user, "busy.mbox.gz", _gzipped(FEW))
        before = _largest(server)
        job, seconds = timed_import(large.user, "busy.mbox.gz", _gzipped(many))
        assert job["created"] == many, job
        largest, rate = _largest(server), many / seconds
        yield Row(f"Import of {many:,} messages", f"{rate:,.0f} a second", "500", rate >= 500)
        measured = f"{largest:.0f} MB ({before:.0f} MB after {FEW:,})"
        yield Row("Meanwhile: the largest process", measured, "400 MB", 0 < largest <= 400)
        for visitor in (small, large):
            while visitor.api("search?q=scheduler").json.get("isPartial"):
                time.sleep(5)
        yield from _compared(small, large, many)
    yield _public_inbox_row()


def _gzipped(size):
    packed = BytesIO()
    with gzip.open(packed, "wb", compresslevel=1) as file:
        file.writelines(map(mbox_entry, busy_list(size)))
    return packed.getvalue()


def _largest(server):
    return max(map(peak_megabytes, server.processes()))


def _compared(small, large, many):
    asks = [_asks(visitor) for visitor in (small, large)]
    for name in asks[0]:
        # In turns, so that both meet the same load.
        rounds = [[each[name]().ms for each in asks] for _ in range(_ROUNDS)]
        few, lots = map(median, zip(*rounds, strict=True))
        measured = f"{lots / few:.2f} times as long as at {FEW:,} ({lots:.1f} ms)"
        yield Row(f"{name} at {many:,} messages", measured, "1.3 times", lots / few <= 1.3)


def _asks(visitor):
    list_id = visitor.api("mailing-lists").json["items"][0]["id"]
    [long] = visitor.api(f"discussions?mailingListId={list_id}&limit=1").json["items"]
    assert (long["subject"], long["messageCount"]) == (LONG_SUBJECT, LONG_MESSAGES)
    return {
        "A list's page": lambda: visitor.page(f"/mail/{list_id}/"),
        "A thread of 500": lambda: visitor.page(f"/mail/{list_id}/discussions/{long['id']}/"),
    }


def _public_inbox_row():
    """It is given messages that are in git already, so it only parses, threads and indexes."""
    name = f"Baseline: `public-inbox-index` on {_BASELINE:,} such messages"
    if not shutil.which("public-inbox-index"):
        return Row(name, "not installed", "", holds=True)
    basic, full = (_BASELINE / _public_inbox_seconds(level) for level in ("basic", "full"))
    return Row(name, f"{basic:,.0f} a second, or {full:,.0f} with its text index", "", holds=True)


def _public_inbox_seconds(level):
    with TemporaryDirectory() as folder:
        inbox = str(Path(folder, "inbox"))
        env = {"PATH": os.environ["PATH"], "HOME": folder}

        def run(*command, **options):
            subprocess.run(command, env=env, check=True, capture_output=True, **options)

        address = "http://localhost/busy", "busy@example.org"
        run("public-inbox-init", "-V1", "-L", level, "busy", inbox, *address)
        run(
            "git",
            "--git-dir",
            inbox,
            "fast-import",
            input=b"".join(map(_commit, busy_list(_BASELINE))),
        )
        started = time.monotonic()
        run("public-inbox-index", "--no-fsync", inbox)
        seconds = time.monotonic() - started
        with closing(sqlite3.connect(Path(inbox, "public-inbox", "msgmap.sqlite3"))) as file:
            assert file.execute("SELECT count(*) FROM msgmap").fetchone() == (_BASELINE,)
        return seconds


def _commit(raw):
    name = sha1(raw).hexdigest().encode()
    head = b"commit refs/heads/master\ncommitter A <a@example.org> 0 +0000\ndata 0\n"
    return b"%sM 100644 inline %s/%s\ndata %d\n%s\n" % (head, name[:2], name[2:], len(raw), raw)

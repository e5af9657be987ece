"""SIGKILL for every process at once, while people write, import and change in bulk."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from urllib3.exceptions import HTTPError

from nexus_site.core.connection import using_table
from nexus_site.core.jobs import jobs
from nexus_site.core.viewer import Viewer
from tests.faults.visitor import PATIENCE_SECONDS, Visitor
from tests.support.ical import vcalendar, vevent
from tests.support.server import wait_until

WRITERS, EVENTS, TASKS = 4, 2000, 500


def write_until_cut_off(visitor, writer, acknowledged):
    """Returns the title whose answer never came."""
    numbers = count()
    while True:
        title = f"Note {writer} {next(numbers)}"
        try:
            visitor.insist("POST", "notes", {"title": title}, key=title)
        except HTTPError:
            return title
        acknowledged.append(title)


def inspect(server, query):
    path = Path(server.env["NEXUS_DATA_DIR"], "ProductivityData.sqlite3")
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def test_no_acknowledged_write_is_lost_and_none_is_doubled(visitor, doomed_server):
    acknowledged = []
    # With a catalogue from before the crash, which must catch up.
    assert visitor.titles("search?q=note") == []
    with ThreadPoolExecutor(WRITERS) as pool:
        writers = [
            pool.submit(write_until_cut_off, visitor, each, acknowledged) for each in range(WRITERS)
        ]
        try:
            wait_until(lambda: len(acknowledged) >= 30, PATIENCE_SECONDS)
        finally:
            doomed_server.kill()
    in_doubt = [writer.result() for writer in writers]
    doomed_server.start()

    assert set(acknowledged) <= set(visitor.titles("notes")) <= {*acknowledged, *in_doubt}
    for title in in_doubt:
        visitor.insist("POST", "notes", {"title": title}, key=title)
    everything = sorted(acknowledged + in_doubt)
    assert visitor.titles("notes") == visitor.titles("search?q=note") == everything
    assert inspect(doomed_server, "PRAGMA integrity_check") == [("ok",)]


def test_an_import_carries_on_after_a_crash_and_makes_each_event_once(doomed_server):
    visitor, titles = Visitor(doomed_server), [f"Event {number:04}" for number in range(EVENTS)]
    content = vcalendar(*(vevent(f"UID:{title}", f"SUMMARY:{title}") for title in titles))
    job_id = visitor.insist("POST", "imports", fields={"file": ("a.ics", content)})["id"]

    with using_table(doomed_server.table()):

        def created():
            return jobs.get(Viewer.load(visitor.id), job_id).created

        wait_until(created, PATIENCE_SECONDS)
        doomed_server.kill()
        created_before_the_crash = created()
    doomed_server.start()

    assert 0 < created_before_the_crash < EVENTS
    report = visitor.finished(f"imports/{job_id}")
    assert (report["status"], report["created"], report["problems"]) == ("DONE", EVENTS, [])
    assert visitor.titles("events") == titles


@pytest.mark.parametrize(
    ("sign", "held", "done_after_the_crash"),
    [
        pytest.param("SK LIKE 'INTENT#%'", "REVISION", 0, id="before its commit"),
        pytest.param(
            "SK = 'REVISION' AND body LIKE '%intentId%'", "TASK#%", TASKS, id="after its commit"
        ),
    ],
)
def test_a_bulk_change_is_whole_or_absent_and_its_retry_finishes_it(
    visitor, doomed_server, sign, held, done_after_the_crash
):
    rows = "\n".join(["Task", *(f"Task {number}" for number in range(TASKS))])
    job = visitor.insist("POST", "imports", fields={"file": ("a.csv", rows)})
    visitor.finished(f"imports/{job['id']}")
    change = {"ids": [task["id"] for task in visitor.every("tasks")], "status": "COMPLETED"}

    # The trigger holds a write for ever, so the kill comes at that very point.
    found = f"SELECT 1 FROM items WHERE PK = 'USER#{visitor.id}' AND {sign}"
    endless = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c"
    inspect(
        doomed_server,
        f"""CREATE TRIGGER hold BEFORE INSERT ON items
        WHEN new.PK = 'USER#{visitor.id}' AND new.SK LIKE '{held}' AND EXISTS ({found})
        BEGIN SELECT ({endless}); END""",
    )
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(visitor.insist, "PATCH", "tasks/status", change, key="bulk")
        try:
            wait_until(lambda: inspect(doomed_server, found), PATIENCE_SECONDS)
        finally:
            doomed_server.kill()
            inspect(doomed_server, "DROP TRIGGER hold")
            doomed_server.start()
    assert isinstance(answer.exception(), HTTPError)

    assert len(visitor.every("tasks?status=COMPLETED")) == done_after_the_crash
    visitor.insist("PATCH", "tasks/status", change, key="bulk")
    assert [(it["status"], it["version"]) for it in visitor.every("tasks")] == [
        ("COMPLETED", 2)
    ] * TASKS
    assert doomed_server.manage("check-data") == "No problems found."

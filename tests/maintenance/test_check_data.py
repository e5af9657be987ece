from datetime import timedelta
from io import BytesIO

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from nexus_site.core.connection import using_table
from nexus_site.core.log import changes_since, priors_of
from nexus_site.features.files.repository import files
from nexus_site.features.files.storage import path_of_bytes
from nexus_site.lib.moments import format_moment
from nexus_site.ops.maintenance.backups.nightly import back_up_if_due
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.store import Key
from notes_app.actions import create_note, delete_note, edit_note
from tests.support.app import run_worker
from tests.support.tables import TableWrapper

HEALTHY = "No problems found.\n"


def having(table, prefix):
    found = [item for item in table.scan() if item["SK"].startswith(prefix)]
    assert found
    return found


def topics():
    return {finding.topic for finding in check_data()}


def lasting(table):
    items = (item for item in table.scan() if not item["PK"].startswith("DUE#"))
    return [item | {"epoch": None} for item in items]


def lose(table, item):
    table.delete(Key.of(item))


def changing(**attributes):
    return lambda table, item: table.put(item | attributes)


def copying(table, item):
    table.put(item | {"SK": item["SK"] + "0"})


@pytest.mark.parametrize(
    ("prefix", "spoil", "topic"),
    [
        ("LINK#", lose, "link"),
        ("LINK#", copying, "link"),
        ("LINK#", changing(GSI4PK="LINKED#NOTE#other"), "link"),
        ("UID#", lose, "guard"),
        ("UID#", copying, "guard"),
        ("JOURNAL#", changing(holderId="nobody"), "guard"),
        ("TASK_UID#", lose, "guard"),
        ("TASK#", changing(GSI3SK="elsewhere"), "index"),
        ("MASTER#", changing(GSI1PK="elsewhere"), "index"),
        ("REVISION", changing(counts={"NOTE": 99}), "count"),
    ],
)
def test_a_repair_gives_back_what_was_there(site, nexus, prefix, spoil, topic):
    healthy = lasting(site)
    for item in having(site, prefix):
        spoil(site, item)
    spoiled = list(site.scan())

    assert topics() == {topic}
    with pytest.raises(CommandError, match="--repair") as refusal:
        nexus("check-data")
    assert refusal.value.returncode == 3
    assert list(site.scan()) == spoiled
    assert "Repaired" in nexus("check-data", "--repair")
    assert lasting(site) == healthy


def test_every_sort_of_lost_timer_is_set_again(site, nexus):
    def subjects():
        return {item["subjectType"] for item in site.scan() if item["PK"].startswith("DUE#")}

    before = subjects()
    for timer in having(site, "20"):
        lose(site, timer)
    site.put({"PK": "DUE#0", "SK": "garbled"})
    nexus("check-data", "--repair")

    assert subjects() == before >= {"JOB", "OUTBOX", "BACKLOG", "TRASH", "SNOOZE", "FILE_SWEEP"}
    assert nexus("check-data") == HEALTHY


def test_a_reminder_that_was_missed_fires_once(clock, table, viewer, api):
    due = format_moment(viewer.now + timedelta(hours=1))
    api.ok("POST", "reminders", {"title": "Missed", "triggerUtc": due})
    lose(table, *having(table, "20"))
    clock.shift(timedelta(hours=2))

    assert [each.is_repaired for each in check_data(repair=True)] == [True]
    run_worker()
    assert len(having(table, "NOTIFICATION#")) == 1
    assert topics() == set()


def test_a_lost_revision_carries_on_from_the_log(site, owner, nexus):
    site.delete(owner.key("REVISION"))
    nexus("check-data", "--repair")
    old = owner.revision
    owner.refresh()

    assert (owner.revision.number >= old.number, owner.revision.counts) == (True, old.counts)


def test_no_revision_that_was_lost_with_the_head_is_used_again(site, owner, nexus):
    note = create_note(owner, title="First")
    edit_note(owner, note.id, title="Second")
    lost = owner.revision.number
    site.delete(owner.key("REVISION"))
    nexus("check-data", "--repair")
    owner.refresh()
    edit_note(owner, note.id, title="Third")

    numbers = [change.revision for change in changes_since(owner, 0)]
    assert numbers == list(range(1, owner.revision.number + 1))
    assert owner.revision.number > lost
    assert [prior["item"]["title"] for prior in priors_of(owner, note.id)] == ["Second", "First"]


def test_lost_bytes_come_back_only_from_a_nightly_backup(site, owner, nexus):
    first, second, *_ = (path_of_bytes(owner.user_id, f.id, f.sha256) for f in files.every(owner))
    default_storage.delete(first)
    back_up_if_due(site)
    default_storage.delete(second)

    with pytest.raises(CommandError, match=r"1 problem\(s\) remain. 1 repaired"):
        nexus("check-data", "--repair")
    assert default_storage.exists(second)


def test_the_worker_removes_orphaned_bytes_after_a_repair(viewer):
    path = default_storage.save(f"{viewer.user_id}/files/abc/def", BytesIO(b"stray"))

    assert [each.topic for each in check_data(repair=True)] == ["file"]
    run_worker()
    assert not default_storage.exists(path)


def test_what_needs_a_person_is_reported_and_left(site):
    note = next(item for item in having(site, "NOTE#") if "journalDate" in item)
    site.put(note | {"SK": "NOTE#twin", "id": "twin"})
    task = next(item for item in having(site, "TASK#") if "ical" in item)
    site.put(task | {"status": "garbled"})
    guards = having(site, ("TASK_UID#", "JOURNAL#"))

    left = {each.topic for each in check_data(repair=True) if not each.is_repaired}
    assert left == {"guard", "item"}
    assert having(site, ("TASK_UID#", "JOURNAL#")) == guards


def test_changes_during_the_check_are_not_taken_for_faults(table, viewer, api):
    made = [create_note(viewer, title="Day", body="[[A]]", journal_date="2027-01-01")]

    class Busy(TableWrapper):
        """Each pass over the account sees its first half from before a change."""

        def query_all(self, query):
            if query.low or query.partition != viewer.partition.key:
                yield from self.inner.query_all(query)
                return
            yield from (item for item in self.inner.query_all(query) if item["SK"] < "M")
            delete_note(viewer, made[-1].id)
            day = f"2027-02-0{len(made)}"
            made.append(create_note(viewer, title=day, body="[[B]]", journal_date=day))
            yield from (item for item in self.inner.query_all(query) if item["SK"] >= "M")

    with using_table(Busy(table)):
        assert list(check_data(repair=True)) == []
    assert topics() == set()


def test_a_repair_of_more_than_one_transaction_is_whole(table, viewer):
    create_note(viewer, title="Index", body=" ".join(f"[[Page {n}]]" for n in range(150)))
    run_worker()
    links = having(table, "LINK#")
    for item in links:
        lose(table, item)

    assert [finding.is_repaired for finding in check_data(repair=True)] == [True]
    assert len(links) == 150
    assert having(table, "LINK#") == links
    assert topics() == set()

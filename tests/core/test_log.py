"""The change log, as it lies in its head and its pages."""

from datetime import timedelta
from random import Random

import pytest

from nexus_site.core import log
from nexus_site.core.connection import using_table
from nexus_site.core.use_case import use_case
from nexus_site.store import Key, OutcomeUnknown, item_size
from notes_app.actions import create_note
from notes_app.repository import notes
from tests.support.app import on_both_back_ends
from tests.support.tables import CountingTable, TableWrapper


@use_case
def add_notes(work, count):
    return [create_note(work, title="Note").id for _ in range(count)]


def ids_in(changes):
    return [[item.id for item in change.items] for change in changes]


def pages_of(table):
    return sorted((item for item in table.scan() if item["SK"].startswith("LOG#")), key=Key.of)


def test_the_log_is_whole_from_every_revision_and_its_head_costs_one_unit(viewer, table):
    made = []
    for count in Random(1).choices([1, 1, 1, 1, 1, 1, 1, 2, 9, 40, 120], k=70):
        made.append(add_notes(viewer, count))
        assert item_size(table.get(viewer.partition.head_key)) <= 1024

    assert len(pages_of(table)) < len(made) / 3
    for revision in range(len(made)):
        assert ids_in(log.changes_since(viewer, revision)) == made[revision:]
        assert ids_in([log.change_at(viewer, revision + 1)]) == [made[revision]]
    assert ids_in(log.changes_after(viewer, viewer.now - timedelta(days=1))) == made[::-1]
    assert [log.change_at(viewer, each) for each in (0, len(made) + 1)] == [None, None]


@on_both_back_ends
def test_an_earlier_viewer_reads_only_as_far_as_its_own_head(viewer, table):
    made = [add_notes(viewer, 1) for _ in range(14)]
    earlier = viewer.refreshed()
    add_notes(viewer, 40)

    assert ids_in(log.changes_since(earlier, 0)) == made
    assert log.is_in_log(earlier, viewer.revision.position())


def test_the_last_change_is_followed_without_a_read(viewer, table):
    for _ in range(30):
        made = add_notes(viewer, 1)
        with using_table(counting := CountingTable(table)):
            assert ids_in(log.changes_since(viewer, viewer.revision.number - 1)) == [made]
            assert log.is_in_log(viewer, viewer.revision.position())
        assert counting.calls == []


def test_the_api_pages_through_it(viewer, api):
    made = [add_notes(viewer, 1) for _ in range(30)]

    seen, cursor = [], ""
    while cursor is not None:
        page = api.ok("GET", f"changes?since=3&limit=4&cursor={cursor}")
        seen, cursor = seen + page["items"], page["next"]

    assert [[item["id"] for item in each["items"]] for each in seen] == made[3:]
    assert "request" not in seen[0]


@pytest.mark.parametrize("day", [0, 1, 3, 4])
def test_a_days_changes_are_found_near_the_end_and_far_from_it(viewer, time_machine, day):
    start, made = viewer.now.replace(microsecond=0), []
    for days in range(4):
        time_machine.move_to(start + timedelta(days), tick=False)
        made.append([add_notes(viewer, 1) for _ in range(70)])

    during = log.changes_during(viewer, start + timedelta(day), start + timedelta(day + 1))
    assert ids_in(during) == [*made, []][day]


def test_a_page_that_a_damaged_backup_lost_hides_no_other(viewer, table, time_machine):
    made = [add_notes(viewer, 1) for _ in range(45)]
    lost = log.LogPage.from_item(item := pages_of(table)[1])
    table.delete(Key.of(item))
    time_machine.move_to(viewer.now + timedelta(hours=1))
    viewer.refresh()

    assert ids_in(log.changes_since(viewer, 0)) == made[: lost.first - 1] + made[lost.last :]
    assert log.change_at(viewer, lost.first) is None


def test_a_commit_whose_reply_was_lost_is_found_after_it_has_left_the_head(viewer, table):
    class Slow(TableWrapper):
        def transact(self, writes):
            super().transact(writes)
            with using_table(table):
                add_notes(viewer.refreshed(), 40)
            raise OutcomeUnknown

    with using_table(Slow(table)):
        add_notes(viewer, 1)

    assert len(list(notes.every(viewer))) == 41

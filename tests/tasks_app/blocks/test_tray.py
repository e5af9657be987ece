"""The "To schedule" tray: what it lists, and the hours that it adds up."""

from datetime import UTC, date, datetime

import pytest

from nexus_site.lib.moments import DAY
from tasks_app.blocks.actions import create_block
from tasks_app.models.block import LONGEST_DROP_MINUTES
from tasks_app.models.task import Status
from tasks_app.planning.tray import tray_for
from tasks_app.tasks.actions import create_task, edit_task
from tests.support.users import signed_in

MONDAY = date(2027, 3, 22)


def tray_on_friday(viewer, **options):
    """At 14:00 in Berlin, with three working hours left of the week."""
    viewer.refresh()
    viewer.now = datetime(2027, 3, 26, 13, tzinfo=UTC)
    return tray_for(viewer, MONDAY + DAY, **options)


def listed(cards):
    return [(card.task.title, card.minutes) for card in cards]


def place(viewer, task, start, end):
    create_block(viewer, task.id, start_utc=f"2027-03-{start}:00Z", end_utc=f"2027-03-{end}:00Z")


def test_it_lists_open_tasks_that_are_awake_and_still_need_time(viewer):
    create_task(viewer, title="Overdue", due_utc=MONDAY)
    part = create_task(viewer, title="Part", priority=1, effort_minutes=90, due_utc="2027-03-28")
    create_task(viewer, title="Undated", effort_minutes=6000)
    create_task(viewer, title="Next week", due_utc="2027-03-29")
    create_task(viewer, title="Snoozed", snoozed_until=date(2100, 1, 1))
    create_task(viewer, title="Done", status=Status.COMPLETED)
    place(viewer, part, "26T13:00", "26T13:30")
    place(viewer, create_task(viewer, title="Placed"), "30T09:00", "30T09:30")

    tray = tray_on_friday(viewer)
    assert listed(tray.due) == [("Part", 60), ("Overdue", 30)]
    assert listed(tray.later) == [("Next week", 30), ("Undated", 6000)]
    assert tray.later[-1].drop_minutes == LONGEST_DROP_MINUTES


def test_a_task_is_marked_blocked_while_what_it_waits_for_is_open_even_if_snoozed(viewer):
    first = create_task(viewer, title="First", snoozed_until=date(2100, 1, 1))
    create_task(viewer, title="Second", depends_on=[first.id])
    client = signed_in(viewer)
    assert "Blocked" in client.get("/blocks/tray/").text

    edit_task(viewer, first.id, status=Status.COMPLETED)
    assert "Blocked" not in client.get("/blocks/tray/").text


@pytest.mark.parametrize(("effort", "short"), [(180, 0), (240, 60)])
def test_what_is_due_is_weighed_against_the_free_hours_that_are_left(viewer, effort, short):
    task = create_task(viewer, title="Report", effort_minutes=effort, due_utc="2027-03-26")
    place(viewer, task, "26T13:00", "26T14:00")

    hours = tray_on_friday(viewer).hours
    assert (hours.planned, hours.free, hours.short) == (60, 120, short)


def test_a_long_tray_comes_in_pages_but_counts_everything(viewer):
    for number in range(3):
        create_task(viewer, title=str(number), due_utc=MONDAY)

    tray = tray_on_friday(viewer, shown=2)
    assert (len(tray.due), tray.count, tray.hours.needed) == (2, 3, 90)
    assert tray_on_friday(viewer, shown=tray.next_shown).next_shown == 0


def test_a_task_added_in_place_fills_an_empty_tray_as_text(viewer):
    client = signed_in(viewer)
    assert "Nothing to schedule" in client.get("/blocks/tray/").text

    client.post("/blocks/tray/add/", {"title": "<b>Call</b>", "effort": "45"})
    page = client.get("/blocks/tray/").text
    assert "&lt;b&gt;Call" in page
    assert 'data-minutes="45"' in page


def test_folding_is_remembered(viewer):
    client = signed_in(viewer)
    client.post("/blocks/tray/fold/", {"folded": "true"})
    assert "data-folded" in client.get("/").text
    client.post("/blocks/tray/fold/")
    assert "data-folded" not in client.get("/").text


@pytest.mark.parametrize("query", ["day=soon", "day=9999-12-31", "day=0001-01-01", "shown=-1"])
def test_an_impossible_request_is_refused(viewer, query):
    assert signed_in(viewer).get(f"/blocks/tray/?{query}").status_code == 400

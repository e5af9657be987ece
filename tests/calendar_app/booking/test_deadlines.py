"""What a booking does to the host's plan."""

from datetime import timedelta
from random import Random

import pytest
import time_machine

from calendar_app.booking.hosts import find_page
from calendar_app.booking.page_actions import create_page
from calendar_app.booking.slots import free_slots
from habits_app.week.block import create_block
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window
from tasks_app.planning.intervals import Interval
from tasks_app.planning.proposal import Proposal
from tests.calendar_app.booking.support import at, book, hours, iso, new_page, post, starts
from tests.export.life import save
from tests.support import seeded_weeks
from tests.support.users import signed_in


@pytest.fixture
def sunday(table):
    with time_machine.travel(at(12, day=-1)):
        yield


def new_task(api, minutes, due, **fields):
    body = {"title": "Report", "effortMinutes": minutes, "dueUtc": due}
    return api.ok("POST", "tasks", body | fields)["id"]


def new_block(api, task_id, hour, *, is_pinned):
    body = {"taskId": task_id, "startUtc": iso(hour), "endUtc": iso(hour + 1)}
    block = api.ok("POST", "blocks", body)
    api.ok("PATCH", f"blocks/{block['id']}", {"isPinned": is_pinned})


def test_only_a_block_that_the_planner_can_move_leaves_its_slot_open(viewer, api, sunday):
    new_page(api)
    task_id = new_task(api, 120, iso(17, day=1))
    new_block(api, task_id, 9, is_pinned=True)
    new_block(api, task_id, 10, is_pinned=False)
    assert starts()[:2] == hours(10, 11)
    host = signed_in(viewer)

    free, covering = book(at(15)), book(at(10))

    panels = [host.get(f"/bookings/{it.id}/of/{viewer.user_id}/").text for it in (free, covering)]
    assert ["It covers 1 block." in text for text in panels] == [False, True]
    assert "Re-plan" in host.get("/poll/").text


def test_a_habits_block_gives_way_unless_it_is_pinned(viewer, api, sunday):
    new_page(api)
    habit_id = api.ok("POST", "habits", {"title": "Swim"})["id"]
    for day, is_pinned in enumerate((False, True)):
        block = create_block(viewer.refreshed(), habit_id, at(9, day=day), at(10, day=day))
        save(viewer.refreshed(), block.changed(is_pinned=is_pinned))

    assert (starts()[0], starts(day=1)[0]) == ("09:00", "10:00")


def test_slots_close_as_the_time_to_spare_is_used_up(api, sunday):
    page = new_page(api)
    new_task(api, 180, iso(13))
    assert len(starts()) == 8

    book(at(10))

    assert starts() == hours(13, 14, 15, 16)
    assert post(iso(9)).status_code == 409
    api.ok("PATCH", f"booking-pages/{page['id']}", {"protectsDeadlines": False})
    assert post(iso(9)).status_code == 201


def test_a_task_that_is_late_anyway_closes_nothing(api, sunday):
    new_page(api)
    new_task(api, 300, iso(13))

    assert len(starts()) == 8


def test_a_deadline_beyond_the_days_asked_for_is_protected(api, sunday):
    new_page(api)
    for _ in range(20):
        new_task(api, 8 * 60, iso(17, day=25))

    assert starts() == starts(day=25) == []
    assert len(starts(day=28)) == 8


def late_tasks(viewer, *away):
    plan = Proposal(viewer, seeded_weeks.SCOPE._replace(away=away))
    return {each.task_id for each in plan.late}


@pytest.mark.parametrize("seed", range(12))
def test_a_slot_is_offered_just_when_the_planner_would_keep_the_same_dates(table, seed):
    """Among dependencies neither search is exact, so there only a harmful offer is a fault."""
    week, pick = seeded_weeks.SeededWeek(seed), Random(seed)
    is_exact = seed % 2
    for task in week.tasks if is_exact else ():
        task.waits_for = []
    with time_machine.travel(seeded_weeks.MONDAY - timedelta(hours=1), tick=False):
        viewer = Viewer.load(week.lived()[1].situation.viewer.user_id)
        terms = {"title": "Call", "minutes": pick.choice([20, 30, 60]), "notice_minutes": 0}
        create_page(viewer, slug="kept", **terms)
        create_page(viewer, slug="all", protects_deadlines=False, **terms)
        days = Window(seeded_weeks.SCOPE.first_day, 7, viewer.zone)
        kept, free = (
            [Interval(*slot[:2]) for slot in free_slots(find_page(f"week-{seed}", slug), days)]
            for slug in ("kept", "all")
        )
        late = late_tasks(viewer)

        closed = [span for span in free if span not in kept]
        for span in pick.sample(kept, min(len(kept), 6)):
            assert late_tasks(viewer, span) <= late, span
        for span in pick.sample(closed, min(len(closed), 6)) if is_exact else ():
            assert late_tasks(viewer, span) - late, span
        assert free

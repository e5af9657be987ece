"""Scheduling a task from its panel."""

from datetime import UTC, datetime

import pytest
import time_machine

from tasks_app.repositories.blocks import blocks
from tasks_app.tasks.actions import create_task
from tests.support.users import signed_in

HTMX = {"HX-Request": "true"}


@pytest.fixture
def task(viewer):
    return create_task(viewer, title="Write", effort_minutes=90)


def schedule(viewer, task, **typed):
    data = {"day": "2027-03-28", "time": "01:30", "minutes": 60} | typed
    response = signed_in(viewer).post(f"/blocks/new/{task.id}/", data, headers=HTMX)
    viewer.refresh()
    return response


def test_a_block_keeps_its_length_across_a_change_of_clocks(viewer, task):
    schedule(viewer, task, minutes=120)
    [block] = blocks.of_task(viewer, task.id)
    assert (block.start_utc, block.minutes) == (datetime(2027, 3, 28, 0, 30, tzinfo=UTC), 120)


def test_it_offers_the_next_quarter_hour_and_the_effort_that_is_left(viewer, task):
    schedule(viewer, task)
    with time_machine.travel(datetime(2027, 3, 1, 22, 50, tzinfo=UTC), tick=False):
        page = signed_in(viewer).get(f"/blocks/new/{task.id}/", headers=HTMX).text
    for value in ("Tue 2 Mar 2027", "00:00", "30"):
        assert f'value="{value}"' in page


@pytest.mark.parametrize("typed", [{"minutes": 1441}, {"time": ""}, {"day": "9999-12-31"}])
def test_an_impossible_time_is_refused_in_the_form(viewer, task, typed):
    assert schedule(viewer, task, **typed).status_code == 422
    assert not blocks.of_task(viewer, task.id)

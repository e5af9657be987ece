"""`format-1.zip` was exported by the last release of format 1."""

from datetime import date
from pathlib import Path

import pytest

from calendar_app.actions.events import edit_event
from calendar_app.repositories import events
from nexus_site.lib.recurrence.month_ends import own_rule
from tests.export.life import edited, exported
from tests.support.task_imports import by_title, counts, imported

EXPORT = (Path(__file__).parent / "format-1.zip").read_bytes()


def test_it_arrives_as_the_migration_would_have_left_it(viewer):
    assert imported(viewer, "export.zip", EXPORT).problems == ()

    found, tasks = {each.title: each for each in events.every(viewer)}, by_title(viewer)
    assert found["Choir"].reminder_minutes == {15}
    assert found["Talk"].description.startswith("**Bring** slides")
    assert tasks["Buy paint"].parent_id == tasks["Paint"].id
    assert tasks["Rent"].rrule == own_rule("FREQ=MONTHLY", date(2027, 1, 31)) != "FREQ=MONTHLY"
    assert counts(imported(viewer, "export.zip", EXPORT)) == (0, 0, 6)


def test_a_later_export_arrives_as_it_is(viewer, stranger):
    imported(viewer, "export.zip", EXPORT)
    choir = next(each for each in events.every(viewer) if each.title == "Choir")
    edit_event(viewer, choir.id, None, reminder_minutes={15, 60})

    imported(stranger, "export.zip", exported(viewer))

    assert {15, 60} in [each.reminder_minutes for each in events.every(stranger)]


@pytest.mark.parametrize(
    ("kind", "damage"),
    [("events", {"icalLines": 7}), ("events", {"startUtc": []}), ("tasks", {"ical": "x"})],
)
def test_a_damaged_item_is_left_out_alone(viewer, kind, damage):
    data = edited(EXPORT, f"data/{kind}-1.json", lambda items: items[0].update(damage))

    job = imported(viewer, "export.zip", data)

    assert (job.created, job.problem_count) == (5, 1)

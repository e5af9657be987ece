"""Random series are split, exported and imported, and no occurrence may change."""

import random
from datetime import timedelta
from itertools import islice

import pytest

from calendar_app.actions.calendars import default_calendar
from calendar_app.actions.events import occurrence_of
from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.actions.whole_series import change_series
from calendar_app.event import Event
from calendar_app.repositories import events
from calendar_app.series import Series, plain_occurrence
from calendar_app.time_values import ExtraDate
from nexus_site.accounts.preferences import change_preferences
from nexus_site.core.connection import using_table
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.features.undo.actions import undo
from nexus_site.lib.moments import parse_moment
from nexus_site.store import Unavailable
from tests.calendar_app.support import FailingTable, entries, weekly
from tests.lib.recurrence.test_against_oracle import random_series
from tests.support.ical import exported, import_file

DAY = timedelta(days=1)
FIRST_DAY, DAYS = "2024-01-01", 1500


def random_master(chance, calendar_id):
    start, rule = random_series(chance)
    while rule.frequency == "HOURLY":
        start, rule = random_series(chance)
    tzid = str(start.tzinfo)
    start, tzid = chance.choice(
        [(start, tzid)] * 3 + [(start.replace(tzinfo=None), None), (start.date(), None)]
    )
    fields = {"start_utc": start, "end_utc": start + DAY, "start_tzid": tzid, "rrule": str(rule)}
    master = Event.checked(calendar_id=calendar_id, title="Plain", **fields)
    extras = [ExtraDate(start=master.start_utc + DAY * chance.randint(-9, 90)) for _ in range(2)]
    return master.changed(rdates=extras[: chance.randint(0, 2)])


def with_exceptions(chance, series):
    master = series.master
    slots = list(islice(master.schedule().onwards(master.start_utc), 1, 10))
    for number, slot in enumerate(chance.sample(slots, len(slots) // 2)):
        if chance.random() < 0.3:
            series = series.without(slot)
            continue
        plain, shift = plain_occurrence(master, slot), DAY * chance.randint(-3, 3)
        times = {"start_utc": plain.start_utc + shift, "end_utc": plain.end_utc + shift}
        is_onward = chance.random() < 0.3
        series = series.with_override(
            plain.changed(title=f"Own {number}", is_this_and_future=is_onward, **times)
        )
    return series


def seen(viewer):
    return sorted((str(e.start), str(e.end), e.title) for e in entries(viewer, FIRST_DAY, DAYS))


@pytest.mark.parametrize("seed", range(3))
def test_splits_and_a_trip_through_a_file_change_no_occurrence(viewer, stranger, seed):
    chance = random.Random(seed)
    for _ in range(5):
        master = random_master(chance, default_calendar(viewer).id)
        use_case(lambda work, event: work.save(event))(viewer, master)
        change_series(viewer, master.id, None, lambda _, series: with_exceptions(chance, series))
    before, originals = seen(viewer), entries(viewer, FIRST_DAY, DAYS)
    for master_id in sorted({entry.id for entry in originals}):
        own = [entry for entry in originals if entry.id == master_id][:12]
        for entry in chance.sample(own, min(3, len(own))):
            edit_in_scope(
                viewer, master_id, parse_moment(entry.recurrence_id), EditScope.FOLLOWING, None
            )
        found = [occurrence_of(viewer, master_id, parse_moment(each.recurrence_id)) for each in own]
        assert [each.title for each in found] == [each.title for each in own]
    assert seen(viewer) == before
    assert any(event.split_from_id for event in events.every(viewer))
    assert import_file(stranger, exported(viewer)).problems == ()
    change_preferences(stranger, **dict(viewer.preferences))
    stranger.refresh()
    assert seen(stranger) == before


def test_a_split_at_a_time_that_the_clocks_skip_keeps_the_time_of_day(viewer):
    start = {"start_utc": "2027-03-26T02:30", "start_tzid": "Europe/Berlin"}
    master = weekly(viewer, rrule="FREQ=DAILY;COUNT=5", **start)
    before = seen(viewer)
    edit_in_scope(viewer, master.id, parse_moment("2027-03-28T01:30Z"), EditScope.FOLLOWING, None)
    assert seen(viewer) == before


def test_a_split_that_fails_at_any_commit_shows_the_old_series_or_the_new(table, viewer):
    master = weekly(viewer, rrule="FREQ=WEEKLY;COUNT=130")
    slots = list(master.schedule().onwards(master.start_utc))
    overrides = [plain_occurrence(master, slot).changed(location="Park") for slot in slots]
    change_series(viewer, master.id, None, lambda _, series: Series.of(series.master, overrides))

    def state():
        found = entries(Viewer.load(viewer.user_id), days=1000)
        assert {entry.location for entry in found} == {"Park"}
        return [entry.start for entry in found]

    later = [*slots[:5], *(slot + timedelta(hours=1) for slot in slots[5:])]
    outcomes = []
    while later not in outcomes:
        with using_table(FailingTable(table, len(outcomes))), pytest.raises(Unavailable):
            edit_in_scope(
                viewer, master.id, slots[5], EditScope.FOLLOWING, None, start_utc=later[5]
            )
        outcomes.append(state())
        assert len(outcomes) < 10
    assert outcomes == [slots, slots, later]


def test_a_split_of_many_commits_is_one_undo(viewer):
    master = weekly(viewer, rrule="FREQ=WEEKLY;COUNT=60")
    slots = list(master.schedule().onwards(master.start_utc))
    overrides = [plain_occurrence(master, slot).changed(title="Own") for slot in slots]
    change_series(viewer, master.id, None, lambda _, series: Series.of(series.master, overrides))
    before, stored = seen(viewer), {event.id for event in events.every(viewer)}
    edit_in_scope(viewer, master.id, slots[1], EditScope.FOLLOWING, None, is_all_day=True)
    assert len(list(events.every(viewer))) == len(stored) + 1
    undo(viewer, viewer.undo_id)
    assert (seen(viewer), {event.id for event in events.every(viewer)}) == (before, stored)

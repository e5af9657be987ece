from datetime import UTC, datetime, timedelta
from itertools import islice, product
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rruleset, rrulestr

from calendar_app.actions.events import edit_event, edit_occurrence
from calendar_app.actions.scopes import EditScope, edit_in_scope
from calendar_app.alarm_times import next_alarm
from calendar_app.repositories import events
from calendar_app.views.event_words import repeat_words
from nexus_site.lib.recurrence import Rule, Schedule
from nexus_site.lib.recurrence.budget import limited_work
from tests.support.dav import Multistatus
from tests.support.ical import exported, import_file, shown, vcalendar, vevent

BERLIN = ZoneInfo("Europe/Berlin")
WEEKENDS = "FREQ=WEEKLY;BYDAY=SA,SU"
EXRULES = [
    WEEKENDS,
    "FREQ=DAILY;INTERVAL=3",
    "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,WE",
    "FREQ=WEEKLY;COUNT=3;BYDAY=WE",
    "FREQ=DAILY;COUNT=2",
    "FREQ=MONTHLY;BYDAY=1MO;UNTIL=20270601T000000Z",
]
ALARM = "BEGIN:VALARM\r\nACTION:DISPLAY\r\nTRIGGER:-PT10M\r\nEND:VALARM"


def series(exrule, rule="FREQ=DAILY"):
    """From Monday 22 March 2027, at 19:00 in Berlin."""
    return vcalendar(vevent(f"RRULE:{rule}", f"EXRULE:{exrule}", ALARM))


def imported(viewer, exrule, rule="FREQ=DAILY"):
    assert not import_file(viewer, series(exrule, rule)).problems
    return next(events.every(viewer))


def starts(viewer):
    viewer.refresh()
    return [datetime.fromisoformat(start).astimezone(BERLIN) for _, start, _ in shown(viewer)]


@pytest.mark.parametrize(("rule", "exrule"), list(product(["FREQ=DAILY", "FREQ=WEEKLY"], EXRULES)))
def test_the_starts_are_those_that_dateutil_gives(rule, exrule):
    start, expected = datetime(2027, 3, 22, 19, tzinfo=BERLIN), rruleset()
    expected.rrule(rrulestr(rule, dtstart=start))
    expected.exrule(rrulestr(exrule, dtstart=start))
    schedule = Schedule(start, BERLIN, Rule.parse(rule), exrules=[Rule.parse(exrule)])
    assert list(islice(schedule.onwards(start), 60)) == list(islice(expected, 60))


def test_the_search_ends_when_everything_is_excluded():
    start, rule = datetime(2027, 3, 22, tzinfo=UTC), Rule.parse("FREQ=MINUTELY;UNTIL=20280101")
    for search in (lambda schedule: schedule.after(start), Schedule.last):
        with limited_work():
            assert search(Schedule(start, UTC, rule, exrules=[rule])) is None


def test_excluded_days_neither_show_nor_ring_and_the_rule_is_exported(viewer):
    event = imported(viewer, WEEKENDS)

    assert {start.weekday() for start in starts(viewer)} == {0, 1, 2, 3, 4}
    friday_night = datetime(2027, 3, 26, 22, tzinfo=UTC)
    assert next_alarm(event, friday_night, BERLIN).at == datetime(2027, 3, 29, 16, 50, tzinfo=UTC)
    assert ", except " in repeat_words(event)
    edit_occurrence(viewer, event.id, event.start_utc, None, title="First")
    assert exported(viewer).count(f"EXRULE:{WEEKENDS}".encode()) == 1


def test_caldav_queries_leave_excluded_days_out(dav):
    dav.make_calendar("work/")
    dav.put("work/a.ics", series(WEEKENDS))

    def query(last_day):
        span = f'start="20270327T000000Z" end="202703{last_day}T235900Z"'
        wanted = f'<C:comp-filter name="VEVENT"><C:time-range {span}/></C:comp-filter>'
        content = (
            f"<D:prop><C:calendar-data><C:expand {span}/></C:calendar-data></D:prop>"
            f'<C:filter><C:comp-filter name="VCALENDAR">{wanted}</C:comp-filter></C:filter>'
        )
        return Multistatus(dav.report("work/", "C:calendar-query", content))

    assert not query(28)
    assert query(29)["a.ics"].text("C:calendar-data").count("BEGIN:VEVENT") == 1


@pytest.mark.parametrize("exrule", EXRULES)
def test_a_split_leaves_the_same_days_out(viewer, exrule):
    event, before = imported(viewer, exrule), starts(viewer)
    edit_in_scope(
        viewer, event.id, before[3].astimezone(UTC), EditScope.FOLLOWING, None, title="New"
    )
    assert starts(viewer) == before


@pytest.mark.parametrize("delay", [timedelta(hours=1), timedelta(days=1)])
def test_the_exclusions_move_with_their_series(viewer, delay):
    event, before = imported(viewer, "FREQ=MONTHLY;BYDAY=1MO", "FREQ=WEEKLY"), starts(viewer)
    times = dict.fromkeys(["start_utc", "end_utc"], event.start_utc + delay)
    edit_in_scope(viewer, event.id, event.start_utc, EditScope.ALL, None, **times)
    assert starts(viewer)[:8] == [start + delay for start in before[:8]]


def test_the_rule_goes_with_the_repeat(viewer):
    event = imported(viewer, "FREQ=DAILY;COUNT=2")
    edit_event(viewer, event.id, None, rrule=None)
    assert len(starts(viewer)) == 1
    assert b"EXRULE" not in exported(viewer)


def test_one_that_cannot_be_used_is_reported(viewer):
    [problem] = import_file(viewer, series("FREQ=SOMETIMES")).problems
    assert "EXRULE" in problem

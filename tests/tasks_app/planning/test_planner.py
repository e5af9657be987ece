import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest

from nexus_site.core.preferences import WorkingPeriod
from nexus_site.lib.moments import Window
from tasks_app.planning.free_time import working_time
from tasks_app.planning.intervals import MINUTE, QUARTER, Interval, joined, on_quarters, without
from tasks_app.planning.plan import DayCap, Need, Problem, Reason, Shortfall
from tasks_app.planning.planner import make_plan
from tests.support.effort import calls_made_by
from tests.support.many_needs import SHAPES, many_needs

MONDAY = datetime(2027, 3, 1, tzinfo=UTC)
LATENESS = {Reason.OVERDUE, *(reason for reason in Reason if reason.startswith("LATE"))}


def at(day, hour):
    return MONDAY + timedelta(days=day, hours=hour)


def hours(day, start, end):
    return Interval(at(day, start), at(day, end))


def need(name, minutes=60, priority=3, not_before=MONDAY, **fields):
    return Need(name, minutes, priority, not_before, **fields)


def plan(needs, *free, cap=None):
    caps = [DayCap(hours(day, 0, 24), cap) for day in range(14) if cap]
    return make_plan(Problem(needs, free, Interval(MONDAY, at(7, 0)), at(14, 0), caps))


def order(made):
    return [each.task_id for each in made.placements]


def test_priority_leads_while_every_due_date_holds():
    made = plan([need("low", 60, 5, deadline=at(0, 12)), need("top", 60, 1)], hours(0, 9, 17))
    assert (order(made), made.shortfalls) == (["top", "low"], [])


def test_an_undated_p1_does_not_make_a_low_priority_late():
    made = plan([need("top", 120, 1), need("low", 60, 5, deadline=at(0, 11))], hours(0, 9, 17))
    assert (order(made), made.shortfalls) == (["low", "top"], [])


def test_work_due_early_next_week_starts_in_this_one():
    needs = [need("top", 120, 1), need("low", 120, 5, deadline=at(7, 9))]
    made = plan(needs, hours(4, 9, 11), hours(7, 9, 17))
    assert (order(made), made.shortfalls) == (["low"], [Shortfall("top", Reason.NO_ROOM, 120)])


def test_of_two_dates_that_clash_the_higher_priority_keeps_its_own():
    needs = [need("low", 60, 4, deadline=at(0, 10)), need("top", 60, 2, deadline=at(0, 10.5))]
    made = plan(needs, hours(0, 9, 17))
    assert (order(made), made.shortfalls) == (["top", "low"], [Shortfall("low", Reason.LATE)])


@pytest.mark.parametrize("urgency", [{"priority": 1}, {"priority": 5, "deadline": at(0, 11)}])
def test_a_dependency_inherits_urgency(urgency):
    needs = [need("other", 60, 2), need("base", 60, 5), need("top", waits_for=("base",), **urgency)]
    assert order(plan(needs, hours(0, 9, 17))) == ["base", "top", "other"]


def test_a_dependency_goes_before_a_block_that_waits_for_it():
    booked = need("booked", 0, waits_for=("base",), booked=hours(0, 10, 11))
    made = plan([need("top", 60, 1), need("base", 60, 5), booked], hours(0, 9, 10), hours(1, 9, 10))
    assert (order(made), made.shortfalls) == (["base", "top"], [])


@pytest.mark.parametrize(
    ("minutes", "free", "lengths"),
    [
        (135, [hours(0, 9, 17)], [75, 60]),
        (20, [hours(0, 9, 17)], [30]),
        (90, [hours(0, 9, 10), hours(0, 11, 17)], [90]),
        (75, [hours(0, 9, 10), hours(0, 11, 12)], [45, 30]),
        (60, [hours(0, hour, hour + 0.25) for hour in range(9, 17)], []),
    ],
)
def test_pieces_are_sensible(minutes, free, lengths):
    assert [each.span.minutes for each in plan([need("a", minutes)], *free).placements] == lengths


@pytest.mark.parametrize(
    ("fields", "reasons"),
    [
        ({"not_before": at(8, 0)}, [Reason.STARTS_LATER]),
        ({"waits_for": ("huge",)}, [Reason.WAITS]),
        ({"most_pieces": 0}, [Reason.TOO_MANY_BLOCKS]),
        ({"deadline": at(-1, 0)}, [Reason.OVERDUE]),
        ({"not_before": at(0, 12), "deadline": at(0, 11)}, [Reason.LATE_START]),
        ({"booked": hours(2, 9, 10), "deadline": at(1, 0)}, [Reason.LATE_BLOCK]),
        ({"waits_for": ("huge",), "deadline": at(1, 0)}, [Reason.WAITS, Reason.LATE_DEPENDENCY]),
        ({"minutes": 0, "waits_for": ("huge",), "booked": hours(1, 9, 10)}, [Reason.OUT_OF_ORDER]),
    ],
)
def test_a_shortfall_names_its_cause(fields, reasons):
    made = plan([need("a", **fields), need("huge", 6000, 5)], hours(0, 9, 17))
    assert [each.reason for each in made.shortfalls if each.task_id == "a"] == reasons


def random_week(seed):
    """Each zone's week holds a change of the clocks."""
    pick = random.Random(seed)
    zone, first = pick.choice(
        [
            ("Europe/Berlin", datetime(2027, 3, 24)),
            ("America/New_York", datetime(2027, 11, 3)),
            ("Australia/Lord_Howe", datetime(2027, 9, 29)),
        ]
    )
    week = Window(first.date(), 7, ZoneInfo(zone))

    def instant(days=7):
        return week.start + pick.randrange(days * 24 * 60) * MINUTE

    def span():
        return Interval(start := instant(), start + pick.randrange(5, 240) * MINUTE)

    def sometimes(value):
        return value if pick.random() < 0.35 else None

    now = instant(3)
    working = [
        WorkingPeriod(
            weekday=day,
            from_minute=pick.choice([0, 60, 500, 540]),
            until_minute=pick.choice([725, 1020, 1440]),
        )
        for day in pick.sample(range(7), pick.randint(1, 7))
    ]
    needs = []
    for name in "abcdefghijkl"[: pick.randint(1, 12)]:
        earlier = pick.sample(needs, min(len(needs), pick.choice([0, 0, 1, 2])))
        needs.append(
            need(
                name,
                pick.choice([0, 10, 30, 45, 60, 100, 240, 900]),
                pick.randint(1, 5),
                sometimes(instant(9)) or now,
                deadline=sometimes(instant(16)) or sometimes(instant()),
                waits_for=tuple(each.task_id for each in earlier),
                booked=sometimes(sometimes(span())),
            )
        )
    pick.shuffle(needs)
    busy = [span() for _ in range(pick.randrange(25))] + [n.booked for n in needs if n.booked]
    return week, now, working, busy, needs


def problem_of(week, now, working, busy, needs):
    both = Window(week.first, 14, week.zone)
    free = on_quarters(without(working_time(working, both), joined(busy)))
    return Problem(needs, free, Interval(now, week.end), both.end)


def planned(*case):
    return make_plan(problem_of(*case))


def is_working(instant, working, zone):
    clock = instant.astimezone(zone)
    minute = clock.hour * 60 + clock.minute
    return any(
        each.weekday == clock.weekday() and each.from_minute <= minute <= each.until_minute - 15
        for each in working
    )


def check_times(made, week, now, working, busy):
    spans = [each.span for each in made.placements]
    assert all(earlier.end <= later.start for earlier, later in pairwise(spans))
    for start, end in spans:
        assert now <= start < end <= min(week.end, start + 120 * MINUTE)
        assert start.minute % 15 == end.minute % 15 == 0
        assert not any(taken.start < end and start < taken.end for taken in busy)
        quarters = (start + n * QUARTER for n in range((end - start) // QUARTER))
        assert all(is_working(quarter, working, week.zone) for quarter in quarters)


def check_tasks(made, week, needs):
    pieces = {n.task_id: [s for s, id_ in made.placements if id_ == n.task_id] for n in needs}
    left = {n.task_id: n.minutes - sum(s.minutes for s in pieces[n.task_id]) for n in needs}
    ends = {n.task_id: [s.end for s in (*pieces[n.task_id], n.booked) if s] for n in needs}
    awaited = {other for each in needs for other in each.waits_for}
    for each in needs:
        name = each.task_id
        said = [shortfall for shortfall in made.shortfalls if shortfall.task_id == name]
        reasons = {shortfall.reason for shortfall in said}
        assert left[name] > -15
        assert sum(shortfall.minutes for shortfall in said) == max(0, left[name])
        for piece in pieces[name]:
            assert piece.start >= each.not_before
            assert piece.minutes >= min(30, each.minutes) or each.deadline or name in awaited
            assert all(left[other] <= 0 for other in each.waits_for)
            assert all(end <= piece.start for other in each.waits_for for end in ends[other])
        if each.booked and any(e > each.booked.start for o in each.waits_for for e in ends[o]):
            assert Reason.OUT_OF_ORDER in reasons
        if each.deadline and (left[name] <= 0 or each.deadline <= week.end):
            is_late = left[name] > 0 or any(end > each.deadline for end in ends[name])
            assert bool(reasons & LATENESS) == is_late


@pytest.mark.parametrize("seeds", [range(n, n + 100) for n in (0, 100)], ids=str)
def test_a_plan_breaks_no_rule_without_saying_so(seeds):
    placed = 0
    for seed in seeds:
        week, now, working, busy, needs = case = random_week(seed)
        made = planned(*case)
        check_times(made, week, now, working, busy)
        check_tasks(made, week, needs)
        assert planned(*case) == made
        placed += len(made.placements)
    assert placed > 300


def with_its_blocks(problem, made):
    needs = [
        replace(each, movable=tuple(span for span, id_ in made.placements if id_ == each.task_id))
        for each in problem.needs
    ]
    return problem._replace(needs=needs)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("count", [30, 100, 300])
def test_planning_again_changes_nothing(shape, count):
    made = make_plan(problem := many_needs(count, shape))
    assert make_plan(with_its_blocks(problem, made)).placements == made.placements


def test_planning_a_random_week_again_changes_nothing():
    for seed in range(200):
        made = make_plan(problem := problem_of(*random_week(seed)))
        assert make_plan(with_its_blocks(problem, made)).placements == made.placements, seed


@pytest.mark.parametrize("shape", SHAPES)
def test_work_grows_in_line_with_the_tasks(shape):
    problems = many_needs(500, shape), many_needs(2000, shape)
    some, many = (calls_made_by(lambda each=each: make_plan(each)) for each in problems)
    assert many <= 4 * some


def test_a_due_date_takes_single_quarters_if_nothing_else_keeps_it():
    gaps = [hours(0, hour, hour + 0.25) for hour in range(9, 17)]
    made = plan([need("a", 30, deadline=at(1, 0))], *gaps, hours(1, 9, 17))
    assert ([each.span for each in made.placements], made.shortfalls) == (gaps[:2], [])


def test_a_task_with_more_hours_leaves_a_capped_day_to_one_with_fewer():
    narrow = need("narrow", 60, 5, deadline=at(3, 0), free=[hours(0, 18, 19)])
    made = plan([need("wide", 60, 1), narrow], hours(0, 9, 17), hours(1, 9, 17), cap=60)
    assert (order(made), made.shortfalls) == (["narrow", "wide"], [])


def test_layers_that_cannot_fit_cost_little_more_than_reading_them():
    def calls(depth):
        pick, needs, awaited = random.Random(1), [], ()
        for layer in range(depth):
            names = tuple(f"{layer}.{place}" for place in range(50))
            dates = [at(pick.randrange(14), 24) for _ in names]
            for name, due in zip(names, dates, strict=True):
                needs.append(need(name, 30, pick.randint(1, 5), deadline=due, waits_for=awaited))
            awaited = names
        return calls_made_by(lambda: plan(needs, *(hours(day, 9, 17) for day in range(5))))

    assert (calls(20) - calls(4)) / (16 * 50) < 500


SCRAPS = hours(0, 9, 9.25), hours(0, 16, 16.5)


def lengths_of(made, name):
    return [span.minutes for span, task_id in made.placements if task_id == name]


def test_a_short_task_gets_the_one_gap_that_holds_it_whole():
    needs = [need("top", 60, 1), need("short", 45, deadline=at(1, 0))]
    made = plan(needs, SCRAPS[0], hours(0, 11, 12), SCRAPS[1], hours(1, 9, 17))
    assert (lengths_of(made, "short"), made.shortfalls) == ([45], [])


@pytest.mark.parametrize(("due", "lengths"), [(at(9, 0), []), (None, []), (at(1, 0), [15, 30])])
def test_a_short_task_is_split_only_to_keep_its_date(due, lengths):
    made = plan([need("short", 45, deadline=due)], *SCRAPS, hours(7, 9, 17))
    assert lengths_of(made, "short") == lengths
    assert not any(each.reason.is_late for each in made.shortfalls)

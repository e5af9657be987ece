"""Large problems for the planner, with far more due than a fortnight holds."""

from datetime import UTC, datetime, timedelta
from random import Random

from tasks_app.planning.intervals import Interval
from tasks_app.planning.plan import DayCap, Need, Problem

MONDAY, WIDTH = datetime(2027, 3, 1, tzinfo=UTC), 50
SHAPES = ("independent", "sparse", "layered")


def _at(day, hour=0):
    return MONDAY + timedelta(days=day, hours=hour)


def many_needs(count, shape):
    """A sparse task waits for up to two others, and a layered one for the 50 before its own."""
    pick, needs = Random(1), []
    days = [day for day in range(14) if day % 7 < 5]
    evenings = [Interval(_at(day, 18), _at(day, 21)) for day in days]
    for number in range(count):
        layer = number // WIDTH * WIDTH
        awaited = {
            "independent": (),
            "sparse": pick.sample(range(number), min(number, pick.choice([0, 0, 1, 2]))),
            "layered": range(max(0, layer - WIDTH), layer),
        }[shape]
        need = Need(str(number), pick.choice([15, 30, 60]), pick.randint(1, 5), MONDAY)
        need.deadline, need.waits_for = _at(pick.randint(1, 14)), tuple(map(str, awaited))
        need.free = evenings if pick.random() < 0.2 else None
        needs.append(need)
    free = [Interval(_at(day, 9), _at(day, 17)) for day in days]
    caps = [DayCap(Interval(_at(day), _at(day + 1)), 9 * 60) for day in range(14)]
    return Problem(needs, free, Interval(MONDAY, _at(7)), _at(14), caps)

"""The planner beside CP-SAT on seeded weeks, and its time on many tasks. It starts no server."""

import time
from statistics import median

from tasks_app.planning.planner import make_plan
from tests.benchmarks.figures import Row
from tests.benchmarks.filling import table_in
from tests.support.many_needs import SHAPES, many_needs
from tests.support.seeded_weeks import judged

WEEKS, TIGHT = 200, 0.9


def planning(site):
    with table_in(site.server.folder / "planner"):
        yield from quality(list(judged(range(site.sizes.of(WEEKS)))))
    yield from speed()


def quality(verdicts):
    """A week that the solver could not decide counts as one in which it keeps every date."""
    possible = [each for each in verdicts if each.solver["canKeepAll"] is not False]
    kept = [each for each in possible if each.keeps_all]
    tight = sum(each.fill >= TIGHT for each in possible)
    yield Row(
        f"Every due date kept whenever CP-SAT can, in {len(verdicts)} weeks",
        f"{len(kept)} of {len(possible)} ({tight} are at least {TIGHT:.0%} full)",
        "98%",
        len(kept) >= 0.98 * len(possible),
    )
    moves, fewest = sum(e.moves for e in kept), sum(e.solver["fewestMoves"] for e in kept)
    best = sum(each.moves == each.solver["fewestMoves"] for each in kept)
    yield Row(
        "Blocks moved in those weeks",
        f"{moves} of {sum(each.blocks for each in kept):,}; CP-SAT's fewest is {fewest},"
        f" equalled in {best} weeks",
        "1.25 times the fewest",
        moves <= 1.25 * fewest,
    )


def speed():
    for shape in SHAPES:
        some, double, many = (_cpu_ms(many_needs(count, shape)) for count in (500, 1000, 4000))
        yield Row(
            f"Planning 500, 1,000 and 4,000 {shape} tasks",
            f"{some:.0f}, {double:.0f} and {many:.0f} ms of CPU",
            "200 ms, then in line",
            some < 200 and double <= 2.5 * some and many <= 10 * some,
        )


def _cpu_ms(problem):
    samples = []
    for _ in range(5):
        started = time.process_time()
        make_plan(problem)
        samples.append((time.process_time() - started) * 1000)
    return median(samples)

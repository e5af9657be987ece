"""A limit on the work that repeat rules may cause in one request.

Work is counted, not timed, so that a busy machine refuses nothing more than an idle one. A step is
about a microsecond.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from nexus_site.lib.errors import InvalidInput

MAX_STEPS = 600_000


@dataclass
class StepBudget:
    refusal: Callable[[], Exception]
    spent: int = 0


_current: ContextVar[StepBudget | None] = ContextVar("recurrence_budget", default=None)


def _too_intricate() -> InvalidInput:
    return InvalidInput("This takes too long to work out. Simplify how it repeats.", "rrule")


@contextmanager
def limited_work(refusal: Callable[[], Exception] = _too_intricate) -> Iterator[StepBudget]:
    """Raises the refusal from inside whichever rule is being worked out when the limit is met."""
    budget = StepBudget(refusal)
    token = _current.set(budget)
    try:
        yield budget
    finally:
        _current.reset(token)


def spend(steps: int) -> None:
    if budget := _current.get():
        budget.spent += steps
        if budget.spent > MAX_STEPS:
            raise budget.refusal()

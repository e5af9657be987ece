"""How much one report may ask of repeat rules."""

from collections.abc import Iterator
from contextlib import contextmanager

from nexus_site.dav.errors import DAV, DavError
from nexus_site.lib.recurrence.budget import MAX_STEPS, limited_work

MAX_INSTANCES = 20_000
MAX_EXPANDED_CHARACTERS = 32 * 1024 * 1024
MAX_REPORT_STEPS = 5 * MAX_STEPS


def too_much() -> DavError:
    message = "There are too many repeats in this time range. Ask for a shorter one."
    return DavError(507, message, f"{DAV}number-of-matches-within-limits")


class Allowance:
    def __init__(self) -> None:
        self._steps = self._instances = self._characters = 0

    @contextmanager
    def for_one_resource(self) -> Iterator[None]:
        with limited_work(too_much) as budget:
            yield
        self._steps += budget.spent
        if self._steps > MAX_REPORT_STEPS:
            raise too_much()

    def count_instance(self, characters: int = 0) -> None:
        self._instances += 1
        self._characters += characters
        if self._instances > MAX_INSTANCES or self._characters > MAX_EXPANDED_CHARACTERS:
            raise too_much()

"""Lets a feature or an app have `check-data` verify the rows that are no entities."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nexus_site.store import Item


class DataProblem(NamedTuple):
    # Keys and ids, and never a user's text.
    text: str
    is_repaired: bool = False


@dataclass(frozen=True)
class DataCheck:
    topic: str
    # Picks its rows from the one scan of the table. They are held in memory, so pick few.
    wants: Callable[[Item], bool]
    # Takes those rows, and whether to repair. The site is in use, so it reads again to be sure.
    problems: Callable[[Sequence[Item], bool], Iterable[DataProblem]]


data_checks: dict[str, DataCheck] = {}


def add_data_check(check: DataCheck) -> None:
    data_checks[check.topic] = check

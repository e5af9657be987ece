"""Lets an app keep rows of its own partitions together in a backup of DynamoDB."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from nexus_site.store import Item, Table


class RowGroups(NamedTuple):
    """A scan takes time, and would copy only some of the rows that a change wrote meanwhile."""

    # The name of the group that a row is in, if any.
    name_of: Callable[[Item], str | None]
    # A group's rows as they are at one instant.
    read: Callable[[Table, str], Iterable[Item]]


row_groups: list[RowGroups] = []


def add_row_groups(groups: RowGroups) -> None:
    row_groups.append(groups)

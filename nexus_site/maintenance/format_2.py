"""The migration from format 1 to format 2."""

from collections.abc import Callable

from nexus_site.store import Table

# They run in order, on raw items, and `bulk.rewrite_all` does the scan for most. After an
# interruption all of them run again, so each must leave alone what it has already changed.
# Epochs are kept, so phones do not hear of what a step changes.
STEPS: list[Callable[[Table], None]] = []


def migrate(table: Table) -> None:
    for step in STEPS:
        step(table)

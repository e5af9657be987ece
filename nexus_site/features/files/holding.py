"""The record that a file's bytes are held. It outlasts the file, as the bytes do."""

from typing import ClassVar

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind
from nexus_site.core.repository import Repository

# The count, on the user's revision, that their quota limits.
HELD_BYTES = "FILE_BYTES"


class Holding(Entity):
    """Has its file's id. The worker changes this and never the file, so undo is not disturbed."""

    TYPE: ClassVar[str] = "FILE_HOLDING"

    size: int
    has_text: bool = False


holdings = Repository(Holding)


holding_kind = Kind(
    holdings,
    keeps_history=False,
    not_exported="Storing a file makes it again.",
    counts=lambda holding: {HELD_BYTES: holding.size},
)

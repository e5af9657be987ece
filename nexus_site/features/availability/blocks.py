"""What the time blocks of every app have in common."""

from datetime import datetime, timedelta
from typing import Any, Self

from pydantic import ValidationInfo, field_validator

from nexus_site.core.entity import Entity
from nexus_site.lib.fields import Instant
from nexus_site.lib.moments import DAY

_MINUTE = timedelta(minutes=1)


class ReservedTime(Entity):
    """A stretch of the week that is set aside for an item."""

    start_utc: Instant
    end_utc: Instant
    # No plan moves it. Only the blocks that a plan makes begin unpinned.
    is_pinned: bool = True

    @field_validator("end_utc")
    @classmethod
    def _has_a_sensible_length(cls, end: datetime, checked: ValidationInfo) -> datetime:
        start = checked.data.get("start_utc")
        if start and not _MINUTE <= end - start <= DAY:
            raise ValueError("A time block must end between a minute and 24 hours after it starts.")
        return end

    @property
    def span(self) -> tuple[datetime, datetime]:
        return self.start_utc, self.end_utc

    @property
    def minutes(self) -> int:
        return (self.end_utc - self.start_utc) // _MINUTE

    def edited(self, **changes: Any) -> Self:
        """New times pin it, since the user chose them."""
        block = self.changed(**changes)
        is_moved = "is_pinned" not in changes and block.span != self.span
        return block.changed(is_pinned=True) if is_moved else block

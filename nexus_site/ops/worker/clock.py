"""Writes the heartbeat, and learns from it that a clock which ran ahead has been corrected."""

import logging
from datetime import datetime, timedelta

from nexus_site.accounts.rescheduling import rewind_everyone
from nexus_site.lib.moments import format_moment
from nexus_site.ops import heartbeat

logger = logging.getLogger(__name__)

# Clocks that differ by less do no harm.
TOLERANCE = timedelta(minutes=1)
# Another host's heartbeat that stays the same for this long has stopped.
_STOPPED_AFTER = 3 * heartbeat.EVERY


class ClockWatch:
    def __init__(self) -> None:
        self._looked_at: datetime | None = None
        # A heartbeat from the future, and when this worker first saw it.
        self._ahead: tuple[datetime, datetime] | None = None

    def look(self, now: datetime) -> None:
        """Call before acting on timers, so that the heartbeat records a jump ahead first."""
        if self._looked_at and abs(now - self._looked_at) < heartbeat.EVERY:
            return
        last = heartbeat.last_beat()
        if last is None or last <= now + TOLERANCE:
            heartbeat.beat()
        elif self._is_corrected(last, now):
            logger.warning("The clock ran ahead to %s. Timers are set again.", format_moment(last))
            rewind_everyone()
            heartbeat.beat()
        self._looked_at = now

    def _is_corrected(self, last: datetime, now: datetime) -> bool:
        """While another host's clock still runs ahead, rewinding would make it ring again."""
        if self._looked_at is None or now < self._looked_at:
            return True
        if self._ahead is None or self._ahead[0] != last:
            self._ahead = last, now
        return now - self._ahead[1] >= _STOPPED_AFTER

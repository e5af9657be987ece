"""Keeps a restored table from ringing again for what has rung since its backup was made."""

from datetime import datetime

from nexus_site.core.connection import using_table
from nexus_site.core.timers import timers_through
from nexus_site.lib.moments import utc_now
from nexus_site.ops import heartbeat
from nexus_site.ops.maintenance.bulk import write_all
from nexus_site.store import Put, Table


def rung_through(table: Table, backed_up_at: datetime) -> datetime:
    """Until when a worker may have run. Only the table that is being replaced can rule time out."""
    with using_table(table):
        last, now = heartbeat.last_beat(), utc_now()
    return min(last + heartbeat.EVERY, now) if last and last > backed_up_at else now


def hush_timers(table: Table, backed_up_at: datetime, through: datetime) -> None:
    """What was still waiting when the backup was made had not rung, so it is left to ring."""
    with using_table(table):
        passed = [t for t in timers_through(through) if backed_up_at < t.due_at <= through]
    write_all(table, (Put(timer.changed(quiet_through=through).item()) for timer in passed))

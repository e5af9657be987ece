"""From one metered day to a month's bill."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from math import exp, inf
from typing import NamedTuple

import time_machine

from nexus_site.core.connection import using_table
from nexus_site.core.timers import SHARDS, Timer, timers_through
from nexus_site.features.jobs import heartbeat
from nexus_site.lib.moments import utc_now
from nexus_site.ops.worker.loop import POLL_EVERY
from nexus_site.store import Key, capacity
from nexus_site.store.dynamodb import Patience
from nexus_site.store.observed import ObservedTable
from notes_app.repository import notes
from tests.cost.day import Day
from tests.cost.meter import Meter, Units
from tests.cost.tab import FIRING, Tab
from tests.cost.used_account import used_account

DAYS_A_MONTH, SECONDS_A_DAY, GB = 30, 86_400, 1024**3
_A_TUESDAY = datetime(2027, 3, 9, 7, tzinfo=UTC)


class Measured(NamedTuple):
    meter: Meter
    # For one user, once their account is `months_stored` old.
    table_bytes: float
    index_bytes: float
    reads_a_look: float


class Term(NamedTuple):
    name: str
    # Units a month, and dollars for whatever is not billed in units.
    reads: float = 0
    writes: float = 0
    other: float = 0

    def on_demand(self, inputs):
        units = self.reads * inputs.read_price + self.writes * inputs.write_price
        return units / 1e6 + self.other

    def provisioned(self, inputs):
        read, write = inputs.provisioned_read_price, inputs.provisioned_write_price
        return (self.reads * read + self.writes * write) / 3600 / inputs.utilisation + self.other


def measure(table, inputs, tab_class=Tab, day_class=Day):
    """The second of two days, since the first fills the catalogue and the offline copies."""
    meter = Meter(inputs.web_processes)
    with time_machine.travel(_A_TUESDAY, tick=False) as clock, meter.watching(table):
        viewer = used_account(inputs)
        opened = [f"/notes/{note.id}/" for note in notes.every(viewer)]
        day = day_class(tab_class(viewer, meter, clock, opened), viewer, inputs)
        day.live()
        meter.reset()
        before, began = {Key.of(item) for item in table.scan()}, utc_now()
        day.live()
        new = (item for item in table.scan() if Key.of(item) not in before)
        # A timer lasts only until it is due.
        added = [item for item in new if item["entityType"] != "TIMER"]
        sizes = stored_after(added, began, inputs.months_stored * DAYS_A_MONTH)
        return Measured(meter, *sizes, reads_a_look(table, viewer))


def terms(measured, inputs, users):
    by_term = defaultdict(Units)
    for (term, _), units in measured.meter.units.items():
        by_term[term].reads += units.reads
        by_term[term].writes += units.writes
    days = users * DAYS_A_MONTH
    metered = [Term(name, each.reads * days, each.writes * days) for name, each in by_term.items()]
    seconds = inputs.workers * SECONDS_A_DAY * DAYS_A_MONTH
    stream_calls = seconds / Patience().stream_poll * inputs.stream_shards
    table_gb, index_gb = (size * users / GB for size in measured[1:3])
    return [
        *sorted(metered, key=lambda term: -term.on_demand(inputs)),
        Term(
            "Worker's polling and heartbeat",
            seconds * _looks_a_second(measured.meter, users) * measured.reads_a_look
            + seconds / heartbeat.EVERY.total_seconds(),
            seconds / heartbeat.EVERY.total_seconds(),
        ),
        Term("Stream", other=stream_calls / 1e6 * inputs.stream_price),
        Term("Storage of the table", other=table_gb * inputs.storage_price),
        Term("Storage of the indexes", other=index_gb * inputs.storage_price),
        Term("Point-in-time recovery", other=table_gb * inputs.recovery_price),
    ]


def _looks_a_second(meter, users):
    """At most. Timers come up in whole seconds, and the stream reports writes once a poll."""

    def share_with_any(count_a_day, seconds):
        return 1 - exp(-users * count_a_day * seconds / SECONDS_A_DAY)

    fired = sum(units.requests for (term, _), units in meter.units.items() if term == FIRING)
    poll = Patience().stream_poll
    # The worker looks when a timer is due, and again when it has dealt with it.
    for_timers = 2 * share_with_any(fired, 1)
    return for_timers + share_with_any(meter.timer_writes, poll) / poll + 1 / POLL_EVERY.seconds


def stored_after(added, began, days):
    """What a day added, times the days that each item lasts."""
    table_bytes = index_bytes = 0
    for item in added:
        lasts = min((item.get("ttl", inf) - began.timestamp()) / SECONDS_A_DAY, days)
        in_table, in_indexes = capacity.stored_bytes(item)
        table_bytes, index_bytes = table_bytes + in_table * lasts, index_bytes + in_indexes * lasts
    return table_bytes, index_bytes


def reads_a_look(table, viewer):
    """With more timers waiting in every shard than a page holds, as on any busy site."""
    for shard in range(SHARDS):
        for minutes in range(1, 101):
            due = utc_now().replace(microsecond=0) + timedelta(minutes=minutes)
            ids = {"partition_id": viewer.partition.id, "subject_id": viewer.user_id}
            timer = Timer(due_at=due, subject_type="REMINDER", **ids)
            table.put(timer.item() | {"PK": f"DUE#{shard}"})
    calls = []
    with using_table(ObservedTable(table, calls.append, is_exact=True)):
        list(timers_through(utc_now()))
    return sum(call.units for call in calls)

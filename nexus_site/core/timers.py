"""Notes to the worker that something may be due. A timer is a hint: the entity decides."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Self

from pydantic import Field

from nexus_site.core.connection import table
from nexus_site.core.entity import Entity, Value, attributes_of
from nexus_site.core.viewer import Viewer
from nexus_site.lib.fields import Instant
from nexus_site.lib.moments import format_moment
from nexus_site.store import Expected, Item, Key, Query

PARTITION_PREFIX = "DUE#"
SHARDS = 4
# The worker looks several times a second on a busy site, and seldom needs more than the first few.
_TIMERS_A_READ_UNIT = 10

# Slow work has threads of its own by sort, so that waiting in one holds up nothing in another.
LaneName = Literal[
    "jobs",
    "previews",
    "reading",
    "bulk-reading",
    "feeds",
    "archives",
    "archive-threads",
    "delivery",
    "model",
    "model-papers",
]


class Timer(Value):
    due_at: Instant
    partition_id: str = Field(alias="userId")
    subject_type: str
    subject_id: str
    # Set for a job that does not run among the others.
    lane: LaneName | None = None
    # Who holds the timer, and the instant before which nobody else may take it.
    lease_id: str | None = None
    held_until: Instant | None = None
    failures: int = 0
    # Set by a restore: what was due by then has rung on the site that was backed up.
    quiet_through: Instant | None = None

    @classmethod
    def about(cls, partition_id: str, subject: Entity, due_at: datetime) -> Self:
        return cls(
            due_at=due_at,
            partition_id=partition_id,
            subject_type=subject.TYPE,
            subject_id=subject.id,
        )

    @staticmethod
    def shard_of(partition_id: str) -> str:
        return f"{PARTITION_PREFIX}{zlib.crc32(partition_id.encode()) % SHARDS}"

    @property
    def key(self) -> Key:
        position = f"{format_moment(self.due_at)}#{self.partition_id}#{self.subject_id}"
        return Key(self.shard_of(self.partition_id), position)

    @property
    def ready_at(self) -> datetime:
        return max(self.due_at, self.held_until or self.due_at)

    @property
    def unchanged(self) -> Expected:
        """The condition that nobody has taken, finished or rewritten this timer."""
        return {"subjectId": self.subject_id, "leaseId": self.lease_id}

    def item(self) -> Item:
        return self.key.attributes() | {"entityType": "TIMER"} | attributes_of(self)


def timers_in(shard: int) -> Iterator[Timer]:
    """Earliest first."""
    partition = f"{PARTITION_PREFIX}{shard}"
    first = table().query(Query(partition, limit=_TIMERS_A_READ_UNIT))
    yield from map(Timer.model_validate, first.items)
    if first.next:
        rest = table().query_all(Query(partition, limit=50, after=first.next))
        yield from map(Timer.model_validate, rest)


def timers_through(instant: datetime) -> Iterator[Timer]:
    """Those that are due by then, and each shard's next one."""
    for shard in range(SHARDS):
        for timer in timers_in(shard):
            yield timer
            if timer.due_at > instant:
                break


TimerHandler = Callable[[Viewer, Timer], datetime | None]


@dataclass(frozen=True)
class Registration:
    handler: TimerHandler
    lane: LaneName


_registrations: dict[str, Registration] = {}


def timer_handler(
    subject_type: str, lane: LaneName = "delivery"
) -> Callable[[TimerHandler], TimerHandler]:
    """Registers what acts on the timers of `subject_type`. It returns when to be called again.

    It may take long: the lease is renewed meanwhile. If it raises, or its worker dies, it is
    called again for the same timer.
    """

    def register(handler: TimerHandler) -> TimerHandler:
        _registrations[subject_type] = Registration(handler, lane)
        return handler

    return register


def registration_for(subject_type: str) -> Registration | None:
    return _registrations.get(subject_type)

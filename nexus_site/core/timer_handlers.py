"""Timers that are about something other than an entity, and the worker's lanes."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from nexus_site.core.jobs import Job
from nexus_site.core.timers import LaneName, Timer
from nexus_site.core.viewer import Viewer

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


def lane_of(timer: Timer) -> LaneName | None:
    """None for the timer of an entity, which its kind acts on."""
    if timer.subject_type == Job.TYPE:
        return timer.lane or "jobs"
    registration = registration_for(timer.subject_type)
    return registration.lane if registration else None

"""Making, changing and deleting calendars."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from calendar_app.event import Event
from calendar_app.feed_state import state_key
from calendar_app.publication import revoke
from calendar_app.repositories import calendars, events
from calendar_app.user_calendar import Calendar
from nexus_site.core.jobs import Job, job_handler, save_job, start_job
from nexus_site.core.trash_entry import coming_entry_id, discard, is_deleted_anew
from nexus_site.core.use_case import in_chunks, use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.collections import ResourceFormat, registered_formats
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import least_used_color
from nexus_site.reads import catalogue
from nexus_site.store import Delete

MAX_CALENDARS = 500
_DELETE_JOB = "delete-calendar"
_EVENTS_A_STEP = 40


@use_case
def create_calendar(work: Work, /, **fields: Any) -> Calendar:
    used = [calendar.color for calendar in calendars.every(work)]
    if len(used) >= MAX_CALENDARS:
        raise InvalidInput(f"You can have {MAX_CALENDARS} calendars at most.")
    defaults = {"color": least_used_color(used), "alarms_muted": "feed_url" in fields}
    return work.save(Calendar.checked(**{"blocks_time": True} | defaults | fields))


@use_case
def default_calendar(work: Work) -> Calendar:
    """Where new events go. It is made if there is none."""
    return default_among(work, calendars.every(work)) or create_calendar(work, name="Personal")


def default_among(viewer: Viewer, oldest_first: Iterable[Calendar]) -> Calendar | None:
    """The one that the user chose, or else the oldest writable one, preferring those on show."""
    chosen = viewer.preferences.default_calendar_id
    writable = (calendar for calendar in oldest_first if calendar.takes_events)
    return min(writable, key=lambda each: (each.id != chosen, not each.is_visible), default=None)


def calendars_to_show(viewer: Viewer) -> list[Calendar]:
    """Oldest first, and always with one that can be written to."""
    existing = calendars.short_list(viewer)
    if not any(calendar.takes_events for calendar in existing):
        return [*existing, default_calendar(viewer)]
    return existing


@use_case
def edit_calendar(work: Work, /, calendar_id: str, version: int | None, **changes: Any) -> Calendar:
    return work.save(calendars.get(work, calendar_id, version).changed(**changes))


@use_case
def delete_calendar(work: Work, calendar_id: str, version: int | None = None) -> Job:
    """The calendar and its events vanish at once. A job then removes the events from the table."""
    revoke(work, calendar_id)
    revoke(work, calendar_id, is_busy_only=True)
    work.write(Delete(state_key(work, calendar_id)))
    calendar = calendars.get(work, calendar_id, version)
    discard(work, calendar, calendar.name)
    entry_id = coming_entry_id(work, calendar_id)
    return start_job(work, _DELETE_JOB, calendar_id=calendar_id, entry_id=entry_id)


@job_handler(_DELETE_JOB)
def remove_events(viewer: Viewer, job: Job) -> Iterator[Job]:
    """Needs no checkpoint: what is left to do is whatever the calendar still holds."""
    calendar_id = job.params["calendar_id"]
    for format_ in registered_formats():
        in_chunks(viewer, format_.left_in(viewer, calendar_id), partial(_rehome, format_, job))
    waiting = catalogue.ids(viewer, Event, {"calendar": calendar_id})
    job = job.changed(total=job.done + len(waiting))
    while waiting:
        stepped = _remove_some(viewer, job, waiting[:_EVENTS_A_STEP])
        if stepped is None:
            return
        del waiting[: stepped.done - job.done]
        job = stepped
        yield job


def _rehome(format_: ResourceFormat, job: Job, work: Work, entity_id: str) -> None:
    """The tasks that a client stored in the calendar stay, and go on syncing."""
    if not _is_undone(work, job):
        format_.rehome(work, job.params["calendar_id"], entity_id)


def _is_undone(viewer: Viewer, job: Job) -> bool:
    calendar_id = job.params["calendar_id"]
    return bool(calendars.find(viewer, calendar_id)) or is_deleted_anew(viewer, job, calendar_id)


@use_case
def _remove_some(work: Work, job: Job, event_ids: list[str]) -> Job | None:
    """None if the deletion has been undone meanwhile."""
    calendar_id = job.params["calendar_id"]
    if _is_undone(work, job):
        return None
    found, done = events.find_many(work, event_ids), 0
    for event in map(found.get, event_ids):
        if not work.has_room:
            break
        if event and event.calendar_id == calendar_id:
            work.delete(event)
        done += 1
    return save_job(work, job.changed(done=job.done + done))

"""The job that refreshes one subscription."""

from collections.abc import Iterator
from typing import Any

from calendar_app.repositories import calendars
from calendar_app.subscriptions.feed import Download, download_feed, host_of, whole_calendar
from calendar_app.subscriptions.mirroring import PROBLEMS_SHOWN, mirror
from calendar_app.subscriptions.state import state_of
from calendar_app.user_calendar import Calendar
from nexus_site.accounts import users
from nexus_site.core.jobs import Job, job_handler
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, NotFound, Refusal
from nexus_site.lib.fields import MAX_TITLE_LENGTH, plain_text
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.ical.reading import CalendarFile
from nexus_site.store import Put, Unavailable

REFRESH_JOB = "refresh-subscription"


@job_handler(REFRESH_JOB, lane="feeds")
def refresh(viewer: Viewer, job: Job) -> Iterator[Job]:
    """A job that is resumed starts over, with a new fetch."""
    try:
        yield from _refresh(viewer, job.changed(done=0, problems=(), problem_count=0))
    except Unavailable:
        raise
    except Exception as error:
        is_refusal = isinstance(error, Refusal)
        reason = str(error) if is_refusal else "Nexus met an error of its own."
        _record(viewer, job, refreshing_since=None, error=reason)
        raise


def _refresh(viewer: Viewer, job: Job) -> Iterator[Job]:
    calendar = _calendar_of(viewer, job)
    if not users.get(viewer.partition.owner_id).is_active:
        _record(viewer, job, refreshing_since=None)
        return
    if calendar.lacks_address:
        raise InvalidInput("Its address needs entering again, in the calendar’s options.")
    state = state_of(viewer, calendar.id)
    feed = download_feed(calendar.feed_url, state.etag, state.last_modified)
    viewer.refresh()
    if feed and feed.digest == state.digest:
        _record(viewer, job, etag=feed.etag, last_modified=feed.last_modified)
    elif feed:
        yield from _apply(viewer, job, feed)
    _record(viewer, job, refreshing_since=None, refreshed_at=viewer.now, error="")


def _apply(viewer: Viewer, job: Job, feed: Download) -> Iterator[Job]:
    file = whole_calendar(feed)
    # Half way through, the calendar matches no version of the feed.
    _record(viewer, job, etag="", last_modified="", digest="")
    _take_name(viewer, job, file)
    for progress in mirror(viewer, job, job.params["calendar_id"], file):
        job = progress
        yield job
        _calendar_of(viewer, job)
    problems = {"problems": job.problems[:PROBLEMS_SHOWN], "problem_count": job.problem_count}
    validators = {"etag": feed.etag, "last_modified": feed.last_modified, "digest": feed.digest}
    _record(viewer, job, **validators, **problems)


@use_case
def _take_name(work: Work, job: Job, file: CalendarFile) -> None:
    """A subscription that was given no name goes by its host until the feed has been read."""
    calendar = _calendar_of(work, job)
    name = clipped(plain_text(file.calendars[0].name), MAX_TITLE_LENGTH).strip()
    is_first = state_of(work, calendar.id).refreshed_at is None
    if name and is_first and calendar.name == host_of(calendar.feed_url):
        work.save(calendar.changed(name=name))


@use_case
def _record(work: Work, /, job: Job, **changes: Any) -> None:
    calendar_id = job.params["calendar_id"]
    state = state_of(work, calendar_id)
    if state.job_id == job.id:
        work.write(Put(state.changed(**changes).item(work, calendar_id), {"jobId": job.id}))


def _calendar_of(viewer: Viewer, job: Job) -> Calendar:
    """Unsubscribing ends the job for good: after an undo, another may be running."""
    calendar_id = job.params["calendar_id"]
    if state_of(viewer, calendar_id).job_id != job.id:
        raise NotFound("The subscription has ended.")
    return calendars.get(viewer, calendar_id)

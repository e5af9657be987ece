"""When a list asks its archive for mail. Each request is one timer, in a lane of its own."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta

from mail_app.archives import public_inbox
from mail_app.archives.addresses import archive_address, message_address, search_in
from mail_app.archives.fetching import POLL_EVERY, ArchiveFetch
from mail_app.archives.public_inbox import ArchiveRefused
from mail_app.archives.state import ArchiveState, source_of
from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.store.adding import add_messages, writable_list
from mail_app.store.reading import find_posting
from nexus_site.accounts import users
from nexus_site.core.connection import table
from nexus_site.core.edit import CommitHook, Edit
from nexus_site.core.jobs import Job, job_handler, save_job, start_job
from nexus_site.core.repository import E
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, RateLimited, Refusal
from nexus_site.lib.moments import utc_now
from nexus_site.lib.outbound import AddressRefused, Client, OutboundError
from nexus_site.store import Put, Write

TIMER_TYPE = "MAIL_ARCHIVE"
THREAD_JOB = "fetch-mail-thread"
PAUSE, _FIRST_POLL = timedelta(seconds=2), timedelta(seconds=30)
_FIRST_BACK_OFF, _LONGEST_BACK_OFF = timedelta(seconds=15), timedelta(hours=6)
_CHECK_SECONDS = 5


class ArchiveHook(CommitHook):
    """Following starts however a list gets its archive: a form, the API, a move or an undo."""

    def checked(self, work: Work, entity: E) -> E:
        if not isinstance(entity, MailingList) or entity.archive_url is None:
            return entity
        url = archive_address(entity.archive_url) if entity.archive_url.strip() else None
        stored = mailing_lists.find(work, entity.id) if entity.version else None
        if url and work.actor.channel != "worker" and not (stored and stored.archive_url == url):
            _refuse_if_private(url, "archive_url")
        query = (url and search_in(entity.archive_url)) or entity.archive_query
        return entity.changed(archive_url=url, archive_query=query)

    def writes(self, edit: Edit) -> list[Write]:
        before, after = edit.before, edit.after
        if not (isinstance(after, MailingList) and after.archive_url):
            return []
        if isinstance(before, MailingList) and source_of(before) == source_of(after):
            return []
        return [Put(_timer(edit.viewer, after, edit.viewer.now).item())]


def fetch_now(viewer: Viewer, mailing_list_id: str) -> ArchiveState:
    mailing_list = writable_list(viewer, mailing_list_id)
    if not mailing_list.archive_url:
        raise InvalidInput("This list follows no archive.")

    def hurried(stored: ArchiveState) -> ArchiveState:
        state = stored.for_source_of(mailing_list)
        if state.not_before and (wait := (state.not_before - viewer.now).total_seconds()) > 0:
            message = f"The archive has asked Nexus to wait {-int(-wait // 60)} min more."
            raise RateLimited(message, int(wait) + 1)
        return state.changed(is_fetching=True, next_at=None, polls=0)

    state = ArchiveState.update(ArchiveState.key(mailing_list), hurried)
    timer = _timer(viewer.home_of(mailing_list), mailing_list, viewer.now)
    if not table().get(timer.key):
        table().put(timer.item())
    return state


@timer_handler(TIMER_TYPE, lane="archives")
def _follow(viewer: Viewer, timer: Timer) -> datetime | None:
    """A spare timer is set again for the time that the state names, and so merges with that one."""
    mailing_list = mailing_lists.find(viewer.within(timer.partition_id), timer.subject_id)
    if not (mailing_list and mailing_list.archive_url):
        return None
    if not (viewer.is_steward or users.get(viewer.user_id).is_active):
        return viewer.now + _LONGEST_BACK_OFF
    state = ArchiveState.of(mailing_list)
    if state.next_at and timer.due_at < state.next_at <= viewer.now + timedelta(days=2):
        return state.next_at
    key, is_asked_for = ArchiveState.key(mailing_list), state.next_at is None
    begun = ArchiveState.update(
        key, lambda it: it.for_source_of(mailing_list).changed(is_fetching=True, next_at=viewer.now)
    )
    try:
        after = ArchiveFetch(viewer, mailing_list, begun).step(is_asked_for=is_asked_for)
        after = _scheduled(after, timedelta())
    except Refusal as refusal:
        wait = refusal.wait if isinstance(refusal, ArchiveRefused) else timedelta()
        after = _scheduled(begun.changed(problem=refusal.message), wait)

    def ended(stored: ArchiveState) -> ArchiveState:
        # "Fetch now" during the request asks for what has come since that began.
        if stored.next_at is None and not after.not_before:
            return after.changed(version=stored.version, is_fetching=True, next_at=None)
        return after.changed(version=stored.version) if stored.source == after.source else stored

    return ArchiveState.update(key, ended).next_at or utc_now()


def _scheduled(state: ArchiveState, wait: timedelta) -> ArchiveState:
    now, failures = utc_now(), state.failures + 1 if state.problem else 0
    # Someone who has just asked is probably waiting for mail, so the first few pauses are short.
    pause = PAUSE if state.has_more else min(_FIRST_POLL * 2 ** min(state.polls, 20), POLL_EVERY)
    state = state if state.has_more or failures else state.changed(polls=state.polls + 1)
    if failures:
        pause = max(wait, min(_FIRST_BACK_OFF * 2 ** min(failures - 1, 20), _LONGEST_BACK_OFF))
    not_before = now + wait if wait > timedelta() else None
    return state.changed(
        is_fetching=False, failures=failures, next_at=now + pause, not_before=not_before
    )


def _timer(here: Viewer, mailing_list: MailingList, due_at: datetime) -> Timer:
    return Timer.about(here.partition.id, mailing_list, due_at).changed(subject_type=TIMER_TYPE)


def fetch_thread(viewer: Viewer, mailing_list_id: str, url: str) -> Job:
    """`url` is that of any of its messages, in any public-inbox archive."""
    writable_list(viewer, mailing_list_id)
    _refuse_if_private(message_address(url).url, "url")
    return start_job(viewer, THREAD_JOB, mailing_list_id=mailing_list_id, url=url)


@job_handler(THREAD_JOB, lane="archive-threads")
def _fetch_thread(viewer: Viewer, job: Job) -> Iterator[Job]:
    mailing_list = writable_list(viewer, job.params["mailing_list_id"])
    address = message_address(job.params["url"])
    with closing(public_inbox.thread(address)) as messages:
        added = add_messages(viewer, mailing_list, messages, is_historic=True)
    found = find_posting(mailing_list, address.message_id)
    if found is None:
        raise Refusal("The archive’s answer did not hold that message.")
    job = job.changed(created=added.added, unchanged=added.known, checkpoint={"key": found[1].key})
    yield save_job(viewer, job.with_problems(*added.problems))


def _refuse_if_private(url: str, field: str) -> None:
    try:
        Client(_CHECK_SECONDS).check(url)
    except AddressRefused as refusal:
        raise InvalidInput(refusal.message, field) from None
    except OutboundError:
        # A name that cannot be found just now is reported by the fetch, which tries again.
        return

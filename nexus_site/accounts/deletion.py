"""Deletes a user with all their data: at once for every purpose, then item by item as a job."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from django.core.files.storage import default_storage
from django.dispatch import Signal

from nexus_site.accounts import admin_log, users
from nexus_site.accounts.admin_log import AdminAction
from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.accounts.user import User, UserStatus
from nexus_site.core.connection import table
from nexus_site.core.jobs import Job, job_handler, start_job
from nexus_site.core.keys import revision_key, user_key, user_partition
from nexus_site.core.timers import Timer
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads import catalogue
from nexus_site.store import MAX_TRANSACTION_ITEMS, Check, Delete, Key, Query

_JOB_NAME = "delete-user"

# Sent with the admin's `viewer` and the `user` before their items go, and again if that is resumed.
erasing_user = Signal()
# Sent with the `keys` of a user's or a space's items that are about to go, if the `checks` hold.
# With `is_hurried`, a receiver leaves long work to the worker by raising `Unavailable`.
erasing_items = Signal()


@rerun_on_clash
@use_case
def delete_user(work: Work, /, user_id: str) -> None:
    """The job is the admin's. Deleting again takes over from one that failed or lost its admin."""
    if user_id == work.user_id:
        raise InvalidInput("You cannot delete yourself. Ask another admin.")
    user = users.get(user_id)
    if not user.is_being_deleted:
        _, writes = users.staged(user, user.signed_out().changed(status=UserStatus.DELETING))
        logged = admin_log.record(users.get(work.user_id).name, AdminAction.DELETED, user.name)
        # Every commit is conditional on the revision, so without it nothing more can be written.
        for write in (*writes, Delete(revision_key(user.id)), logged):
            work.write(write)
    start_job(work, _JOB_NAME, userId=user.id)


@job_handler(_JOB_NAME)
def _erase(viewer: Viewer, job: Job) -> Iterator[Job]:
    """It needs no checkpoint: whatever is still there is what is left to do."""
    user = users.find(job.params["userId"])
    if user is None:
        return
    erasing_user.send(User, viewer=viewer, user=user)
    while rerun_on_clash(erase_items)(user_partition(user.id), user_key(user.id)):
        yield job
    erase_traces(user.id)
    users.remove(user.id)


def erase_items(partition_key: str, spared: Key, *checks: Check, is_hurried: bool = False) -> bool:
    """A page is at most 1 MB, so it always fits a transaction. Returns whether there was any."""
    query = Query(partition_key, limit=MAX_TRANSACTION_ITEMS - len(checks))
    for page in _pages(query):
        if keys := [key for key in page if key != spared]:
            erasing_items.send(Key, keys=keys, checks=checks, is_hurried=is_hurried)
            table().transact([*map(Delete, keys), *checks])
            return True
    return False


def erase_traces(partition_id: str, spared_timers: str = "") -> None:
    """What a partition has outside its items: timers, stored files, catalogues and mirrors."""
    for timer in table().query_all(Query(Timer.shard_of(partition_id))):
        if timer["userId"] == partition_id and timer["subjectType"] != spared_timers:
            table().delete(Key.of(timer))
    _erase_folder(partition_id)
    catalogue.forget_user(partition_id)


def _pages(query: Query) -> Iterator[list[Key]]:
    """Expired items can fill a page and leave it empty, so the first is not always enough."""
    while True:
        page = table().query(query)
        yield [Key.of(item) for item in page.items]
        if page.next is None:
            return
        query = replace(query, after=page.next)


def _erase_folder(path: str) -> None:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(path)
        for name in folders:
            _erase_folder(f"{path}/{name}")
        for name in files:
            default_storage.delete(f"{path}/{name}")
        default_storage.delete(path)

"""Runs a use case and commits its work, together with an entry in the change log."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import wraps
from secrets import token_hex
from typing import Concatenate, ParamSpec, TypeVar

from django.dispatch import Signal
from tenacity import stop_after_delay

from nexus_site.core import intents
from nexus_site.core.connection import table
from nexus_site.core.edit import commit_hooks
from nexus_site.core.entity import new_id
from nexus_site.core.log import Change, appended, change_at
from nexus_site.core.request_keys import as_logged, receipt, unspent
from nexus_site.core.reservations import release, reserve, wait_for_turn
from nexus_site.core.revision import Revision
from nexus_site.core.timers import Timer
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, Refusal, TooLarge
from nexus_site.store import (
    MAX_TRANSACTION_ITEMS,
    Check,
    ConditionFailed,
    Contended,
    OutcomeUnknown,
    Put,
    TooBig,
    Write,
)
from nexus_site.store.retries import rerunning

P = ParamSpec("P")
R = TypeVar("R")
T = TypeVar("T")

RERUN_FOR_SECONDS = 10
_TRIES_TO_RESERVE = 5
# The request that made an intent has normally applied it long before this.
_WORKER_WAITS = timedelta(seconds=10)

# Sent with the `work` and the new `head`, once a change is in the log.
committed = Signal()


def use_case(action: Callable[Concatenate[Work, P], R]) -> Callable[Concatenate[Viewer, P], R]:
    """Call the result with a `Viewer` to commit, or with a `Work` to join that one.

    It commits whole or not at all, however much it writes. When another commit gets in first, the
    action runs again on what is stored by then, so it must have no effect other than on its work.
    """

    @wraps(action)
    def run(viewer: Viewer, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if isinstance(viewer, Work):
            return action(viewer, *args, **kwargs)
        turn = token_hex(8)
        try:
            return _run_until_committed(viewer, lambda work: action(work, *args, **kwargs), turn)
        finally:
            release(viewer, turn)

    return run


def in_chunks(viewer: Viewer, subjects: Iterable[T], step: Callable[[Work, T], object]) -> None:
    """For steps that stand alone, such as tidying up. An action of the user's is one use case."""

    @use_case
    def commit_some(work: Work, waiting: list[T]) -> int:
        for done, subject in enumerate(waiting):
            if done and not work.has_room:
                return done
            step(work, subject)
        return len(waiting)

    waiting = list(subjects)
    while waiting:
        del waiting[: commit_some(viewer, waiting)]


def _run_until_committed(viewer: Viewer, action: Callable[[Work], R], turn: str) -> R:
    wait_for_turn(viewer, turn)
    stop = stop_after_delay(RERUN_FOR_SECONDS)
    work: Work | None = None
    for attempt in rerunning(lambda error: isinstance(error, Contended), stop):
        if work is not None:
            clashes = attempt.retry_state.attempt_number - 1
            _queue_up(viewer, turn, reserves=clashes > 1 or not work.has_room)
        if viewer.request_key:
            viewer.request_key = unspent(viewer, viewer.request_key)
        work = Work.of(viewer)
        result = action(work)
        for hook in commit_hooks:
            hook.before_commit(work)
        with attempt:
            _commit(viewer, work, result)
    return result


def _queue_up(viewer: Viewer, turn: str, *, reserves: bool) -> None:
    for _ in range(_TRIES_TO_RESERVE):
        viewer.refresh()
        wait_for_turn(viewer, turn)
        if not reserves or reserve(viewer, turn):
            return


def _commit(viewer: Viewer, work: Work, result: object) -> None:
    writes = work.writes
    if not writes:
        return
    request = as_logged(work.request_key, result)
    if work.request_key and not request:
        writes.append(receipt(work, work.request_key, result))
    unchanged = work.revision.unchanged
    if not (work.edits or request) and len(writes) < MAX_TRANSACTION_ITEMS:
        if work.next_head == work.revision:
            _transact(work, [*writes, Check(work.partition.head_key, unchanged)], None)
        else:
            _transact(
                work, [*writes, Put(work.next_head.item(work.partition.key), unchanged)], None
            )
            viewer.partition = work.partition.at(work.next_head)
    else:
        revision, change = _logged(work, request)
        revision, pages = appended(revision, change, work.partition.key)
        spilled = list(map(Put, pages))
        head = Put(revision.item(work.partition.key), unchanged)
        if intents.fits_one_transaction([*writes, *spilled, head]):
            _transact(work, [*writes, *spilled, head], change)
        else:
            _commit_by_intent(work, writes, change, spilled, head)
        viewer.partition = work.partition.at(revision)
        committed.send(Work, work=work, head=revision)
        if work.edits:
            viewer.undo_id = change.undo_id
    viewer.request_key = None


def _commit_by_intent(
    work: Work, writes: list[Write], change: Change, spilled: list[Put], head: Put
) -> None:
    key, intent_id = work.partition.key, change.commit_id
    timer = Timer(
        due_at=work.now + _WORKER_WAITS,
        partition_id=work.partition.id,
        subject_type=intents.TYPE,
        subject_id=intent_id,
    )
    pending = Put(head.item | {intents.PENDING: intent_id}, head.expect)
    try:
        with _refusing(work):
            is_staged = intents.stage(table(), key, intent_id, writes, timer.item())
        _transact(work, [is_staged, *spilled, pending], change)
    except (Contended, Refusal):
        intents.discard(table(), key, intent_id, timer.key)
        raise
    intents.settled(table(), key, pending.item)


def _logged(work: Work, request: tuple[str, str | None] | None) -> tuple[Revision, Change]:
    counted: Counter[str] = Counter()
    for edit in work.edits:
        counted.update(edit.counted())
    groups = {group for edit in work.edits for group in edit.groups()}
    commit_id = new_id()
    revision = work.next_head.following(work.now, commit_id, counted, groups)
    return revision, Change(
        revision=revision.number,
        at=work.now,
        channel=work.actor.channel,
        author=None if work.is_owner else work.actor.id,
        commit_id=commit_id,
        undo_id=work.coming_undo_id,
        items=tuple(edit.logged() for edit in work.edits if edit.kind.model.IS_LOGGED),
        undoes=work.undoes,
        request=request,
    )


def _transact(work: Work, writes: list[Write], change: Change | None) -> None:
    with _refusing(work):
        try:
            table().transact(writes)
        except OutcomeUnknown:
            # Not finding the commit proves nothing, as it may still be on its way. So no rerun.
            if not _was_applied(work, change):
                raise
        except ConditionFailed as failure:
            if work.partition.head_key not in failure.keys:
                raise
            if not _was_applied(work, change):
                raise Contended from failure


@contextmanager
def _refusing(work: Work) -> Iterator[None]:
    """Puts the store's objections into the user's words."""
    try:
        yield
    except TooBig:
        raise TooLarge("This is too large to store: one item can hold 400 KB in all.") from None
    except ConditionFailed as failure:
        if work.refreshed().revision.number != work.revision.number:
            raise Contended from failure
        if work.request_key:
            unspent(work, work.request_key)
        raise InvalidInput("Another item already has this name or identifier.") from failure


def _was_applied(viewer: Viewer, change: Change | None) -> bool:
    if change is None or (head := table().get(viewer.partition.head_key)) is None:
        return False
    latest = Viewer(viewer.actor, viewer.partition.at(Revision.model_validate(head)))
    logged = change_at(latest, change.revision)
    return logged is not None and logged.commit_id == change.commit_id

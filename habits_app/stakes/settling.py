"""Ends a challenge: with its result once its last check-in is due, or as void if it is hidden."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from typing import Any, cast

from habits_app.check_in import CheckIn
from habits_app.habit import Habit
from habits_app.repository import check_ins, habits
from habits_app.stakes.challenge import (
    Challenge,
    ChallengeStatus,
    find_challenge,
    find_challenges,
    next_version,
)
from habits_app.stakes.paying import pay_if_few, pay_some, timer_for
from habits_app.stakes.wallet import RunningChallenges, running_among
from nexus_site.core.connection import table
from nexus_site.core.edit import CommitHook
from nexus_site.core.keys import user_partition
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community.keys import place_key
from nexus_site.features.community.showable import Visibility
from nexus_site.features.community.showing import shown_many
from nexus_site.lib.errors import NotFound
from nexus_site.store import Key, Put


def counted_days(there: Viewer, challenge: Challenge) -> set[date]:
    """`there` reads the owner's partition."""
    made = check_ins.between(there, challenge.habit_id, challenge.first, challenge.until)
    return {each.date for each in made if _counts(challenge, each)}


def _counts(challenge: Challenge, check_in: CheckIn) -> bool:
    goal = 1 if challenge.target is None else challenge.target
    is_met = check_in.value <= goal if challenge.is_at_most else check_in.value >= goal
    is_in_time = check_in.recorded_at < challenge.deadline_for(check_in.date)
    return is_met and is_in_time and not check_in.is_skipped


@timer_handler(Challenge.TYPE, lane="jobs")
def settle(owner: Viewer, timer: Timer) -> datetime | None:
    challenge = find_challenge(timer.subject_id)
    if challenge and challenge.is_open:
        if owner.now < challenge.settles_at:
            return challenge.settles_at
        _decide(owner, challenge.id)
    # Other jobs get their turn between its steps.
    return None if pay_some(timer.subject_id) else owner.now.replace(microsecond=0)


@use_case
def _decide(work: Work, challenge_id: str) -> None:
    """It commits on the owner's head, so no check-in or deletion comes between."""
    challenge = find_challenge(challenge_id)
    if not (challenge and challenge.is_open):
        return
    found = shown_many(work, Habit.TYPE, [challenge.habit_id]).get(challenge.habit_id)
    if found is None or found.is_hidden:
        ended = challenge.changed(status=ChallengeStatus.VOID)
    else:
        counted = len(counted_days(work.personal, challenge))
        status = ChallengeStatus.WON if counted >= challenge.checkins else ChallengeStatus.LOST
        ended = challenge.changed(status=status, counted=counted)
    work.write_beside_log(next_version(ended)[1])


def void(work: Work, challenge: Challenge) -> Challenge:
    """Nothing brings a challenge back from this."""
    ended, write = next_version(challenge.changed(status=ChallengeStatus.VOID))
    work.write_beside_log(write)
    work.write_beside_log(Put(timer_for(ended, work.now).item()))
    work.on_commit(partial(pay_if_few, ended))
    return ended


@use_case
def void_by_id(work: Work, challenge_id: str) -> None:
    if (challenge := find_challenge(challenge_id)) and challenge.is_open:
        void(work, challenge)


@use_case
def _void_for(work: Work, owner_id: str, pick: Callable[[set[str]], Iterable[str]]) -> None:
    """`pick` chooses among the ids of the owner's habits that have a challenge running."""
    running = running_among([owner_id])
    hidden = set(pick(set(running.values()))) if running else set()
    for challenge in find_challenges(id_ for id_ in running if running[id_] in hidden).values():
        if challenge.is_open:
            void(work, challenge)


class HiddenHabitHook(CommitHook):
    """However a habit is deleted or hidden, as by Undo or an import, the same commit voids."""

    def before_commit(self, work: Work) -> None:
        if not work.whole.revision.count(RunningChallenges.TYPE):
            return
        hidden = {
            edit.subject.id
            for edit in work.edits
            if isinstance(edit.before, Habit)
            and _loses_viewers(work, edit.before, cast(Habit | None, edit.after))
        }
        if hidden:
            _void_for(work, work.whole.partition.owner_id, hidden.intersection)


def _loses_viewers(viewer: Viewer, before: Habit, after: Habit | None) -> bool:
    if after is None:
        return True
    if after.visibility is not Visibility.PRIVATE:
        return False
    has_left_group = before.space_id != after.space_id and before.space_id in viewer.actor.roles
    return has_left_group or before.visibility is not Visibility.PRIVATE


def void_on_leaving(here: Work, user_id: str, **signal: Any) -> None:
    def shown_only_here(habit_ids: set[str]) -> Iterable[str]:
        sort_keys = (it for id_ in habit_ids for it in habits.possible_sort_keys(id_))
        rows = table().batch_get(Key(user_partition(user_id), each) for each in sort_keys)
        for habit in map(habits.decode, rows.values()):
            if (habit.space_id, habit.visibility) == (here.partition.id, Visibility.PRIVATE):
                yield habit.id

    _void_for(here, user_id, shown_only_here)


def void_on_hiding(item_type: str, item_id: str, **signal: Any) -> None:
    place = table().get(place_key(item_id)) if item_type == Habit.TYPE else None
    if place:
        # An account that is being deleted has its challenges voided by that.
        with suppress(NotFound):
            owner = Viewer.load(place["ownerId"], "worker")
            _void_for(owner, owner.user_id, {item_id}.intersection)

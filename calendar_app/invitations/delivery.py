"""Runs errands, each on its recipient's own head. A request does a few, and the worker the rest."""

import logging
from contextlib import suppress

from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.invitations.copies import addresses_in, bring_up_to_date, organised_by
from calendar_app.invitations.errands import (
    CHANNEL,
    TYPE,
    Errand,
    errand_key,
    errands_of,
    note_guests,
)
from calendar_app.invitations.inbox import post_reply
from calendar_app.invitations.meeting import occurrence_in, store_meeting, times_mark, with_events
from calendar_app.invitations.notices import tell_organiser
from calendar_app.kept_lines.guests import GuestAnswer, with_answer_of
from nexus_site.core.connection import table
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import NotFound, Refusal
from nexus_site.lib.recurrence.budget import limited_work
from nexus_site.store import ConditionFailed, Contended, Delete, Put, StoreError

logger = logging.getLogger(__name__)

# A request delivers to all the local guests of a meeting this small, and to none of a larger one.
MOST_GUESTS_AT_ONCE = 12
_GUESTS_A_STEP = 20


def deliver_a_few(work: Work) -> None:
    room = 2 * MOST_GUESTS_AT_ONCE
    for errand in errands_of(work):
        count = len(errand.guest_ids) or 1
        if count > min(room, MOST_GUESTS_AT_ONCE):
            continue
        room -= count
        try:
            if _run(work.committed, errand):
                with suppress(ConditionFailed):
                    _drop_timer(work.committed, errand)
        except StoreError as error:
            # The save has happened, so its answer must not say that it failed.
            logger.warning("An invitation is left for the worker: %s", error)
            return


def _drop_timer(viewer: Viewer, errand: Errand) -> None:
    """Another commit in the same second shares the timer, and has stored the errand anew."""
    is_done = Delete(errand_key(viewer, errand.id), {"stamp": None})
    table().transact([Delete(errand.timer.key, errand.timer.unchanged), is_done])


@timer_handler(TYPE)
def _deliver_the_rest(viewer: Viewer, timer: Timer) -> None:
    while errand := Errand.find(viewer, timer.subject_id.removesuffix(f"-{TYPE}")):
        _run(viewer, errand)


def _run(sender: Viewer, errand: Errand) -> bool:
    """One step. Returns whether that has finished it."""
    if errand.answers:
        return _deliver_answers(sender, errand)
    some, left = errand.guest_ids[:_GUESTS_A_STEP], errand.guest_ids[_GUESTS_A_STEP:]
    key, rest = errand_key(sender, errand.id), errand.changed(guest_ids=left)
    _update_copies(errand, some)
    try:
        progress = Put(rest.item(sender), errand.unchanged)
        table().transact([progress if left else Delete(key, errand.unchanged)])
    except (ConditionFailed, Contended):
        # Another process may have delivered a later change just before these were written.
        _update_copies(errand, some)
        return False
    return not left


def _update_copies(errand: Errand, guest_ids: tuple[str, ...]) -> None:
    for guest_id in guest_ids:
        try:
            guest, is_reminded = Viewer.load(guest_id, CHANNEL), guest_id in errand.reminded_ids
            bring_up_to_date(guest, errand.user_id, errand.id, is_reminded=is_reminded)
        except NotFound:
            continue
        except Refusal as refusal:
            # One guest's full account must not keep the invitation from the others.
            logger.warning("User %s cannot take an invitation: %s", guest_id, type(refusal))


def _deliver_answers(guest: Viewer, errand: Errand) -> bool:
    try:
        _take_answers(Viewer.load(errand.organiser_id, CHANNEL), guest, errand)
    except Refusal:
        # The organiser has gone, or can no longer change the meeting.
        with suppress(ConditionFailed):
            table().delete(errand_key(guest, errand.id), errand.unchanged)
    return True


@use_case
def _take_answers(work: Work, guest: Viewer, errand: Errand) -> None:
    """The errand goes in the same commit, so its answers count once and in order."""
    key = errand_key(guest, errand.id)
    if work.fetch([key]).get(key, {}).get("stamp") != errand.stamp:
        return
    stored = meeting = organised_by(work, errand.source_id)
    addresses = addresses_in(stored, errand.user_id)
    with limited_work():
        for sent in errand.answers if addresses else ():
            event = occurrence_in(meeting, sent.recurrence_id)
            if event and times_mark(event) == sent.times_mark:
                meeting = with_guests_answer(meeting, event, addresses[0], sent.answer)
                post_reply(work, meeting, event, addresses[0], sent.answer)
    if store_meeting(work, stored, meeting):
        tell_organiser(work, stored, meeting, addresses[0])
    work.write_beside_log(Delete(key, errand.unchanged))
    note_guests(work, errand.source_id, [errand.user_id])
    work.on_commit(deliver_a_few)


def with_guests_answer(meeting: Bundle, event: Event, address: str, answer: GuestAnswer) -> Bundle:
    """An answer that an occurrence has from its series already makes no override."""
    lines = with_answer_of(event.ical_lines, address, answer)
    is_same = lines == event.ical_lines
    return meeting if is_same else with_events(meeting, [event.changed(ical_lines=lines)])

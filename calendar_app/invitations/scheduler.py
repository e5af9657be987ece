"""Compares each meeting before and after a commit, and stores in it what must be told to whom."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field

from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.invitations import devices
from calendar_app.invitations.addresses import addresses_of, as_attendee, claimed_addresses_of
from calendar_app.invitations.copies import is_own_copy
from calendar_app.invitations.delivery import deliver_a_few
from calendar_app.invitations.errands import SentAnswer, note_answers, note_guests
from calendar_app.invitations.limits import check_guest_count, spend_invitations
from calendar_app.invitations.meeting import (
    as_meeting,
    guests_of_meeting,
    is_over,
    occurrence_in,
    organiser_id_of,
    store_meeting,
    times_mark,
    with_events,
)
from calendar_app.invitations.messages import (
    ItipMessage,
    exchange_message,
    is_outside,
    messages_to,
    organisers_messages,
)
from calendar_app.invitations.outbox import store_message
from calendar_app.invitations.replying import (
    GivenAnswer,
    OrganisersPart,
    answers_given,
    answers_standing,
    by_message,
    check_guests_change,
    with_organisers_sequence,
)
from calendar_app.invitations.revising import MeetingChange, is_rescheduled
from calendar_app.invitations.updates import Version
from calendar_app.kept_lines.guests import Attendance, Attendee, attendee_at
from calendar_app.repositories import events
from nexus_site.accounts import users
from nexus_site.core.edit import CommitHook, Edit
from nexus_site.core.log import Action, change_at
from nexus_site.core.repository import E
from nexus_site.core.trash_entry import RESTORING_JOB
from nexus_site.core.work import Work
from nexus_site.lib.recurrence.budget import limited_work
from nexus_site.store import Item

# Besides the pages, the API and the assistant. Whatever else writes tells nobody of it.
_SPEAKING_CHANNELS = ("caldav", "booking")
# Nobody is asked before these, so they mail nobody. Local guests' copies still follow.
_BULK_CHANNELS = ("delete-calendar", RESTORING_JOB)
_NOTHING = Bundle("")


class MeetingScheduler(CommitHook):
    derived_fields = frozenset({"asked_sequence"})

    def completed(self, work: Work, entity: E, stored: Item | None) -> E:
        if not (isinstance(entity, Event) and entity.invited_as):
            return entity
        me = attendee_at(entity.ical_lines, entity.invited_as)
        return entity.model_copy(update={"answer": me and me.status})

    def before_commit(self, work: Work) -> None:
        edits: defaultdict[str, list[Edit]] = defaultdict(list)
        for edit in (each for each in work.edits if each.kind.type == Event.TYPE):
            edits[edit.subject.id.partition("_")[0]].append(edit)
        is_device = work.actor.channel == "caldav"
        ids = [id_ for id_, own in edits.items() if any(_concerns(it, is_device) for it in own)]
        if ids:
            with limited_work():
                _Scheduling(work, {id_: _states(work, id_, edits[id_]) for id_ in ids}).run()


def _concerns(edit: Edit, is_device: bool) -> bool:
    """It reads and decodes nothing, since most events have no guests."""
    for item in filter(None, (edit.stored_item, edit.new_item)):
        if "organiserId" in item or "invitedAs" in item:
            return True
        if is_device and any(line.startswith("ORGANIZER") for line in item.get("icalLines", ())):
            return True
    return False


def _states(work: Work, id_: str, edits: Sequence[Edit]) -> tuple[Bundle, Bundle]:
    edited = [it for edit in edits for it in (edit.before, edit.after) if isinstance(it, Event)]
    is_series = any(each.is_master or each.is_override for each in edited)
    now = [*events.find_many(work, [id_]).values()]
    now += events.overrides_of(work, id_) if is_series else ()
    ids = {each.id for each in edited}
    earlier = (edit.before for edit in edits if isinstance(edit.before, Event))
    return as_meeting([*(each for each in now if each.id not in ids), *earlier]), as_meeting(now)


@dataclass
class _Scheduling:
    work: Work
    states: dict[str, tuple[Bundle, Bundle]]
    # How many people this commit newly invites, or mails an update.
    invited: int = 0
    messages: list[tuple[ItipMessage, str]] = field(default_factory=list)
    # Those to whom a phone wants the meeting in hand, or its answer, sent again.
    forced: Set[str] = frozenset()

    def run(self) -> None:
        work, actor = self.work, self.work.actor
        is_bulk = actor.channel in _BULK_CHANNELS or _takes_a_holder_along(work)
        speaks = (actor.writes_in_nexus or actor.channel in _SPEAKING_CHANNELS) and not is_bulk
        for id_, (before, after) in self.states.items():
            if speaks and actor.channel == "caldav":
                self.forced, sent = devices.forced_addresses(after), after
                if (after := devices.without_forcing(sent)) is not sent:
                    store_meeting(work, sent, after)
            if not speaks:
                self._in_silence(id_, before, after, is_bulk=is_bulk)
            elif any(each.source_id for each in (*before.events, *after.events)):
                self._as_local_guest(id_, before, after)
            elif organiser_id_of(before) or organiser_id_of(after) or self._adopts(before, after):
                self._as_organiser(id_, before, after)
            elif not self._is_rearranged(id_, before, after):
                self._as_outside_guest(before, after)
        spend_invitations(work, self.invited)
        for number, (message, sender) in enumerate(self.messages if actor.sends_mail else ()):
            store_message(work, message, sender, f"{number:05}")

    def _in_silence(self, id_: str, before: Bundle, after: Bundle, *, is_bulk: bool) -> None:
        """Local guests still see each other's answers, however those have come."""
        is_organiser = self.work.user_id in map(organiser_id_of, (before, after))
        is_answered = before.events and after.events and _answers(before) != _answers(after)
        if is_organiser and (is_bulk or is_answered):
            self._update_copies(id_, before, after)
        first = after.events[0] if is_bulk and after.events and not before.events else None
        if first and is_own_copy(self.work, first) and not is_over(after, self.work.now):
            # The meeting may have been cancelled meanwhile. An answer brings back its state.
            self._pass_on(id_, first, list(answers_standing(after, first.invited_as))[:1])

    def _adopts(self, before: Bundle, after: Bundle) -> bool:
        is_device = self.work.actor.channel == "caldav"
        return is_device and devices.invites(self.work, before, after, is_forced=bool(self.forced))

    def _as_organiser(self, id_: str, stored: Bundle, after: Bundle) -> None:
        work = self.work
        before = stored if organiser_id_of(stored) else _NOTHING
        if before.events and after.events and not organiser_id_of(after) and work.whole.undoes:
            # The undo of a first invitation leaves guests that a file had named, and cancels.
            self._cancel_first_invitation(id_, before, after)
            return
        owner_id = organiser_id_of(before) or organiser_id_of(after) or work.user_id
        if owner_id != work.user_id and not _can_organise(owner_id, stored, after):
            # Another editor carries on by choosing the guests, and until then nobody is told.
            if all(each.organiser_id != work.user_id for each in after.events):
                return
            before, owner_id = _NOTHING, work.user_id
        is_from_device = work.actor.channel == "caldav"
        is_first_upload = is_from_device and not before.events
        change = MeetingChange(
            before,
            devices.with_proven_address(work, after) if is_first_upload else after,
            self._organiser(owner_id, before, after),
            self._answered(before, stored, after),
            is_mailed=work.actor.sends_mail,
            is_from_device=is_from_device,
            is_agreed=work.actor.channel == "booking",
        )
        settled = change.settled()
        refused = list(_refused_proposals(before, settled))
        if owner_id != work.user_id and (change.is_news or _answers(before) != _answers(settled)):
            raise OrganisersPart(
                f"{change.organiser.label} has invited guests to this event, so only they can"
                " change what the guests see."
            )
        newcomers = guests_of_meeting(settled).keys() - guests_of_meeting(before).keys()
        if newcomers:
            check_guest_count(len(guests_of_meeting(settled)))
        store_meeting(work, after, settled)
        if change.is_news or _answers(before) != _answers(settled):
            self._update_copies(id_, before, settled)
        if change.is_news:
            self._mail(change, settled)
            self.invited += sum(bool(guest.user_id) for guest in _at(settled, newcomers))
        if is_from_device and owner_id == work.user_id:
            self._follow_device(id_, settled, change)
        for event, guest in refused:
            sent = "DECLINECOUNTER", event, settled.master, guest, event.sequence, work.now
            self.messages.append((exchange_message(*sent), change.organiser.address))

    def _follow_device(self, id_: str, meeting: Bundle, change: MeetingChange) -> None:
        if not meeting.events:
            devices.note_withdrawal(self.work, change.before)
        elif self.forced:
            self._ask_again(id_, meeting, change)

    def _ask_again(self, id_: str, meeting: Bundle, change: MeetingChange) -> None:
        """Whoever this change mails anyway is mailed once."""
        work = self.work
        told = {each.address for message, _ in self.messages for each in message.recipients}
        guests = list(_at(meeting, guests_of_meeting(meeting).keys() & self.forced - told))
        for guest in filter(is_outside, guests):
            for message in messages_to([guest], _NOTHING, meeting, change.sequence, work.now):
                self.messages.append((message, change.organiser.address))
                self.invited += 1
        local = (each.user_id for each in guests if each.is_scheduled)
        if ids := [each for each in local if each and each != work.user_id]:
            note_guests(work, id_, ids, reminded_ids=ids)
            work.on_commit(deliver_a_few)
            self.invited += len(ids)

    def _cancel_first_invitation(self, id_: str, before: Bundle, after: Bundle) -> None:
        if organiser_id_of(before) == self.work.user_id:
            organiser = self._organiser(self.work.user_id, before, _NOTHING)
            self._mail(MeetingChange(before, _NOTHING, organiser, before), _NOTHING)
            self._update_copies(id_, before, _NOTHING)

    def _organiser(self, user_id: str, before: Bundle, after: Bundle) -> Attendee:
        """Under the address that the event gives, if that is truly theirs."""
        if before.events and (known := before.events[0].organiser):
            return known.model_copy(update={"user_id": user_id})
        named = after.events[0].organiser if after.events else None
        if user_id != self.work.user_id:
            return Attendee.of_user(user_id, users.get(user_id).name)
        if named and named.email and named.address in addresses_of(self.work):
            return named.model_copy(update={"user_id": user_id})
        return as_attendee(self.work)

    def _answered(self, before: Bundle, stored: Bundle, after: Bundle) -> Bundle:
        if before.events or not after.events:
            return before
        first = after.events[0]
        if first.split_from_id in self.states and not self.work.whole.undoes:
            return self.states[first.split_from_id][0]
        # Only what has been told before has an ORGANIZER and an organiser at this point.
        is_back = first.organiser_id and first.organiser and not stored.events and first.version > 1
        return after if is_back or (self.work.whole.undoes and first.organiser_id) else _NOTHING

    def _mail(self, change: MeetingChange, settled: Bundle) -> None:
        if not self.work.actor.sends_mail:
            return
        for message in organisers_messages(change.before, settled, change.sequence, self.work.now):
            self.messages.append((message, change.organiser.address))
            self.invited += len(message.recipients) if message.method == "REQUEST" else 0

    def _update_copies(self, id_: str, before: Bundle, after: Bundle) -> None:
        guests = (each for it in (after, before) for each in guests_of_meeting(it).values())
        ids = [each.user_id for each in guests if each.is_scheduled and each.user_id]
        if others := [each for each in ids if each != self.work.user_id]:
            note_guests(self.work, id_, others)
            self.work.on_commit(deliver_a_few)

    def _as_local_guest(self, id_: str, before: Bundle, after: Bundle) -> None:
        work, first = self.work, (before.events or after.events)[0]
        check_guests_change(before, after)
        given = self._answers_to_send(before, after, first.invited_as)
        if not is_own_copy(work, first):
            if given and before.events and after.events:
                raise OrganisersPart("Only the member who was invited can answer this.")
            return
        store_meeting(work, after, with_organisers_sequence(before, after))
        # Clearing away a meeting that is over declines nothing.
        if after.events or not is_over(before, work.now):
            self._pass_on(id_, first, given)

    def _pass_on(self, id_: str, copy: Event, given: Iterable[GivenAnswer]) -> None:
        answers = [
            SentAnswer(
                recurrence_id=event.recurrence_id,
                status=answer.status,
                proposal=answer.proposal,
                times_mark=times_mark(event),
            )
            for event, answer, _ in given
        ]
        if answers and copy.organiser_id and copy.source_id:
            note_answers(self.work, id_, copy.organiser_id, copy.source_id, answers)
            self.work.on_commit(deliver_a_few)

    def _answers_to_send(self, before: Bundle, after: Bundle, address: str) -> list[GivenAnswer]:
        actor, organiser = self.work.actor, (before.events or after.events)[0].organiser
        if actor.channel == "caldav" and not actor.sends_mail:
            # The phone has said `Schedule-Reply: F`.
            return []
        given = list(answers_given(before, after, address))
        if not given and organiser and organiser.address in self.forced:
            return list(answers_standing(after, address))
        return given

    def _is_rearranged(self, id_: str, before: Bundle, after: Bundle) -> bool:
        """A series that is split, joined or moved here renames occurrences, and declines none."""
        if self.work.actor.channel == "caldav":
            return False
        if before.master and after.master and is_rescheduled(before.master, after.master):
            return True
        # A part that comes or goes while the one before it stays has been split off or joined.
        for part_id, (old, new) in self.states.items():
            part = None if old.master and new.master else old.master or new.master
            earlier_id = (part and part.split_from_id) or ""
            earlier = self.states.get(earlier_id)
            if earlier and all(it.master for it in earlier) and id_ in (part_id, earlier_id):
                return True
        return False

    def _as_outside_guest(self, before: Bundle, after: Bundle) -> None:
        """For an invitation that came as a file or by a phone. Its guest may change anything."""
        work, first = self.work, (after.events or before.events)[0]
        organiser = first.organiser
        known = next(filter(None, (it.invited_as for it in (*after.events, *before.events))), "")
        if not (organiser and is_outside(organiser) and (known or after.events)):
            return
        own = claimed_addresses_of(work)
        mine = [
            each for each in guests_of_meeting(after if after.events else before) if each in own
        ]
        if not (address := known or next(iter(mine), "")) or address not in own:
            return
        if organiser.address in own:
            return
        if after.events and not known:
            marked = (each.changed(invited_as=address) for each in after.events)
            store_meeting(work, after, with_events(after, marked))
        is_upload = work.actor.channel == "caldav" and not (before.events or self.forced)
        if is_upload and devices.was_written_long_ago(work, after):
            return
        if not is_over(after if after.events else before, work.now) or (
            before.events and after.events
        ):
            master = after.master or before.master
            for given, along in by_message(self._answers_to_send(before, after, address)):
                self._reply(given, along, master, address)

    def _reply(
        self, given: GivenAnswer, along: Sequence[Event], master: Event | None, address: str
    ) -> None:
        (status, proposal), earlier = given.answer, given.earlier
        me = attendee_at(given.event.ical_lines, address)
        if not (me and given.event.organiser):
            return
        me = me.model_copy(update={"status": status, "proposal": proposal})
        is_new_status = status != (earlier.status if earlier else Attendance.NEEDS_ACTION)
        is_new_time = proposal and earlier and proposal != earlier.proposal
        for method in ["COUNTER"] if is_new_time else ["REPLY"] * is_new_status:
            sequence = Version.of(given.event).sequence
            sent = method, given.event, master, me, sequence, self.work.now
            others = ((each, Version.of(each).sequence) for each in along)
            self.messages.append((exchange_message(*sent, others), address))
            self.invited += 1


def _takes_a_holder_along(work: Work) -> bool:
    """Whether the events go or come back only because their calendar or their space does."""
    holders = (each for each in work.edits if each.kind.container and not each.is_move)
    if not any(it.after is None or (it.before is None and it.after.version > 1) for it in holders):
        return False
    # A first event makes its calendar, and so its undo and its redo take that along.
    own, action = work.personal, None
    undo_id = own.undoes
    while undo_id and (action := change_at(own, undo_id)):
        undo_id = action.undoes
    made = (it for it in (action.items if action else ()) if it.action is Action.CREATED)
    return not any(each.type == Event.TYPE and each.version == 1 for each in made)


def _can_organise(user_id: str, *states: Bundle) -> bool:
    space_ids = {each.shared_space_id for meeting in states for each in meeting.events}
    roles = user.roles if (user := users.find(user_id)) else {}
    return any(role.can_edit for space_id, role in roles.items() if space_id in space_ids)


def _at(meeting: Bundle, addresses: Iterable[str]) -> Iterator[Attendee]:
    return map(guests_of_meeting(meeting).__getitem__, addresses)


def _answers(meeting: Bundle) -> set[object]:
    """An occurrence counts only where it differs from its series."""
    usual = (
        {(it.address, it.answer) for it in meeting.master.attendees} if meeting.master else set()
    )
    return {
        (event.recurrence_id, each.address, each.answer)
        for event in meeting.events
        for each in event.attendees
        if not event.is_override or (each.address, each.answer) not in usual
    }


def _refused_proposals(before: Bundle, after: Bundle) -> Iterator[tuple[Event, Attendee]]:
    """Those of outside guests that have gone, while the time and the answer are as they were."""
    for old in before.events:
        for guest in (each for each in old.attendees if each.proposal and is_outside(each)):
            new = occurrence_in(after, old.recurrence_id)
            now = new and attendee_at(new.ical_lines, guest.address)
            is_dropped = now and not now.proposal and now.status == guest.status
            if new and is_dropped and times_mark(new) == times_mark(old):
                yield new, guest

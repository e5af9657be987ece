"""Acts on one invitation as a step of an import, and says what came of it."""

from functools import reduce

from calendar_app.actions.calendars import calendar_for, default_calendar
from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Arrival, Bundle, name_of, read_with_parts
from calendar_app.ical.contents import Invitation
from calendar_app.ical.destinations import calendar_holding
from calendar_app.ical.importing import advanced, id_for, with_parts_kept
from calendar_app.ical.merging import Combine, by_id, is_scheduled_here, merged
from calendar_app.ical.read_event import read_event
from calendar_app.ical.stamps import read_sequence
from calendar_app.ical.storing import BundleMerge, part_with, plan_merges, store_with_overrides
from calendar_app.invitations.answering import record_answer
from calendar_app.invitations.meeting import find_meeting, meeting_id
from calendar_app.invitations.updates import InvitationNotice, added, answered, cancelled, requested
from calendar_app.kept_lines.guests import GuestAnswer, ProposedTime, address_of, attendees_in
from calendar_app.kinds.timeline import event_url
from calendar_app.repositories import events
from nexus_site.core.jobs import Job, Outcome, save_job
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.authors import KEPT, is_made_by_another
from nexus_site.features.imports.places import ImportPlace
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.ical.reading import RawComponent
from nexus_site.lib.moments import format_moment
from nexus_site.web.formats import long_date

_UPDATES = {"REQUEST": requested, "PUBLISH": requested, "ADD": added}
_NOTICES = {"CANCEL": cancelled, "REPLY": answered}
_ANSWERS = {"ACCEPTED": "accepted", "DECLINED": "declined", "TENTATIVE": "may attend"}


def receive(viewer: Viewer, job: Job, invitation: Invitation, chosen: str | None) -> Job:
    try:
        calendar_id = chosen or _calendar_holding(viewer, ImportPlace.of(job), invitation.uid)
        act = _update if invitation.method in _UPDATES else _notify
        return save_job(viewer, act(viewer, job, invitation, calendar_id))
    except InvalidInput as refusal:
        problem = f"{name_of(invitation.entries[0].parse())} was left out. {refusal.message}"
        return save_job(viewer, job.changed(done=job.done + 1).with_problems(problem))


def _calendar_holding(viewer: Viewer, place: ImportPlace, uid: str) -> str | None:
    if (calendar_id := calendar_holding(place.part_of(viewer), uid)) or place.space_id:
        return calendar_id
    for part in viewer.parts_with(Event)[1:]:
        shared_id = calendar_holding(part, uid)
        event = shared_id and events.find(part, events.master_id_for(part, shared_id, uid) or "")
        if event and not is_made_by_another(part, event):
            raise InvalidInput("Its event is in a shared calendar now. Choose that to update it.")
    return None


def _usual_calendar(viewer: Viewer, place: ImportPlace) -> str:
    """The user's default can be a shared one, which they have not chosen for this file."""
    if place.space_id:
        return calendar_for(viewer, place.space_id).id
    return default_calendar(viewer.personal).id


def _update(viewer: Viewer, job: Job, invitation: Invitation, calendar_id: str | None) -> Job:
    calendar_id = calendar_id or _usual_calendar(viewer, ImportPlace.of(job))
    here = part_with(viewer, calendar_id)
    arrival = read_with_parts(here, invitation.uid, invitation.entries, calendar_id)

    def combine(stored: Bundle, incoming: Bundle, master_id: str) -> Bundle:
        _check_sender(stored, invitation)
        return _UPDATES[invitation.method](stored, incoming, master_id)

    merge = _apply(viewer, job, calendar_id, arrival.bundle, combine)
    job = advanced(job, [(with_parts_kept(viewer, arrival, merge), merge)])
    return job.with_outcome(_outcome(merge, _subject(merge))) if arrival.bundle.events else job


def _notify(viewer: Viewer, job: Job, invitation: Invitation, calendar_id: str | None) -> Job:
    if invitation.sender is not None:
        _check_from(invitation)
    if invitation.method in ("REPLY", "COUNTER") and calendar_id:
        id_ = events.master_id_for(part_with(viewer, calendar_id), calendar_id, invitation.uid)
        if id_ and is_scheduled_here(meeting := find_meeting(viewer, id_)):
            return _take_reply(viewer, job, invitation, meeting)
    if not (change := _NOTICES.get(invitation.method)):
        raise InvalidInput(f"Nexus does not act on a {invitation.method} message.")
    notices = [InvitationNotice.read(entry) for entry in invitation.entries]
    what = "cancels" if invitation.method == "CANCEL" else "replies to"
    unknown = InvalidInput(f"It {what} an event that is not in your calendar.")

    def combine(stored: Bundle, _incoming: Bundle, _master_id: str) -> Bundle:
        if not stored.events:
            raise unknown
        if invitation.method == "CANCEL":
            _check_sender(stored, invitation)
        return reduce(change, notices, stored)

    if not calendar_id:
        raise unknown
    merge = _apply(viewer, job, calendar_id, Bundle(invitation.uid), combine)
    answer = _answer_in(notices[0]) if invitation.method == "REPLY" else ""
    outcome = _outcome(merge, notices[0].subject_in(merge.wanted), answer)
    return advanced(job, [(Arrival(merge.wanted, "", []), merge)]).with_outcome(outcome)


def _check_from(reply: Invitation) -> None:
    """An e-mail answers only for whoever sent it."""
    for line in (line for entry in reply.entries for line in entry.every("ATTENDEE")[:1]):
        if (address := address_of(line)) != f"mailto:{reply.sender}":
            sender = clipped(reply.sender or "", 80) or "an unknown sender"
            guest = clipped(address.removeprefix("mailto:"), 80)
            raise InvalidInput(f"The e-mail is from {sender}, who cannot answer for {guest}.")


def _check_sender(stored: Bundle, invitation: Invitation) -> None:
    """Any guest knows the UID, so it gives no right to change the event."""
    if is_scheduled_here(stored):
        raise InvalidInput("Its event is organised on this site, so a file cannot change it.")
    known = stored.events[0].organiser if stored.events else None
    named = {address_of(line) for entry in invitation.entries for line in entry.every("ORGANIZER")}
    if known and named - {known.address}:
        raise InvalidInput(f"It does not come from {known.label}, who organises this event.")


def _take_reply(viewer: Viewer, job: Job, invitation: Invitation, meeting: Bundle) -> Job:
    """For a meeting that is organised here."""
    notices = [InvitationNotice.read(entry) for entry in invitation.entries]
    is_counter = invitation.method == "COUNTER"
    subject = _record_all(
        viewer, meeting, list(zip(notices, invitation.entries, strict=True)), is_counter
    )
    merge = BundleMerge(meeting, meeting, find_meeting(viewer, meeting_id(subject)), merged, False)
    outcome = _outcome(merge, subject, _answer_in(notices[0], is_counter=is_counter))
    return advanced(job, [(Arrival(merge.wanted, "", []), merge)]).with_outcome(outcome)


@use_case
def _record_all(
    work: Work,
    meeting: Bundle,
    entries: list[tuple[InvitationNotice, RawComponent]],
    is_counter: bool,
) -> Event:
    """One message speaks for one guest. Returns what its first part is about."""
    lines = [notice.component.first("ATTENDEE") for notice, _ in entries]
    guests = [each for line in lines if line for each in attendees_in([str(line)])]
    if len(guests) < len(entries) or len({each.address for each in guests}) > 1:
        raise InvalidInput("It does not name one guest who is replying (ATTENDEE).")
    subjects = []
    for (notice, entry), guest in zip(entries, guests, strict=True):
        subject = notice.subject_in(meeting)
        answer = GuestAnswer(guest.status, _proposal_in(entry, subject) if is_counter else None)
        sequence = read_sequence(notice.component)
        slot = subject.recurrence_id
        record_answer(work, meeting_id(subject), guest.address, answer, slot, sequence)
        subjects.append(subject)
    return subjects[0]


def _proposal_in(entry: RawComponent, subject: Event) -> ProposedTime:
    component = entry.parse()
    proposed = read_event(component, entry.calendar.zones, subject.calendar_id, subject.uid).event
    comment = clipped(component.text("COMMENT"), MAX_TITLE_LENGTH)
    return ProposedTime.checked(
        start_utc=proposed.start_utc, end_utc=proposed.end_utc, comment=comment
    )


def _apply(viewer: Viewer, job: Job, calendar_id: str, bundle: Bundle, how: Combine) -> BundleMerge:
    bundles = [(id_for(job, job.done, bundle.uid), bundle)]
    [merge] = plan_merges(viewer, calendar_id, bundles, {bundle.uid}, how)
    if merge.is_refused:
        raise InvalidInput(KEPT)
    if merge.wanted != merge.stored:
        store_with_overrides(viewer, merge)
    return merge


def _subject(merge: BundleMerge) -> Event:
    """The occurrence, if the message is about one alone, and otherwise the event."""
    first = merge.wanted.events[0]
    if merge.incoming.master:
        return first
    named = by_id(merge.incoming.overrides, merge.wanted.master, first.master_id or first.id)
    return next((each for each in merge.wanted.overrides if each.id in named), first)


def _outcome(merge: BundleMerge, subject: Event, answer: str = "") -> Outcome:
    if merge.outcome == "unchanged":
        verb = "Already up to date"
    elif subject.status is EventStatus.CANCELLED and not answer:
        verb = "Cancelled"
    else:
        verb = answer or ("Added" if merge.outcome == "created" else "Updated")
    text = f"{verb}: {clipped(subject.title, 120) or 'Untitled event'}"
    master = merge.wanted.master
    if not (master and subject.recurrence_id):
        return Outcome(text=text, url=event_url(subject.id))
    day = long_date(subject.wall_start, year=True)
    text += f", from {day}" if subject.is_this_and_future else f", on {day}"
    return Outcome(text=text, url=event_url(master.id, format_moment(subject.recurrence_id)))


def _answer_in(notice: InvitationNotice, *, is_counter: bool = False) -> str:
    """Such as "Sam accepted"."""
    if not (line := notice.component.first("ATTENDEE")):
        return ""
    who = clipped(line.parameter("CN") or line.text.rpartition(":")[2], 60)
    if is_counter:
        return f"{who} proposed another time"
    return f"{who} {_ANSWERS.get(line.parameter('PARTSTAT').upper(), 'replied')}"

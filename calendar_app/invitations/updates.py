"""What each iTIP method makes of a stored event, if its message is news."""

from collections.abc import Iterator
from datetime import UTC
from typing import NamedTuple, Self

from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.merging import as_private_as, assembled, by_id, content_of, in_place_of
from calendar_app.ical.read_event import recurrence_id_in
from calendar_app.ical.read_times import required_time
from calendar_app.ical.source import EventParser
from calendar_app.ical.stamps import STAMP_NAMES, is_edited_here, read_sequence, stamp_in
from calendar_app.kept_lines.guests import address_of
from calendar_app.series import Series, plain_occurrence
from calendar_app.time_values import ExtraDate
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text
from nexus_site.lib.ical.reading import RawComponent
from nexus_site.lib.moments import Moment, resolve

_USERS_OWN = ("color", "tags", "reminder_minutes")


class Version(NamedTuple):
    """What the organiser last said, as RFC 5546 (2.1.5) orders it."""

    sequence: int
    stamp: str

    @classmethod
    def of_message(cls, component: Component) -> Self:
        return cls(read_sequence(component), stamp_in(component, "DTSTAMP"))

    @classmethod
    def of(cls, event: Event) -> Self:
        if not event.ical_lines:  # It was made here, so its own sequence is the organiser's.
            return cls(event.sequence, "")
        return cls.of_message(Component.parse("VEVENT", event.ical_lines))

    def is_before(self, other: Self) -> bool:
        if self.sequence != other.sequence:
            return self.sequence < other.sequence
        return "" < self.stamp < other.stamp


class InvitationNotice(NamedTuple):
    component: Component
    # None when it is about the whole event.
    recurrence_id: Moment | None = None
    is_this_and_future: bool = False

    @classmethod
    def read(cls, entry: RawComponent) -> Self:
        if entry.is_cut_off:
            raise InvalidInput("The file stops in the middle of it.")
        component = entry.parse()
        source = EventParser(component, entry.calendar.zones)
        if not (line := source.take("RECURRENCE-ID")):
            return cls(component)
        is_range = line.parameter("RANGE").upper() == "THISANDFUTURE"
        return cls(component, required_time(source, line).moment, is_range)

    def version_for(self, event: Event) -> Version:
        """One that gives no SEQUENCE is taken to mean the event as it stands."""
        if self.component.first("SEQUENCE"):
            return Version.of_message(self.component)
        return Version(Version.of(event).sequence, stamp_in(self.component, "DTSTAMP"))

    def subject_in(self, stored: Bundle) -> Event:
        """The event or occurrence that is meant. Its master may never have been sent."""
        master, moment = stored.master, self.recurrence_id
        if moment is None:
            return stored.events[0]
        if master:
            moment = recurrence_id_in(master, moment)
        for override in stored.overrides:
            if override.recurrence_id == (moment if master else override.as_recurrence_id(moment)):
                return override
        if not (master and master.schedule().includes(moment)):
            raise InvalidInput("The occurrence that it names is not in your calendar.")
        return plain_occurrence(master, moment) if master.is_master else master


def requested(stored: Bundle, incoming: Bundle, master_id: str) -> Bundle:
    master, overrides = stored.master, stored.overrides
    if incoming.master:
        if master and _is_outdated(incoming.master, master):
            return stored
        master = _updated(master, incoming.master.model_copy(update={"id": master_id}))
        if stored.master and master is not stored.master:
            overrides = _surviving(Series(stored.master, overrides), master)
    known = by_id(overrides, master, master_id)
    for id_, override in by_id(incoming.overrides, master, master_id).items():
        if id_ in known or not stored.master:
            known[id_] = _updated(known.get(id_), override)
        elif incoming.master or not _is_outdated(override, stored.master):
            known[id_] = _with_users_own(override, stored.master)
    return assembled(stored.uid, master, known)


def added(stored: Bundle, incoming: Bundle, master_id: str) -> Bundle:
    """One more occurrence, which has details of its own."""
    master, extra = stored.master, incoming.master
    if not (master and extra):
        return requested(stored, incoming, master_id)
    if _is_outdated(extra, master):
        return stored
    start = master.as_recurrence_id(extra.start_utc)
    if not master.schedule().includes(start):
        master = master.changed(rdates=(*master.rdates, ExtraDate.checked(start=start)))
    elif start not in master.overridden and start == master.start_utc:
        return stored
    override = extra.changed(recurrence_id=start, rrule=None, rdates=(), exdates=())
    grown = Bundle(stored.uid, master, stored.overrides)
    return requested(grown, Bundle(stored.uid, None, (override,)), master_id)


def _is_outdated(incoming: Event, stored: Event) -> bool:
    return Version.of(incoming).is_before(Version.of(stored))


def _updated(stored: Event | None, incoming: Event) -> Event:
    if stored is None:
        return incoming
    update = _with_users_own(in_place_of(stored, incoming), stored)
    update = update.model_copy(update={"sequence": max(stored.sequence, incoming.sequence)})
    if Version.of(stored).sequence < incoming.sequence:
        return update
    # The same message again must not take back an edit or a cancellation made since.
    has_moved_on = is_edited_here(stored) or stored.status is EventStatus.CANCELLED
    is_repeat = has_moved_on and not _is_outdated(stored, incoming)
    if is_repeat or _is_outdated(incoming, stored) or content_of(update) == content_of(stored):
        return stored
    return update


def _with_users_own(incoming: Event, stored: Event) -> Event:
    own = {name: getattr(stored, name) for name in _USERS_OWN}
    return as_private_as(stored, incoming.model_copy(update=own))


def _surviving(old: Series, master: Event) -> tuple[Event, ...]:
    """The overrides whose occurrences remain, with the changes to their master's details."""
    before = old.master
    if (before.rrule, before.start_utc, before.zone) == (
        master.rrule,
        master.start_utc,
        master.zone,
    ):
        old = old.with_master(master)
    schedule = master.schedule()
    return tuple(o for o in old.overrides if o.recurrence_id and schedule.includes(o.recurrence_id))


def cancelled(stored: Bundle, notice: InvitationNotice) -> Bundle:
    subject = notice.subject_in(stored)
    version = notice.version_for(subject)
    if version.is_before(Version.of(subject)):
        return stored
    if notice.is_this_and_future and subject.is_override:
        subject = subject.changed(is_this_and_future=True)
    affected = [subject, *_others_covered(stored, notice, subject)]
    return _with(stored, [_cancelled(event, notice, version) for event in affected])


def answered(stored: Bundle, notice: InvitationNotice) -> Bundle:
    subject = notice.subject_in(stored)
    # An attendee's clock says nothing about the organiser's versions.
    if notice.version_for(subject).sequence < Version.of(subject).sequence:
        return stored
    if not (answers := notice.component.every("ATTENDEE")):
        raise InvalidInput("It does not say who is replying (ATTENDEE).")
    kept = Component.parse("VEVENT", subject.ical_lines)
    before = list(kept.properties)
    _record_answer(kept.properties, answers[0])
    if kept.properties == before:
        return stored
    return _with(stored, [subject.changed(ical_lines=_lines_of(kept))])


def _others_covered(stored: Bundle, notice: InvitationNotice, subject: Event) -> Iterator[Event]:
    for other in stored.overrides:
        is_later = notice.is_this_and_future and _original_start(other) > _original_start(subject)
        if other.id != subject.id and (notice.recurrence_id is None or is_later):
            yield other


def _original_start(event: Event) -> float:
    return resolve(event.recurrence_id or event.start_utc, UTC).timestamp()


def _cancelled(event: Event, notice: InvitationNotice, version: Version) -> Event:
    """It takes the notice's stamps, so that an older invitation cannot bring it back."""
    kept = Component.parse("VEVENT", event.ical_lines)
    kept.properties = [
        *(line for line in kept.properties if line.name not in STAMP_NAMES),
        Property("SEQUENCE", str(version.sequence)),
        *notice.component.every("DTSTAMP")[:1],
    ]
    sequence = max(event.sequence, version.sequence)
    return event.changed(
        status=EventStatus.CANCELLED, sequence=sequence, ical_lines=_lines_of(kept)
    )


def _record_answer(lines: list[Property], answer: Property) -> None:
    status = answer.parameter("PARTSTAT").upper() or "NEEDS-ACTION"
    for index, line in enumerate(lines):
        if line.name == "ATTENDEE" and address_of(line) == address_of(answer):
            if line.parameter("PARTSTAT").upper() != status:
                lines[index] = line.without("RSVP").with_parameter("PARTSTAT", status)
            return
    raise InvalidInput("The one who replies is not invited to this event.")


def _lines_of(kept: Component) -> list[str]:
    return [plain_text(line) for line in kept.inner_lines()]


def _with(stored: Bundle, changed: list[Event]) -> Bundle:
    master = next((event for event in changed if not event.is_override), stored.master)
    overrides = {event.id: event for event in (*stored.overrides, *changed) if event.is_override}
    return assembled(stored.uid, master, overrides)

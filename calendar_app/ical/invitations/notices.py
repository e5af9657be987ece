"""What CANCEL and REPLY make of a stored event. They name it, and often say nothing of its time."""

from collections.abc import Iterator
from datetime import UTC
from typing import NamedTuple, Self

from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.invitations.versions import Version
from calendar_app.ical.merging import assembled
from calendar_app.ical.read_event import recurrence_id_in
from calendar_app.ical.read_times import required_time
from calendar_app.ical.source import Source
from calendar_app.ical.stamps import STAMP_NAMES, stamp_in
from calendar_app.series import plain_occurrence
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text
from nexus_site.lib.ical.reading import Entry
from nexus_site.lib.moments import Moment, resolve


class Notice(NamedTuple):
    component: Component
    # None when it is about the whole event.
    recurrence_id: Moment | None = None
    is_this_and_future: bool = False

    @classmethod
    def read(cls, entry: Entry) -> Self:
        if entry.is_cut_off:
            raise InvalidInput("The file stops in the middle of it.")
        component = entry.parse()
        source = Source(component, entry.calendar.zones)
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


def cancelled(stored: Bundle, notice: Notice) -> Bundle:
    subject = notice.subject_in(stored)
    version = notice.version_for(subject)
    if version.is_before(Version.of(subject)):
        return stored
    if notice.is_this_and_future and subject.is_override:
        subject = subject.changed(is_this_and_future=True)
    affected = [subject, *_others_covered(stored, notice, subject)]
    return _with(stored, [_cancelled(event, notice, version) for event in affected])


def answered(stored: Bundle, notice: Notice) -> Bundle:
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


def _others_covered(stored: Bundle, notice: Notice, subject: Event) -> Iterator[Event]:
    for other in stored.overrides:
        is_later = notice.is_this_and_future and _original_start(other) > _original_start(subject)
        if other.id != subject.id and (notice.recurrence_id is None or is_later):
            yield other


def _original_start(event: Event) -> float:
    return resolve(event.recurrence_id or event.start_utc, UTC).timestamp()


def _cancelled(event: Event, notice: Notice, version: Version) -> Event:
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
        if line.name == "ATTENDEE" and line.token == answer.token:
            if line.parameter("PARTSTAT").upper() != status:
                lines[index] = line.without("RSVP").with_parameter("PARTSTAT", status)
            return
    lines.append(answer)


def _lines_of(kept: Component) -> list[str]:
    return [plain_text(line) for line in kept.inner_lines()]


def _with(stored: Bundle, changed: list[Event]) -> Bundle:
    master = next((event for event in changed if not event.is_override), stored.master)
    overrides = {event.id: event for event in (*stored.overrides, *changed) if event.is_override}
    return assembled(stored.uid, master, overrides)

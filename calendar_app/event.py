"""One entity for a single event, the master of a series, and an override of one occurrence."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from enum import StrEnum
from typing import Annotated, Any, Protocol, Self
from uuid import uuid4

from pydantic import AfterValidator, Field, PlainSerializer, computed_field, model_validator

from calendar_app.kept_lines.guests import (
    Attendance,
    Attendee,
    GuestList,
    attendees_in,
    organiser_in,
)
from calendar_app.kept_lines.outdated import (
    OUTDATED_BY,
    says_private,
    with_alarms_delayed,
    without,
    without_fixed_alarms,
)
from calendar_app.time_values import MAX_LENGTH_DAYS, Duration, ExtraDate, Move
from nexus_site.core.space import SpaceMember
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import InvalidInput, NotAllowed
from nexus_site.lib.fields import AnyMoment, Color, Line, MarkdownText, Tags, one_line
from nexus_site.lib.ical.exclusions import exclusion_rules
from nexus_site.lib.ical.own_alarms import ALARM_LINES, add_alarms, has_alarms, take_alarms
from nexus_site.lib.ical.times import moment_text
from nexus_site.lib.moments import (
    Moment,
    format_moment,
    is_day,
    is_floating,
    is_instant,
    resolve,
    wall_clock,
)
from nexus_site.lib.recurrence import Rule, RuleText, Schedule
from nexus_site.lib.zones import zone_named

MAX_LISTED_DATES = 5000
MAX_ALARMS = 20
MAX_ALARM_MINUTES = 366 * 24 * 60
MAX_SHIFT_YEARS = 200
MAX_MOVES = 100

# Only the scheduler sets these. No file, phone or export can say whose meeting an event is.
SCHEDULING_FIELDS = ("organiser_id", "asked_sequence", "source_id", "invited_as", "answer")

_SHAPES_THE_RULE = {"rrule", "start_utc", "start_tzid", "skipped_start", "zone_definitions"}


class EventStatus(StrEnum):
    CONFIRMED = "CONFIRMED"
    TENTATIVE = "TENTATIVE"
    CANCELLED = "CANCELLED"


def _in_order(moments: Iterable[Moment]) -> tuple[Moment, ...]:
    return tuple(sorted(set(moments), key=format_moment))


def _holds(in_order: tuple[Moment, ...], moment: Moment | None) -> bool:
    index = bisect_left(in_order, format_moment(moment), key=format_moment) if moment else 0
    return moment in in_order[index : index + 1]


Moments = Annotated[
    tuple[AnyMoment, ...], Field(max_length=MAX_LISTED_DATES), AfterValidator(_in_order)
]
# Minutes before the start; a negative number is after it.
AlarmMinutes = Annotated[
    frozenset[Annotated[int, Field(ge=-MAX_ALARM_MINUTES, le=MAX_ALARM_MINUTES)]],
    Field(max_length=MAX_ALARMS),
    PlainSerializer(sorted, return_type=list[int], when_used="json"),
]
Location = Annotated[str, AfterValidator(one_line(2000))]


class Override(Protocol):
    """What a master needs to know of one, which the light row of an event has too."""

    @property
    def is_attached(self) -> bool: ...

    @property
    def recurrence_id(self) -> Moment | None: ...


class Event(SpaceMember):
    TYPE = "EVENT"
    PERSONAL_FIELDS = INHERITED_FIELDS = frozenset({"reminder_minutes"})

    calendar_id: str
    uid: str = Field(default_factory=lambda: str(uuid4()), min_length=1, max_length=2000)
    sequence: int = Field(default=0, ge=0, lt=2**63)
    title: Line = ""
    description: MarkdownText = ""
    location: Location = ""
    # None takes the calendar's colour.
    color: Color | None = None
    status: EventStatus = EventStatus.CONFIRMED
    is_transparent: bool = False
    # Most all-day events are labels on a day, so one takes up its time only if it says so.
    is_busy_all_day: bool = False
    tags: Tags = frozenset()
    reminder_minutes: AlarmMinutes = frozenset()

    # Both instants, both floating or both dates. The end is exclusive.
    start_utc: AnyMoment
    end_utc: AnyMoment
    # Only instants have zones. None at the start is UTC; None at the end is the start's zone.
    start_tzid: Line | None = None
    end_tzid: Line | None = None
    # The start as it was written, when the clocks skip that time: a series repeats at this time.
    skipped_start: AnyMoment | None = None
    # Set when a file gave DURATION instead of an end. `end_utc` then holds the first end.
    duration: Duration | None = None

    rrule: RuleText = None
    rdates: Annotated[tuple[ExtraDate, ...], Field(max_length=MAX_LISTED_DATES)] = ()
    # A date on a timed series removes that whole day, in the series' zone.
    exdates: Moments = ()
    # Set by `with_overrides`: the recurrence ids that have an override, the latest of their ends,
    # and short copies of those that also shape later occurrences, so that a master expands alone.
    overridden: Moments = ()
    overrides_end_at: AnyMoment | None = None
    onward_overrides: tuple["Event", ...] = ()
    # Kept up to date here: the last start that a COUNT rule gives, so that no view counts up to it.
    count_ends_at: AnyMoment | None = None
    # The series that this one was split from, and what has become of its own occurrences.
    split_from_id: str | None = None
    moves: tuple[Move, ...] = ()

    master_id: str | None = None
    # The occurrence's original start.
    recurrence_id: AnyMoment | None = None
    # An attached override counts only while its master lists it. Format 1 could leave others.
    is_attached: bool = False
    # RANGE=THISANDFUTURE.
    is_this_and_future: bool = False

    # VTIMEZONE text by TZID, for zones that IANA does not know.
    zone_definitions: dict[str, str] = Field(default_factory=dict)
    # What iCalendar brought that is not modelled: unfolded content lines, sub-components too,
    # and the extra parameters of modelled properties, as {"SUMMARY": {"LANGUAGE": "de"}}.
    ical_lines: tuple[str, ...] = ()
    ical_params: dict[str, dict[str, str]] = Field(default_factory=dict)
    # Published only as "Busy". Where it is not given, as in a file or in format 1, CLASS says.
    is_private: bool = Field(
        default_factory=lambda given: says_private(given.get("ical_lines", ()))
    )
    # What a CalDAV client called the resource, and the lines that it put at the top of the file.
    # A master holds them for its series. Overrides that have no master leave that to the first.
    dav_name: str = ""
    dav_header: tuple[str, ...] = ()

    # The user in whose name its guests are told, on their event and on each local guest's copy.
    organiser_id: str | None = None
    # The lowest SEQUENCE for which a mailed reply still counts.
    asked_sequence: int | None = None
    # On a local guest's copy: the id of the organiser's event or master.
    source_id: str | None = None
    # On any invitation: the user's own address among its attendees, and what that line answers.
    invited_as: str = ""
    answer: Attendance | None = None

    @model_validator(mode="after")
    def _check_times(self) -> Self:
        start, end = self.start_utc, self.end_utc
        if not same_form(start, end):
            raise InvalidInput("Give the start and the end in the same form.", "end_utc")
        if end < start or (end == start and self.is_all_day):
            raise InvalidInput("The end must come after the start.", "end_utc")
        if (end - start).days > MAX_LENGTH_DAYS:
            raise InvalidInput("An event can last 200 years at most.", "end_utc")
        return self

    @model_validator(mode="after")
    def _check_shift(self) -> Self:
        """Every later occurrence moves as far, and must stay within the years that dates have."""
        original = self.recurrence_id if self.is_this_and_future else None
        if original and abs(self.start_utc.year - original.year) > MAX_SHIFT_YEARS:
            message = f"This moves later occurrences by over {MAX_SHIFT_YEARS} years."
            raise InvalidInput(message, "start_utc")
        return self

    @model_validator(mode="after")
    def _count_once(self) -> Self:
        if self.count_ends_at is None and self.rule and self.rule.count:
            object.__setattr__(self, "count_ends_at", self.schedule().count_ends_at)
        return self

    def changed(self, **changes: Any) -> Self:
        if guests := changes.pop("guests", None):
            return self.changed(**changes).with_guests(guests)
        if not _SHAPES_THE_RULE.isdisjoint(changes):
            changes["count_ends_at"] = None
        event = super().changed(**changes)
        if not self.ical_lines or "ical_lines" in changes:
            return event
        lines = self._lines_fit_for(event)
        return event if lines == self.ical_lines else event.model_copy(update={"ical_lines": lines})

    def with_guests(self, guests: GuestList) -> Self:
        """Changing them makes the user its organiser, which the scheduler then checks."""
        if (lines := guests.applied_to(self.ical_lines)) == self.ical_lines:
            return self
        if self.invited_as:
            raise NotAllowed("Only the organiser can change the guests.")
        return self.changed(ical_lines=lines, organiser_id=guests.organiser.user_id)

    def without_guests(self) -> Self:
        """For a duplicate of a meeting, which invites nobody."""
        if not (self.organiser_id or self.invited_as):
            return self
        unset = {name: Event.model_fields[name].default for name in SCHEDULING_FIELDS}
        return self.changed(**unset, ical_lines=without(self.ical_lines, "ORGANIZER", "ATTENDEE"))

    def without_own(self) -> tuple[Self, dict[str, Any]]:
        if not has_alarms(self.ical_lines):
            return self, {}
        kept = Component.parse("VEVENT", self.ical_lines)
        alarms = list(take_alarms(kept).inner_lines())
        shared = self.model_copy(update={"ical_lines": tuple(kept.inner_lines())})
        return shared, {ALARM_LINES: alarms} if alarms else {}

    def with_own(self, values: Mapping[str, Any]) -> Self:
        if ALARM_LINES not in values:
            return self.changed(**values)
        shared, _ = self.without_own()
        if not values[ALARM_LINES]:
            return shared.changed(**values)
        kept = Component.parse("VEVENT", shared.ical_lines)
        add_alarms(kept, Component.parse("VEVENT", values[ALARM_LINES]))
        return self.changed(**values, ical_lines=tuple(kept.inner_lines()))

    def _lines_fit_for(self, edited: "Event") -> tuple[str, ...]:
        lines = self.ical_lines
        for field, names in OUTDATED_BY.items():
            if getattr(edited, field) != getattr(self, field):
                lines = without(lines, *names)
        if edited.is_all_day and not self.is_all_day and not edited.is_transparent:
            # On an all-day event, a kept TRANSP:OPAQUE would claim the whole day.
            lines = without(lines, "TRANSP")
        # On a single event at an instant, a fixed alarm is read as so many minutes before it.
        if is_instant(self.start_utc) and not self.is_recurring:
            return without_fixed_alarms(lines, is_instant) if edited.is_recurring else lines
        if edited.start_utc != self.start_utc:
            lines = with_alarms_delayed(lines, self._delay_to(edited))
        return lines

    def _delay_to(self, edited: "Event") -> timedelta:
        if self.is_all_day or edited.is_all_day:
            return edited.wall_start.date() - self.wall_start.date()
        if is_instant(self.start_utc) and is_instant(edited.start_utc):
            return edited.start_utc - self.start_utc
        return edited.wall_start - self.wall_start

    def revised(self, **changes: Any) -> Self:
        """Changed, with the higher SEQUENCE that tells other programs so. Itself if the same."""
        edited = self.changed(**changes)
        if not edited.fields_differing_from(self):
            return self
        return edited.changed(sequence=self.sequence + 1)

    def with_move(self, move: Move) -> Self:
        return self.changed(moves=(*self.moves, move)[-MAX_MOVES:])

    @property
    def holders(self) -> Sequence[tuple[str, str]]:
        """An attached override's own `calendar_id` can be out of date."""
        series = [(self.TYPE, self.master_id)] if self.master_id and self.is_attached else []
        return [*series, ("CALENDAR", self.calendar_id)]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_all_day(self) -> bool:
        return is_day(self.start_utc)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_busy(self) -> bool:
        return not self.is_transparent and (self.is_busy_all_day or not self.is_all_day)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def organiser(self) -> Attendee | None:
        return organiser_in(self.ical_lines) if self.ical_lines else None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def attendees(self) -> tuple[Attendee, ...]:
        return attendees_in(self.ical_lines) if self.ical_lines else ()

    @property
    def is_override(self) -> bool:
        return self.recurrence_id is not None

    @property
    def is_master(self) -> bool:
        return not self.is_override and bool(self.rrule or self.rdates or self.overridden)

    @property
    def is_recurring(self) -> bool:
        """Whether its details are those of more than one occurrence."""
        return bool(self.rrule or self.rdates or self.is_this_and_future)

    @property
    def zone(self) -> tzinfo:
        return zone_named(self.start_tzid, self.zone_definitions) if self.start_tzid else UTC

    @property
    def end_zone(self) -> tzinfo:
        return zone_named(self.end_tzid, self.zone_definitions) if self.end_tzid else self.zone

    @property
    def wall_start(self) -> datetime:
        return wall_clock(self.skipped_start or self.start_utc, self.zone)

    @property
    def local_start(self) -> Moment:
        """The start, in its own zone if it has one."""
        is_zoned = is_instant(self.start_utc)
        return self.wall_start.replace(tzinfo=self.zone) if is_zoned else self.start_utc

    @property
    def rule(self) -> Rule | None:
        return Rule.parse(self.rrule) if self.rrule else None

    @property
    def exclusion_rules(self) -> list[Rule]:
        """Only files bring these, so they stay among the kept lines."""
        lines = (Property.parse(line) for line in self.ical_lines if line.startswith("EXRULE"))
        rules = exclusion_rules(lines)
        return rules if rules and self.is_master else []

    def schedule(self, viewer_zone: tzinfo = UTC) -> Schedule:
        """The original starts of the occurrences, the overridden ones too."""
        return Schedule(
            self.local_start,
            self.zone if is_instant(self.start_utc) else viewer_zone,
            self.rule,
            (extra.start for extra in self.rdates),
            self.exdates,
            count_ends_at=self.count_ends_at,
            exrules=self.exclusion_rules,
        )

    def rule_schedule(self) -> Schedule:
        """The start and what the rule gives, with no extra dates and no exclusions."""
        return Schedule(self.local_start, self.zone, self.rule, count_ends_at=self.count_ends_at)

    def end_from(self, start: Moment) -> Moment:
        """The end of an occurrence. RFC 5545 3.8.5.3: an end gives each the same elapsed time."""
        if self.duration:
            return self.duration.after(start, self.zone)
        return start + (self.end_utc - self.start_utc)

    def as_recurrence_id(self, moment: Moment) -> Moment:
        """The moment in the form of this event's start. Files often mix the forms."""
        if self.is_all_day:
            return moment.date() if isinstance(moment, datetime) else moment
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, self.wall_start.time())
        if is_floating(self.start_utc):
            return moment.replace(tzinfo=None)
        return resolve(moment, self.zone)

    def with_overrides(self, overrides: Iterable["Event"]) -> Self:
        """This master, knowing that these are all of its overrides."""
        overrides = sorted(overrides, key=lambda override: override.id)
        return self.changed(
            overridden=[override.recurrence_id for override in overrides],
            overrides_end_at=max((resolve(each.end_utc, UTC) for each in overrides), default=None),
            onward_overrides=[each.short_copy() for each in overrides if each.is_this_and_future],
        )

    def lists(self, override: Override) -> bool:
        return not override.is_attached or _holds(self.overridden, override.recurrence_id)

    def shows(self, override: Override) -> bool:
        """Whether this master lists the override, and has not since excluded its occurrence."""
        return self.lists(override) and not _holds(self.exdates, override.recurrence_id)

    def short_copy(self) -> Self:
        """Enough to draw the event, and nothing that changes merely by saving it."""
        epoch = datetime.fromtimestamp(0, UTC)
        return self.changed(
            description="",
            links=(),
            mentions=(),
            ical_lines=(),
            dav_header=(),
            version=0,
            created_at=epoch,
            updated_at=epoch,
        )


def busy_fields(is_busy: bool) -> dict[str, bool]:
    """The fields that make an event busy or free, whether or not it lasts all day."""
    return {"is_transparent": not is_busy, "is_busy_all_day": is_busy}


def override_id(master_id: str, recurrence_id: Moment) -> str:
    return f"{master_id}_{moment_text(recurrence_id)}"


def same_form(first: Moment, second: Moment) -> bool:
    return (is_day(first), is_floating(first)) == (is_day(second), is_floating(second))

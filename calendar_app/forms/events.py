"""The forms of an event, and the translation between its moments and their dates and zones."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any, ClassVar, cast

from django import forms
from django.http import QueryDict

from calendar_app.actions.scopes import EditScope, RepeatInScope
from calendar_app.event import Event, EventStatus, busy_fields, same_form
from calendar_app.forms.alarms import AlarmsField
from calendar_app.forms.guests import GuestsField, guest_texts
from calendar_app.invitations.inviting import guest_list
from calendar_app.kept_lines.guests import ProposedTime
from calendar_app.timing import MORNING
from calendar_app.user_calendar import Calendar
from nexus_site.core.drafts import fixed
from nexus_site.core.preferences import Preferences
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.busy_times import BusyTime
from nexus_site.features.phrases.wordings import FormValues
from nexus_site.features.quick_add.titles import moment_values
from nexus_site.lib.moments import (
    DAY,
    Moment,
    is_day,
    is_floating,
    is_instant,
    local_date,
    parse_moment,
    resolve,
    wall_clock,
)
from nexus_site.lib.zones import zone_named
from nexus_site.web.fields import (
    ClockField,
    ColorField,
    DayField,
    MarkdownInput,
    Segmented,
    Switch,
    TagsField,
    TitleInput,
    ZoneField,
)
from nexus_site.web.forms import EditForm, Form
from nexus_site.web.repeat import RepeatField, StartFields
from nexus_site.web.shared_look import shared_words

START_FIELDS = {"is_all_day", "start_date", "start_time", "zone"}
END_FIELDS = {"is_all_day", "end_date", "end_time", "zone", "end_zone"}
TIME_FIELDS = START_FIELDS | END_FIELDS
# What stays the user's own in a meeting that someone else organises.
GUESTS_OWN_FIELDS = (
    "calendar_id",
    "reminder_minutes",
    "is_private",
    "color",
    "tags",
    "is_transparent",
)


def _option(viewer: Viewer, calendar: Calendar) -> str:
    words = shared_words(viewer, calendar.shared_space_id)
    return f"{calendar.name} · {words}" if words else calendar.name


class EventTimesForm(Form):
    field_for: ClassVar = {
        "start_utc": "start_date",
        "end_utc": "end_date",
        "start_tzid": "zone",
        "end_tzid": "end_zone",
        "attendees": "guests",
    }

    is_all_day = forms.BooleanField(label="All day", required=False, widget=Switch())
    start_date = DayField(label="Starts")
    start_time = ClockField(label="Start time", required=False)
    end_date = DayField(label="Ends")
    end_time = ClockField(label="End time", required=False)
    zone = ZoneField(label="Time zone", blank="Floating: the same clock time everywhere")
    end_zone = ZoneField(label="Time zone at the end", blank="The same as at the start")

    def clean(self) -> None:
        data = self.cleaned_data
        if data["is_all_day"]:
            self._end_with_the_day_before_midnight()
            return
        for name in ("start_time", "end_time"):
            if name not in self.errors and data[name] is None:
                self.add_error(name, "Enter a time.")
        if data.get("zone") == "" and data.get("end_zone"):
            self.add_error("end_zone", "A floating time has no zone at either end.")

    def period(self, home: tzinfo) -> BusyTime | None:
        """None for whole days, and for an end that comes before its start."""
        if self.cleaned_data["is_all_day"]:
            return None
        times, zones = event_times(self.cleaned_data), self._zones(home)
        start, end = map(resolve, (times["start_utc"], times["end_utc"]), zones)
        return BusyTime(start, end) if start <= end else None

    def values_for(self, period: BusyTime, home: tzinfo) -> FormValues:
        """What the boxes would hold for another period, in the zones that are chosen."""
        start, end = map(moment_values, ("start_", "end_"), period, self._zones(home))
        return start | end

    def _zones(self, home: tzinfo) -> tuple[tzinfo, tzinfo]:
        start, end = self.cleaned_data["zone"], self.cleaned_data["end_zone"]
        zone = zone_named(start) if start else home
        return zone, zone_named(end) if end else zone

    def _end_with_the_day_before_midnight(self) -> None:
        """What ran until midnight took nothing of the next day. The page's script does the same."""
        data = self.cleaned_data
        first, last = data.get("start_date"), data.get("end_date")
        ran_until_midnight = not self.initial.get("is_all_day") and data.get("end_time") == time.min
        if ran_until_midnight and first and last and first < last:
            data["end_date"] = last - DAY


class ProposeTimeForm(EventTimesForm):
    """Its times are on the guest's own clock."""

    comment = forms.CharField(label="Note for the organiser", required=False)

    def __init__(
        self, data: QueryDict | None, viewer: Viewer, event: Event, earlier: ProposedTime | None
    ) -> None:
        shown = earlier or event
        initial = times_from(shown.start_utc, shown.end_utc, viewer.preferences)
        super().__init__(data, initial=initial | {"comment": earlier.comment if earlier else ""})
        self._zone = None if is_floating(event.start_utc) else viewer.zone

    @property
    def times(self) -> dict[str, Moment | None]:
        given = event_times(self.cleaned_data)
        moments = {name: given[name] for name in ("start_utc", "end_utc")}
        return {name: fixed(it, self._zone) if self._zone else it for name, it in moments.items()}


class EventForm(EventTimesForm):
    is_anothers = False

    title = forms.CharField(required=False, widget=TitleInput())
    is_busy_all_day = forms.BooleanField(
        label="Busy all day", required=False, widget=Switch(), help_text="No task is planned on it."
    )
    rrule = RepeatField(StartFields("start_date", "start_time", "zone", "is_all_day"))
    calendar_id = forms.ChoiceField(label="Calendar")
    guests = GuestsField()
    location = forms.CharField(required=False)
    description = forms.CharField(
        required=False, strip=False, widget=MarkdownInput({"placeholder": "Write in Markdown"})
    )
    is_private = forms.BooleanField(
        label="Private",
        required=False,
        widget=Switch(),
        help_text="If its calendar is published, others see only “Busy”.",
    )
    color = ColorField(blank="The calendar’s colour")
    tags = TagsField()
    status = forms.TypedChoiceField(
        choices=[(status.value, status.value.capitalize()) for status in EventStatus],
        coerce=EventStatus,
        widget=Segmented,
    )
    is_transparent = forms.TypedChoiceField(
        label="Show me as",
        choices=[("False", "Busy"), ("True", "Free")],
        coerce="True".__eq__,
        widget=Segmented,
    )

    def __init__(
        self, data: QueryDict | None, viewer: Viewer, calendars: Sequence[Calendar], **kw: Any
    ) -> None:
        super().__init__(data, **kw)
        self.viewer, self.home_zone = viewer, viewer.preferences.default_tzid
        for name in ("zone", "end_zone"):
            self.fields[name].widget.stored = self.initial[name]
        choice = cast(forms.ChoiceField, self.fields["calendar_id"])
        choice.choices = {each.id: _option(viewer, each) for each in calendars}
        self.shared_calendars = [each for each in calendars if each.shared_space_id]
        if self.shared_calendars:
            # "Private" would promise that the members of a shared calendar do not see it.
            private = self.fields["is_private"]
            private.label = "Hide when published"
            private.help_text = (
                "A published calendar shows it as “Busy”. Members of a shared one see all of it."
            )
        if not calendars:
            del self.fields["calendar_id"]
        self.fields["reminder_minutes"] = AlarmsField(
            viewer, self.initial["reminder_minutes"], is_all_day=self.initial["is_all_day"]
        )

    @property
    def event_fields(self) -> dict[str, Any]:
        fields = self._with_guests(self._with_busy(_without_times(self.cleaned_data)))
        return fields | event_times(self.cleaned_data)

    @property
    def shows_zones(self) -> bool:
        """Folded away, unless the times would be misread without them."""
        zones = self["zone"].value(), self["end_zone"].value() or ""
        return zones != (self.home_zone, "") or self._has_errors("zone", "end_zone")

    @property
    def shows_more(self) -> bool:
        return self._has_errors("color", "tags", "status", "is_transparent")

    def _with_busy(self, fields: dict[str, Any]) -> dict[str, Any]:
        """On an all-day event, the switch stands in for “Show me as”."""
        is_busy = fields.get("is_busy_all_day")
        if is_busy is None or is_busy == bool(self.initial.get("is_busy_all_day")):
            return fields
        return fields | busy_fields(is_busy) if self.cleaned_data["is_all_day"] else fields

    def add_error(self, field: str | None, error: Any) -> None:
        if field == "guests":
            self.fields[field].widget.refusal = str(error)
        super().add_error(field, error)

    def _with_guests(self, fields: dict[str, Any], current: Event | None = None) -> dict[str, Any]:
        asked, others = fields.get("guests"), {k: v for k, v in fields.items() if k != "guests"}
        if asked is None or not (asked or current):
            return others
        return others | {"guests": guest_list(self.viewer, asked, current)}

    def _has_errors(self, *names: str) -> bool:
        return any(name in self.errors for name in names)


class EditEventForm(EventForm, EditForm):
    def __init__(
        self,
        data: QueryDict | None,
        viewer: Viewer,
        calendars: Sequence[Calendar],
        event: Event,
        series: Event | None,
        *,
        is_split: bool = False,
        in_scope: RepeatInScope | None = None,
        is_series_private: bool,
        guests: GuestsField | None = None,
        is_anothers: bool = False,
    ) -> None:
        """`series` gives the rule and the calendar. Without it, only one occurrence changes.

        Of a meeting that `is_anothers`, only the user's own fields are read.
        """
        initial = dict(event) | stored_times(event, viewer.preferences)
        initial["guests"] = guest_texts(guests.present) if guests else []
        initial["is_busy_all_day"] = event.is_busy_all_day and event.is_busy
        is_private = event.is_private or is_series_private
        initial["is_private"] = in_scope.is_private if in_scope else is_private
        initial["rrule"] = in_scope.rrule if in_scope else series and series.rrule
        super().__init__(data, viewer, calendars, initial=initial, version=event.version)
        self.event, self.is_anothers = event, is_anothers
        if guests:
            self.fields["guests"] = guests
        else:
            del self.fields["guests"]
        if is_anothers and not self.only:
            self.only = list(GUESTS_OWN_FIELDS)
        if series is None:
            del self.fields["rrule"], self.fields["calendar_id"]
            if is_series_private:
                del self.fields["is_private"]
        elif series.is_master and isinstance(repeat := self.fields["rrule"], RepeatField):
            slot = event.recurrence_id or event.start_utc
            ruled = local_date(slot, series.zone)
            first = ruled if is_split else series.wall_start.date()
            onwards = in_scope.onwards if in_scope else series.rule_schedule().onwards(slot)
            repeat.show_occurrence(ruled, initial["start_date"], first, onwards)

    def needed_beside(self, names: Collection[str]) -> list[str]:
        """The panel gives the user's own time, and the form that of the event's zone."""
        if "start_time" not in names or not self.shows_zones:
            return []
        return ["zone", "end_zone"] if self["end_zone"].value() else ["zone"]

    @property
    def event_fields(self) -> dict[str, Any]:
        """A time that was left alone keeps its seconds and its side of a clock change."""
        changes = self._with_guests(self._with_busy(self.changes), self.event)
        if TIME_FIELDS.isdisjoint(changes):
            return changes
        times = event_times(self.cleaned_data)
        if START_FIELDS.isdisjoint(changes):
            times["start_utc"] = self.event.start_utc
        if END_FIELDS.isdisjoint(changes):
            times["end_utc"] = self.event.end_utc
        return _without_times(changes) | times


class OwnAlarmsForm(EditForm):
    """All that a member can change of a shared event that is not theirs to edit."""

    def __init__(self, data: QueryDict | None, viewer: Viewer, event: Event) -> None:
        minutes = event.reminder_minutes
        super().__init__(data, initial={"reminder_minutes": minutes}, version=event.version)
        self.fields["reminder_minutes"] = AlarmsField(viewer, minutes, is_all_day=event.is_all_day)


class MomentField(forms.CharField):
    def clean(self, value: Any) -> Moment | None:
        text = super().clean(value)
        try:
            return parse_moment(text) if text else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class MoveEventForm(forms.Form):
    start = MomentField(error_messages={"required": "Say when the event starts."})
    end = MomentField(error_messages={"required": "Say when the event ends."})
    version = forms.IntegerField(error_messages={"required": "Reload the page and try again."})
    scope = forms.TypedChoiceField(
        choices=[(scope.value, scope.name) for scope in EditScope],
        coerce=EditScope,
        empty_value=None,
        required=False,
    )

    def clean(self) -> None:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if not (start and end):
            return
        if is_floating(start) or not same_form(start, end):
            raise forms.ValidationError("Give two dates or two times, each with its offset.")
        if end < start:
            raise forms.ValidationError("An event cannot end before it starts.")

    def times_for(self, event: Event, zone: tzinfo) -> dict[str, Moment]:
        """The event's new fields. It keeps its zones, or goes on floating, by leaving them out."""
        start, end = self.cleaned_data["start"], self.cleaned_data["end"]
        if is_floating(event.start_utc) and not is_day(start):
            start, end = _floating(start, end, event, zone)
        return {"start_utc": start, "end_utc": end}


def _without_times(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in TIME_FIELDS}


def event_times(values: Mapping[str, Any]) -> dict[str, Any]:
    if values["is_all_day"]:
        return {"start_utc": values["start_date"], "end_utc": values["end_date"] + DAY}
    times = {
        "start_utc": datetime.combine(values["start_date"], values["start_time"]),
        "end_utc": datetime.combine(values["end_date"], values["end_time"]),
    }
    return times | {"start_tzid": values["zone"] or None, "end_tzid": values["end_zone"] or None}


def times_from(start: Moment, end: Moment | None, preferences: Preferences) -> dict[str, Any]:
    """The initial values for a new event. With no usable end, it has the user's default length."""
    tzid = preferences.default_tzid
    if not (end and same_form(start, end) and end > start):
        length = DAY if is_day(start) else timedelta(minutes=preferences.default_event_minutes)
        end = start + length
    if is_day(start):
        return _all_day(start, end - DAY, preferences)
    return _timed(wall_clock(start, zone_named(tzid)), wall_clock(end, zone_named(tzid)), tzid)


def stored_times(event: Event, preferences: Preferences) -> dict[str, Any]:
    start, end = event.start_utc, event.end_utc
    if event.is_all_day:
        return _all_day(start, end - DAY, preferences)
    if is_instant(start) and not event.start_tzid and not (event.is_master or event.master_id):
        # Files give single events in UTC, which is not how their owners think of them.
        zone = zone_named(preferences.default_tzid)
        return _timed(wall_clock(start, zone), wall_clock(end, zone), preferences.default_tzid)
    tzid = "" if is_floating(start) else event.start_tzid or "UTC"
    end_zone = "" if event.end_tzid in (None, tzid) else event.end_tzid
    return _timed(event.wall_start, wall_clock(end, event.end_zone), tzid) | {"end_zone": end_zone}


def _all_day(first: date, last: date, preferences: Preferences) -> dict[str, Any]:
    times = times_from(datetime.combine(first, MORNING), None, preferences)
    return times | {"is_all_day": True, "end_date": last}


def _timed(start: datetime, end: datetime, tzid: str) -> dict[str, Any]:
    return {
        "is_all_day": False,
        "start_date": start.date(),
        "start_time": start.time(),
        "end_date": end.date(),
        "end_time": end.time(),
        "zone": tzid,
        "end_zone": "",
    }


def _floating(start: Moment, end: Moment, event: Event, zone: tzinfo) -> tuple[Moment, Moment]:
    """What the user's clock shows, except where a change of the clocks would alter the length."""
    wall_start, wall_end = wall_clock(start, zone), wall_clock(end, zone)
    length = resolve(end, zone) - resolve(start, zone)
    if length == resolve(event.end_utc, zone) - resolve(event.start_utc, zone):
        return wall_start, wall_start + (event.end_utc - event.start_utc)
    # Within the hour that passes twice, the end can read earlier than the start.
    return wall_start, wall_end if wall_end > wall_start else wall_start + length

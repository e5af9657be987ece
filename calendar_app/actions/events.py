"""Making, changing and deleting events, whole series and single occurrences."""

from functools import partial
from typing import Any

from calendar_app.actions.calendars import calendar_for, default_calendar
from calendar_app.actions.checks import check_edit, check_place, check_writable
from calendar_app.actions.lookup import Located, locate, retarget_links_to_later_parts
from calendar_app.actions.own_alarms import (
    edit_with_own_alarms,
    keep_for_all,
    keep_for_one,
    sets_own_alarms,
)
from calendar_app.actions.trash import trash_occurrences
from calendar_app.actions.whole_series import change_series, existing_event
from calendar_app.event import Event
from calendar_app.repositories import calendars, events, new_ids
from calendar_app.series import Series, with_move_recorded
from calendar_app.splitting import stored_series
from calendar_app.timing import with_settled_times
from nexus_site.core.trash_entry import discard
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.moments import Moment
from nexus_site.lib.recurrence.budget import limited_work
from nexus_site.lib.recurrence.shifting import shifted


@use_case
def create_event(work: Work, /, **fields: Any) -> Event:
    """The calendar, the end, the zone and the alarm come from the user's defaults if left out."""
    fields = with_settled_times(fields, work.preferences)
    alarm = work.preferences.default_alarm_minutes
    fields.setdefault("reminder_minutes", () if alarm is None else (alarm,))
    fields["calendar_id"] = (
        fields.get("calendar_id") or calendar_for(work, fields.get("space_id")).id
    )
    if not fields.keys() & {"id", "uid"}:
        fields |= new_ids()
    guests = fields.pop("guests", None)
    event = Event.checked(**fields)
    event = event.with_guests(guests) if guests else event
    event.schedule().check_repeats()
    check_place(work, event)
    return work.save(event)


def duplicate_event(
    viewer: Viewer, /, event_id: str, recurrence_id: Moment | None = None, **changes: Any
) -> Event:
    """Copy an event or a whole series, or one occurrence as a single event, with the changes.

    The copy of an event in a calendar that the user cannot change goes to the default one.
    """
    if recurrence_id:
        return _duplicate_single(viewer, *locate(viewer, event_id, recurrence_id), changes)
    event = existing_event(viewer, event_id)
    if not event.is_master:
        return _duplicate_single(viewer, event, event, changes)
    return _duplicate_series(viewer, event_id, changes)


@use_case
def _duplicate_series(work: Work, event_id: str, changes: dict[str, Any]) -> Event:
    series = stored_series(work, existing_event(work, event_id))
    identity = _new_identity(work, series.master) | {"version": 0, "created_at": work.now}
    with limited_work():
        overrides = map(Event.without_guests, series.overrides)
        copy = Series.adopting(series.master.without_guests().changed(**identity), overrides)
        copy = copy.with_master(_edited(work, copy.master, changes))
    check_place(work, copy.master)
    master = work.save(copy.master)
    for override in copy.overrides:
        work.save(override.model_copy(update={"version": 0}))
    return master


def edit_event(viewer: Viewer, event_id: str, version: int | None, **changes: Any) -> Event:
    """Change a single event, a whole series, or an override by its own id."""
    event = existing_event(viewer, event_id)
    if sets_own_alarms(viewer, event, changes):
        return _edit_shared(viewer, event_id, version, changes)
    if event.is_override:
        return _edit_override(viewer, event_id, version, changes)

    def plan(work: Work, series: Series) -> Series:
        edited = _edited(work, series.master, changes)
        if edited is series.master:
            return series
        return series.with_master(with_move_recorded(series.master, edited))

    return change_series(viewer, event_id, version, plan)


@use_case
def _edit_shared(work: Work, id_: str, version: int | None, changes: dict[str, Any]) -> Event:
    event, edit = existing_event(work, id_), partial(edit_event, work, id_, version)
    keep = keep_for_one if event.is_override else keep_for_all
    return edit_with_own_alarms(work, Located(event, event), version, changes, edit, keep)


@use_case
def delete_event(work: Work, event_id: str, version: int | None = None) -> None:
    """Delete a single event, one part of a series, or the occurrence of an override."""
    event = existing_event(work, event_id)
    if event.is_override:
        _delete_override(work, event_id, version)
    else:
        check_writable(work, event)
        change_series(work, event_id, version, lambda *_: None)
        retarget_links_to_later_parts(work, event)


def occurrence_of(viewer: Viewer, event_id: str, recurrence_id: Moment) -> Event:
    """One occurrence as an override, stored or not. It has the version of its series.

    After a split or a move, its `master_id` and `recurrence_id` differ from those asked for.
    """
    series, occurrence = locate(viewer, event_id, recurrence_id)
    return occurrence.model_copy(update={"version": series.version})


@use_case
def edit_occurrence(
    work: Work, /, event_id: str, recurrence_id: Moment, version: int | None, **changes: Any
) -> Event:
    """`version`, and the version of what is returned, is the series'."""
    master, current = found = _located_at_version(work, event_id, recurrence_id, version)
    if sets_own_alarms(work, master, changes):
        edit = partial(edit_occurrence, work, event_id, recurrence_id, version)
        return edit_with_own_alarms(work, found, version, changes, edit, keep_for_one)
    if not master.is_master:
        return _edit_override(work, current.id, version, changes)
    master, override = _save_override(work, master, current, changes)
    return override.model_copy(update={"version": master.version})


@use_case
def delete_occurrence(
    work: Work, event_id: str, recurrence_id: Moment, version: int | None = None
) -> None:
    """Deleting the only occurrence that is left deletes the series."""
    master, occurrence = _located_at_version(work, event_id, recurrence_id, version)
    if master.is_master:
        _exclude(work, master, occurrence)
    else:
        _delete_override(work, occurrence.id, version)


def _located_at_version(
    work: Work, event_id: str, recurrence_id: Moment, version: int | None
) -> Located:
    found = locate(work, event_id, recurrence_id)
    found.occurrence.model_copy(update={"version": found.series.version}).at_version(version)
    return found


@use_case
def _duplicate_single(work: Work, series: Event, event: Event, changes: dict[str, Any]) -> Event:
    on_its_own = {"master_id": None, "recurrence_id": None, "rrule": None}
    copy = event.without_guests().changed(
        **_new_identity(work, series) | on_its_own,
        is_private=event.is_private or series.is_private,
        is_attached=False,
        is_this_and_future=False,
        version=0,
        created_at=work.now,
    )
    return work.save(_edited(work, copy, changes))


def _new_identity(viewer: Viewer, event: Event) -> dict[str, Any]:
    calendar = calendars.get(viewer, event.calendar_id)
    if calendar.is_read_only or not viewer.can_edit(calendar):
        calendar = default_calendar(viewer)
    return {
        **new_ids(),
        "sequence": 0,
        "calendar_id": calendar.id,
        "space_id": None if event.shared_space_id else event.space_id,
        "split_from_id": None,
        "moves": (),
        "dav_name": "",
    }


@use_case
def _edit_override(work: Work, id_: str, version: int | None, changes: dict[str, Any]) -> Event:
    override = existing_event(work, id_, version)
    if master := events.find(work, override.master_id or ""):
        return _save_override(work, master, override, changes)[1]
    return work.save(_edited(work, override, changes))


@use_case
def _delete_override(work: Work, id_: str, version: int | None) -> None:
    override = existing_event(work, id_, version)
    if override.recurrence_id and (master := events.find(work, override.master_id or "")):
        _exclude(work, master, override)
    else:
        check_writable(work, override)
        discard(work, override, override.title)


def _save_override(
    work: Work, master: Event, current: Event, changes: dict[str, Any]
) -> tuple[Event, Event]:
    edited = _edited(work, current, changes)
    if edited is current:
        return master, current
    master = change_series(work, master.id, None, lambda _, series: series.with_override(edited))
    return master, events.get(work, edited.id)


def _exclude(work: Work, master: Event, occurrence: Event) -> None:
    check_writable(work, master)
    slot = occurrence.recurrence_id or occurrence.start_utc

    def plan(work: Work, series: Series) -> Series | None:
        revised = master.changed(sequence=master.sequence + 1)
        left = Series(revised, series.overrides).without(slot)
        return None if left.is_empty else left

    change_series(work, master.id, None, plan)
    if events.find(work, master.id):
        trash_occurrences(work, occurrence, master, [slot])
    else:
        retarget_links_to_later_parts(work, master)


def _edited(work: Work, event: Event, changes: dict[str, Any]) -> Event:
    """The event itself if nothing changes, and otherwise its next revision."""
    check_writable(work, event)
    edited = event.revised(**with_settled_times(changes, work.preferences, event))
    edited = _with_rule_following(event, edited)
    check_edit(work, event, edited)
    # The other calendar may have a resource of that name.
    return edited if edited.calendar_id == event.calendar_id else edited.changed(dav_name="")


def _with_rule_following(old: Event, new: Event) -> Event:
    """A start that leaves the days of its rule takes the rule along, and is not left a stray."""
    if not old.rule or new.rule != old.rule or new.wall_start == old.wall_start:
        return new
    if new.rule_schedule().fits(new.wall_start) or not old.rule_schedule().fits(old.wall_start):
        return new
    return new.changed(rrule=str(shifted(old.rule, old.wall_start, new.wall_start)))

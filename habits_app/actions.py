"""What a user can do with their habits. Pages, the API and importers all come through here."""

from collections.abc import Mapping
from datetime import date
from typing import IO, Any

from habits_app.check_in import CheckIn, check_in_id
from habits_app.habit import MAX_HABITS, Habit
from habits_app.repository import check_ins, habits
from habits_app.schedule import Per
from habits_app.streaks.standing import day_of
from nexus_site.core.reference import Target
from nexus_site.core.trash_entry import discard
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community.showing import shown
from nexus_site.features.files.actions import attach, create_file, store_making_room
from nexus_site.features.files.repository import files
from nexus_site.features.files.storage import erase_bytes
from nexus_site.lib.errors import InvalidInput, NotAllowed, NotFound, Refusal, VersionConflict
from nexus_site.lib.fields import least_used_color
from nexus_site.lib.moments import DAY


def own_habit(viewer: Viewer, habit_id: str, version: int | None = None) -> Habit:
    """Someone else's is `NotAllowed` if the user can see it, and otherwise `NotFound`."""
    if habit := habits.find(viewer, habit_id):
        return habit.at_version(version)
    shown(viewer.whole, Habit.TYPE, habit_id)
    raise NotAllowed("Only its owner can change a habit or check in.")


@use_case
def create_habit(work: Work, /, **fields: Any) -> Habit:
    unsaved = sum(edit.counted()[Habit.TYPE] for edit in work.edits)
    if work.personal.count(Habit.TYPE) + unsaved >= MAX_HABITS:
        raise InvalidInput(f"You can have at most {MAX_HABITS} habits.")
    others = [*habits.own(work.committed), *(edit.after for edit in work.edits)]
    color = least_used_color([each.color for each in others if isinstance(each, Habit)])
    return work.save(Habit.checked(**{"color": color} | _completed(fields)))


@use_case
def edit_habit(work: Work, /, habit_id: str, version: int | None = None, **changes: Any) -> Habit:
    """A new schedule holds from today, or from tomorrow if today is done.

    While there is no past to keep, it holds for all days.
    """
    before = own_habit(work, habit_id, version)
    habit = before.changed(**_completed(changes))
    if habit.schedule != before.schedule:
        has_past = check_ins.has_any(work, habit.id, work.today - DAY)
        # Days that are filled in later must not count as paused, so a pause is always dated.
        if has_past or habit.earlier_schedules or habit.is_active != before.is_active:
            entry = check_ins.on(work, habit.id, work.today)
            is_done = entry and day_of(before, entry).is_done
            habit = habit.following(before, work.today + DAY if is_done else work.today)
    return work.save(habit)


def _completed(fields: Mapping[str, Any]) -> dict[str, Any]:
    """One way of saying how often takes the place of the other."""
    implied: dict[str, Any] = {}
    if fields.get("weekdays"):
        implied = {"per": Per.DAY, "times": 1}
    elif fields.get("per") == Per.DAY:
        implied = {"times": 1, "weekdays": ()}
    elif "per" in fields:
        implied = {"weekdays": ()}
    if "target" in fields and fields["target"] is None:
        implied["is_at_most"] = False
    return {**implied, **fields}


@use_case
def delete_habit(work: Work, /, habit_id: str, version: int | None = None) -> None:
    """Its check-ins stay where they are, unseen, until it leaves the trash."""
    habit = own_habit(work, habit_id, version)
    target = Target(type=Habit.TYPE, id=habit.id)
    pictures = [it for it in files.attached_to(work.committed, target) if it.is_image]
    discard(work, habit, habit.title)
    for picture in pictures:
        if picture.attached_to == (target,) and not picture.shared_space_id:
            discard(work, picture, picture.title)


@use_case
def check_in(
    work: Work, /, habit_id: str, day: date, version: int | None = None, **given: Any
) -> CheckIn:
    """Takes `value`, `is_skipped`, `note` and `picture_id`. With none, it is a plain yes.

    A note or a picture that is not given stays, and so does a value that meets the target.
    """
    habit = own_habit(work, habit_id)
    before = check_ins.on(work, habit.id, day)
    if version is not None and version != (before.version if before else 0):
        raise VersionConflict(before) if before else NotFound()
    entry = checked_check_in(work, habit, day, before, given)
    if entry.picture_id and entry.picture_id != (before and before.picture_id):
        _take_picture(work, habit, entry.picture_id)
    return work.save(entry)


@use_case
def add_one(work: Work, /, habit_id: str, day: date) -> CheckIn:
    """It counts from what is stored, so no tap is lost to a page that is out of date."""
    before = check_ins.on(work, own_habit(work, habit_id).id, day)
    return check_in(work, habit_id, day, value=before.value + 1 if before else 1)


def check_in_with_picture(
    viewer: Viewer, habit_id: str, day: date, picture: IO[bytes], name: str, **given: Any
) -> CheckIn:
    """The picture becomes one of the habit's files, in the same commit."""
    own_habit(viewer, habit_id)
    stored = store_making_room(viewer.personal, picture, name)

    @use_case
    def save(work: Work) -> CheckIn:
        fields = given | {"picture_id": create_file(work, stored).id}
        return check_in(work, habit_id, day, None, **fields)

    try:
        return save(viewer)
    except Refusal:
        erase_bytes(viewer.personal, stored.id)
        raise


@use_case
def check_in_many(work: Work, /, habit_id: str, days: Mapping[date, Mapping[str, Any]]) -> None:
    """As `check_in` for each day, with no pictures. It reads them all at once."""
    habit = own_habit(work, habit_id)
    stored = check_ins.on_days(work, habit.id, days)
    for day, given in days.items():
        work.save(checked_check_in(work, habit, day, stored.get(day), given))


def checked_check_in(
    work: Work, habit: Habit, day: date, before: CheckIn | None, given: Mapping[str, Any]
) -> CheckIn:
    """What `check_in` would save."""
    # A traveller can still correct the day that they recorded in a zone further east.
    if day > work.today and before is None:
        raise InvalidInput("This day has not begun yet.", "date")
    schedule, value = habit.schedule_on(day), given.get("value")
    is_skipped = bool(given.get("is_skipped"))
    details = {name: given[name] for name in ("note", "picture_id") if name in given}
    if value is None and not is_skipped:
        value = schedule.goal
        if before and details and "is_skipped" not in given:
            value, is_skipped = before.value, before.is_skipped
        elif before and not before.is_skipped and schedule.is_met_by(before.value):
            value = before.value
    fields = details | {"value": 0 if is_skipped else value, "is_skipped": is_skipped}
    if before is None:
        known = {"id": check_in_id(habit.id, day), "habit_id": habit.id, "date": day}
        return CheckIn.checked(**known, **fields, created_at=work.now, recorded_at=work.now)
    entry = before.changed(**fields)
    is_same = (entry.value, entry.is_skipped) == (before.value, before.is_skipped)
    return entry if is_same else entry.changed(recorded_at=work.now)


def _take_picture(work: Work, habit: Habit, file_id: str) -> None:
    file = files.find(work.personal, file_id)
    if file is None or not file.is_image:
        raise InvalidInput("Use a picture of your own, such as a JPEG or a PNG.", "picture_id")
    attach(work, file.id, Target(type=Habit.TYPE, id=habit.id))


@use_case
def remove_check_in(work: Work, /, habit_id: str, day: date, version: int | None = None) -> None:
    """A day with no check-in stays as it is. A picture stays among the habit's files."""
    if entry := check_ins.on(work, own_habit(work, habit_id).id, day):
        work.delete(entry.at_version(version))


@use_case
def untick(work: Work, /, habit_id: str, day: date) -> None:
    """For one tap, which must lose no note: a check-in that has one stays, as not done."""
    habit = own_habit(work, habit_id)
    entry = check_ins.on(work, habit.id, day)
    if entry and (entry.note or entry.picture_id):
        is_zero_met = habit.schedule_on(day).is_met_by(0)
        check_in(work, habit.id, day, value=0, is_skipped=is_zero_met)
    elif entry:
        work.delete(entry)

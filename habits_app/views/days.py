"""Checking in: with one tap, or in the dialog of one day."""

from datetime import date
from typing import Any

from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.text import Truncator
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from habits_app import actions
from habits_app.check_in import FIRST_DAY, CheckIn
from habits_app.forms import CheckInForm, DayChoiceForm, DayTickForm
from habits_app.habit import Habit
from habits_app.repository import check_ins
from habits_app.slots import filled
from habits_app.streaks.standing import HabitDay, day_of, standing_of, standings_among
from nexus_site.features.community.showing import shown
from nexus_site.features.files.forms import name_of
from nexus_site.features.files.repository import files
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, local_date
from nexus_site.web.formats import full_day
from nexus_site.web.forms import cleaned
from nexus_site.web.offline import made_at
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest

_TITLE_LENGTH = 40


@require_POST
def tick(request: UserRequest, habit_id: str, day: date) -> HttpResponse:
    """A plain yes, unless `value`, `is_skipped` or `adds_one` is given."""
    habit = actions.own_habit(request.viewer, habit_id)
    if local_date(made_at(request), request.viewer.zone) < day <= request.viewer.today:
        raise InvalidInput("This day had not begun when you checked in.")
    given = cleaned(DayTickForm(request.GET or request.POST))
    if given.pop("adds_one"):
        entry = actions.add_one(request.viewer, habit.id, day)
    else:
        entry = actions.check_in(request.viewer, habit.id, day, **given)
    return _recorded(request, habit, entry)


@require_POST
def untick(request: UserRequest, habit_id: str, day: date) -> HttpResponse:
    actions.untick(request.viewer, habit_id, day)
    return saved(request, "Check-in taken back", undo=True)


@require_POST
def clear_day(request: UserRequest, habit_id: str, day: date) -> HttpResponse:
    """Remove the check-in with its note."""
    actions.remove_check_in(request.viewer, habit_id, day)
    return saved(request, "Check-in removed", undo=True)


@require_safe
def choose_day(request: UserRequest, habit_id: str) -> HttpResponse:
    """Lead to the dialog of the `?date=` that was typed."""
    habit = shown(request.viewer, Habit.TYPE, habit_id).item
    day = cleaned(DayChoiceForm(request.GET))["date"]
    return HttpResponseRedirect(reverse("habits:day", args=[habit.id, day]))


@require_http_methods(["GET", "POST"])
def show_day(request: UserRequest, habit_id: str, day: date) -> HttpResponse:
    """The owner's form. Anyone else who can see the habit gets only how the day went."""
    viewer, found = request.viewer, shown(request.viewer, Habit.TYPE, habit_id)
    habit, today = found.item, found.there.today
    if request.method == "POST":
        actions.own_habit(viewer, habit.id)
    entry = check_ins.on(viewer, habit.id, day) if found.is_insider else None
    if entry is None and not FIRST_DAY <= day <= today:
        raise InvalidInput(f"Choose a day from {FIRST_DAY.year} up to today.")
    state = standings_among([(found.there, habit)], day, day)[habit.id].on(day)
    form = _form(request, habit, state, entry) if found.is_insider else None
    if form and form.is_valid():
        with form.catching_refusals():
            return _recorded(request, habit, _save(request, habit, state, form.cleaned_data))
    context = {
        "habit": habit,
        "day": state,
        "entry": entry,
        "form": form,
        "picture": files.find(viewer, entry.picture_id) if entry and entry.picture_id else None,
        "earlier": day - DAY if day > FIRST_DAY else None,
        "later": day + DAY if day < today else None,
        "owner": found.owner,
        "day_slots": filled(request, "day", found),
    }
    behind = reverse("habits:page", args=[habit.id])
    return render_dialog(request, "habits/day.html", context, behind=behind)


def _form(request: UserRequest, habit: Habit, day: HabitDay, entry: CheckIn | None) -> CheckInForm:
    is_no = entry and not day.is_done and not day.schedule.is_counted
    initial = {
        "answer": "skip" if entry and entry.is_skipped else "no" if is_no else "done",
        "value": day.schedule.goal if day.value is None else day.value,
        "note": entry.note if entry else "",
    }
    form = CheckInForm(request.POST or None, request.FILES or None, initial=initial)
    if day.schedule.is_counted:
        form.count_in(habit.unit)
    return form


def _save(request: UserRequest, habit: Habit, day: HabitDay, typed: dict[str, Any]) -> CheckIn:
    answer, viewer = typed["answer"], request.viewer
    if day.schedule.is_counted and answer == "done" and typed["value"] is None:
        raise InvalidInput("Give a number, or skip the day.", "value")
    given = {
        "value": typed["value"] if day.schedule.is_counted else 0 if answer == "no" else None,
        "is_skipped": answer == "skip",
        "note": typed["note"],
        **({"picture_id": None} if typed["drops_picture"] else {}),
    }
    if sent := typed["picture"]:
        return actions.check_in_with_picture(
            viewer, habit.id, day.date, sent.file, name_of(sent), **given
        )
    return actions.check_in(viewer, habit.id, day.date, **given)


def _recorded(request: UserRequest, habit: Habit, entry: CheckIn) -> HttpResponse:
    """Such as "Gym: done. Streak: 4 weeks"."""
    viewer, day = request.viewer, day_of(habit, entry)
    when = "" if entry.date == viewer.today else f", {full_day(entry.date, viewer)}"
    message = f"{Truncator(habit.title).chars(_TITLE_LENGTH)}{when}: {day.words(habit.unit)}"
    if day.is_done and (standing := standing_of(viewer, habit)).streak > 1:
        message += f". Streak: {standing.streak_words}"
    return saved(request, message, undo=True)

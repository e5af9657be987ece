"""The grid of all habits, and the page and the panel of one."""

from datetime import date, timedelta
from typing import Any, NamedTuple

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from habits_app.charts import Charts, Span
from habits_app.check_in import FIRST_DAY, CheckIn
from habits_app.forms import DayChoiceForm
from habits_app.habit import Habit
from habits_app.repository import check_ins, habits
from habits_app.slots import filled
from habits_app.streaks.standing import HabitDay, standings, standings_among
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.showing import Shown, shown
from nexus_site.features.files.file import File
from nexus_site.features.files.repository import files
from nexus_site.web.fields import DayField
from nexus_site.web.forms import Form, cleaned
from nexus_site.web.pages import render_page, render_panel
from nexus_site.web.request import UserRequest
from nexus_site.web.space_filter import space_filter_of

_WEEK = timedelta(days=7)
_NOTES_SHOWN = 12


class _GridQuery(Form):
    until = DayField(required=False)


class _PageQuery(Form):
    year = forms.IntegerField(required=False)


class DayNote(NamedTuple):
    day: HabitDay
    entry: CheckIn
    picture: File | None


@require_safe
def list_habits(request: UserRequest) -> HttpResponse:
    """The seven days up to today, or up to `?until=`."""
    viewer, space_id = request.viewer, space_filter_of(request).id
    asked = cleaned(_GridQuery(request.GET))["until"] or viewer.today
    days = _week_until(max(FIRST_DAY + _WEEK, min(asked, viewer.today)))
    own = [habit for habit in habits.own(viewer) if space_id in (None, habit.space_id)]
    current = [habit for habit in own if not habit.is_archived]
    found = standings(viewer, current, days[0], days[-1]).values()
    active = [each for each in found if each.habit.is_active]
    context = {
        "days": days,
        "earlier": days[-1] - _WEEK,
        "later": days[-1] + _WEEK if days[-1] < viewer.today else None,
        "active": active,
        "paused": [each for each in found if not each.habit.is_active],
        "archived": [habit for habit in own if habit.is_archived],
        "left": sum(each.is_due(viewer.today) for each in active),
        "tabs": filled(request, "tabs"),
    }
    return render_page(request, "habits/list.html", context)


@require_safe
def show_habit(request: UserRequest, habit_id: str) -> HttpResponse:
    """The last twelve months, or one `?year=`. It is for whoever can see the habit."""
    found = shown(request.viewer, Habit.TYPE, habit_id)
    there, year = found.there, cleaned(_PageQuery(request.GET))["year"]
    year = None if year is None else max(FIRST_DAY.year, min(year, there.today.year))
    span = Span.of(year, there.today, there.preferences.first_weekday)
    standing = standings_among([(there, found.item)], span.first, span.last)[found.item.id]
    charts = Charts(standing, span)
    context = _about(found) | {
        "standing": standing,
        "span": span,
        "earlier_year": (year or there.today.year) - 1 if year != FIRST_DAY.year else None,
        "later_year": year + 1 if year and year + 1 < there.today.year else None,
        "charts": charts,
        "notes": _notes(there, found.item, charts.days) if found.is_insider else [],
        "day_form": DayChoiceForm(),
        "summary_slots": filled(request, "summary", found),
        "page_slots": filled(request, "page", found),
    }
    return render_page(request, "habits/page.html", context)


@require_safe
def show_details(request: UserRequest, habit_id: str) -> HttpResponse:
    """The panel that links and search results open."""
    found = shown(request.viewer, Habit.TYPE, habit_id)
    standing = standings_among([(found.there, found.item)])[found.item.id]
    behind = reverse("habits:page", args=[found.item.id])
    context = _about(found) | {"standing": standing}
    return render_panel(request, "habits/details.html", context, behind=behind)


def _about(found: Shown[Habit]) -> dict[str, Any]:
    days = _week_until(found.there.today)
    return {"found": found, "habit": found.item, "is_own": found.is_insider, "days": days}


def _week_until(last: date) -> list[date]:
    return [last - timedelta(days=back) for back in range(6, -1, -1)]


def _notes(viewer: Viewer, habit: Habit, days: list[HabitDay]) -> list[DayNote]:
    """The latest first."""
    noted = [day for day in reversed(days) if day.has_note][:_NOTES_SHOWN]
    if not noted:
        return []
    entries = check_ins.on_days(viewer, habit.id, (day.date for day in noted))
    picture_ids = [each.picture_id for each in entries.values() if each.picture_id]
    pictures = files.find_many(viewer, picture_ids) if picture_ids else {}
    return [
        DayNote(day, entry, pictures.get(entry.picture_id or ""))
        for day in noted
        if (entry := entries.get(day.date))
    ]

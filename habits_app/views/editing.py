"""Making, changing and deleting a habit."""

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from habits_app import actions, ordering
from habits_app.forms import EditHabitForm, HabitForm, form_values
from habits_app.habit import Habit
from habits_app.repository import habits
from nexus_site.lib.fields import least_used_color
from nexus_site.reads.spaces import spaces
from nexus_site.web.pages import render_panel, saved
from nexus_site.web.request import UserRequest


@require_http_methods(["GET", "POST"])
def new_habit(request: UserRequest) -> HttpResponse:
    """`?space=` chooses its space."""
    viewer = request.viewer
    color = least_used_color([each.color for each in habits.own(viewer)])
    blank = Habit.model_construct(title="", color=color, space_id=request.GET.get("space"))
    form = HabitForm(request.POST or None, initial=dict(form_values(blank)))
    form.add_fields(spaces.short_list(viewer))
    if form.is_valid():
        with form.catching_refusals():
            actions.create_habit(viewer, **form.habit_fields)
            return saved(request, "Habit created", undo=True, close_panel=True)
    context = {"form": form, "habit": None}
    return render_panel(request, "habits/form.html", context, behind=reverse("habits:list"))


@require_http_methods(["GET", "POST"])
def edit_habit(request: UserRequest, habit_id: str) -> HttpResponse:
    viewer, habit = request.viewer, actions.own_habit(request.viewer, habit_id)
    form = EditHabitForm(request.POST or None, initial=form_values(habit), version=habit.version)
    form.add_fields(spaces.short_list(viewer))
    if form.is_valid():
        with form.catching_refusals():
            actions.edit_habit(viewer, habit.id, habit.version, **form.habit_fields)
            panel = reverse("habits:details", args=[habit.id]) if form.only else None
            return saved(request, "Habit saved", undo=True, panel=panel, close_panel=not panel)
    behind = reverse("habits:page", args=[habit.id])
    return render_panel(request, "habits/form.html", {"form": form, "habit": habit}, behind=behind)


@require_POST
def set_state(request: UserRequest, habit_id: str, message: str, **changes: bool) -> HttpResponse:
    """Pause, resume, archive or restore it."""
    actions.edit_habit(request.viewer, habit_id, None, **changes)
    return saved(request, message, undo=True)


@require_POST
def move_habit(request: UserRequest, habit_id: str) -> HttpResponse:
    """To just below the habit of `above_id`, or without one to the top."""
    ordering.move_habit(request.viewer, habit_id, request.POST.get("above_id", ""))
    return saved(request, "Habit moved", undo=True)


@require_POST
def delete_habit(request: UserRequest, habit_id: str) -> HttpResponse:
    actions.delete_habit(request.viewer, habit_id)
    return saved(request, "Habit deleted", undo=True, close_panel=True)

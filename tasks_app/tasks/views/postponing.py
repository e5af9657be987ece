"""Moving one task in time: by a key, by its chip on the calendar, or into Someday."""

from django import forms
from django.http import HttpResponse
from django.utils.text import Truncator
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from nexus_site.core.history_words import mid_sentence
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import local_date, parse_moment
from nexus_site.web import formats
from nexus_site.web.fields import DayField
from nexus_site.web.forms import cleaned
from nexus_site.web.offline import made_at
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest
from tasks_app.models.task import Task
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks import postponing


class PostponeForm(forms.Form):
    to = forms.ChoiceField(choices=[("day", "A day"), ("week", "Next week")], required=False)
    day = DayField(required=False)


class MoveChipForm(forms.Form):
    version = forms.IntegerField(error_messages={"required": "Reload the page and try again."})


@require_POST
def postpone_task(request: UserRequest, task_id: str) -> HttpResponse:
    """Put a task off by a day, `to` the next week, or until a `day`."""
    viewer, asked = request.viewer, cleaned(PostponeForm(request.POST))
    if asked["day"]:
        task = postponing.move_to_day(viewer, task_id, asked["day"])
    else:
        today = local_date(made_at(request), viewer.zone)
        task = postponing.postpone(viewer, task_id, to_next_week=asked["to"] == "week", today=today)
    return _moved(request, task)


@require_POST
def move_chip(request: UserRequest, task_id: str) -> HttpResponse:
    """Save where a task's chip was put down, from its `start` to its `end`."""
    tasks.get(request.viewer, task_id)
    version = cleaned(MoveChipForm(request.POST))["version"]
    try:
        start, end = (parse_moment(request.POST.get(name, "")) for name in ("start", "end"))
    except ValueError as error:
        raise InvalidInput(str(error)) from None
    task = postponing.move_chip(request.viewer, task_id, start, end, version)
    return trigger_client_event(_moved(request, task), "nexus:moved", {"version": task.version})


@require_POST
def put_aside(request: UserRequest, task_id: str) -> HttpResponse:
    """Put a task in Someday, or with `is_someday=false` take it out."""
    task = postponing.set_someday(
        request.viewer, task_id, request.POST.get("is_someday") != "false"
    )
    place = "put aside for Someday" if task.is_someday else "is back on the board"
    return saved(request, f"{_name(task)} {place}", undo=True)


def _moved(request: UserRequest, task: Task) -> HttpResponse:
    assert task.when
    when = mid_sentence(formats.when(task.when, request.viewer))
    return saved(
        request, f"{_name(task)} {'is due' if task.due_utc else 'starts'} {when}", undo=True
    )


def _name(task: Task) -> str:
    return f"“{Truncator(task.title).chars(60)}”"

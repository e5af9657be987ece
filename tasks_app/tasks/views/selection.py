"""One change to all the tasks that are selected, on the board or in the list."""

from django import forms
from django.http import HttpResponse
from django.views.decorators.http import require_POST

from nexus_site.lib.errors import InvalidInput
from nexus_site.web.fields import TagsField
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest
from tasks_app.tasks import actions
from tasks_app.tasks.forms import StatusField
from tasks_app.tasks.repository import tasks
from tasks_app.tasks.task import Priority


class ChangeForm(forms.Form):
    status = StatusField(required=False, empty_value=None)
    priority = forms.TypedChoiceField(
        choices=[(priority.value, priority.code) for priority in Priority],
        coerce=lambda value: Priority(int(value)),
        required=False,
        empty_value=None,
    )
    add_labels = TagsField()
    remove_labels = TagsField()


@require_POST
def change_selected(request: UserRequest) -> HttpResponse:
    """Set a status or a priority, or add or remove labels, under one undo."""
    # One field with spaces in it, as Django limits the number of fields.
    ids = list(dict.fromkeys(request.POST.get("ids", "").split()))
    form = ChangeForm(request.POST)
    if not ids:
        raise InvalidInput("Select some tasks first.")
    if not (form.is_valid() and any(form.cleaned_data.values())):
        raise InvalidInput("Choose a status, a priority or a label.")
    before = tasks.find_many(request.viewer, ids[: actions.MAX_BULK_IDS])
    after = actions.change_many(request.viewer, ids, **form.cleaned_data)
    changed = sum(task.version != before[task.id].version for task in after)
    return saved(request, _outcome(form, changed), undo=bool(changed))


def _outcome(form: ChangeForm, changed: int) -> str:
    if not changed:
        is_removal = form.cleaned_data["remove_labels"]
        return "No selected task has that label" if is_removal else "Nothing needed changing"
    subject = "1 task" if changed == 1 else f"{changed} tasks"
    if status := form.cleaned_data["status"]:
        return f"Moved {subject} to {status.label}"
    if priority := form.cleaned_data["priority"]:
        return f"Set {subject} to {priority.code}"
    return f"Changed the labels of {subject}"

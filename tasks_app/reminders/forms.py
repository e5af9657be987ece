from typing import Any

from django import forms
from django.http import QueryDict

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import resolve, wall_clock
from nexus_site.web.fields import MarkdownInput, Switch, TitleInput
from nexus_site.web.formats import duration
from nexus_site.web.forms import EditForm
from nexus_site.web.repeat import RepeatField, StartFields
from nexus_site.web.snoozing import WhenForm
from tasks_app.models.reminder import Reminder

_NAG_MINUTES = (1, 5, 10, 15, 30, 60, 120, 24 * 60)
# Those that mean the same on the form and on the reminder.
_PLAIN_FIELDS = {"title", "note", "rrule", "nag_minutes"}


def _nag_choices(*others: int) -> list[tuple[int | str, str]]:
    every = [(n, f"Every {duration(n)} until dismissed") for n in sorted({*_NAG_MINUTES, *others})]
    return [("", "Tell me once"), *every]


class ReminderForm(WhenForm):
    title = forms.CharField(widget=TitleInput("Remind me to…"))
    rrule = RepeatField(StartFields("date", "time"), offers_hourly=True, keeps_month_ends=True)
    nag_minutes = forms.TypedChoiceField(
        label="If I do not answer",
        choices=_nag_choices(),
        coerce=int,
        empty_value=None,
        required=False,
    )
    is_floating = forms.BooleanField(
        label="Keep this clock time when I change time zone", required=False, widget=Switch()
    )
    note = forms.CharField(
        required=False,
        # Leading spaces mean something in Markdown.
        strip=False,
        widget=MarkdownInput({"placeholder": "Details, in Markdown", "rows": 4}),
    )

    def reminder_fields(self, viewer: Viewer) -> dict[str, Any]:
        texts = {name: self.cleaned_data[name] for name in _PLAIN_FIELDS}
        return texts | self._timing(viewer)

    def _timing(self, viewer: Viewer) -> dict[str, Any]:
        is_floating = self.cleaned_data["is_floating"]
        trigger = self.wall_time if is_floating else resolve(self.wall_time, viewer.zone)
        return {"trigger_utc": trigger, "tzid": viewer.preferences.default_tzid}


class EditReminderForm(ReminderForm, EditForm):
    def __init__(self, data: QueryDict | None, reminder: Reminder, viewer: Viewer) -> None:
        shown = self.showing(wall_clock(reminder.trigger_utc, viewer.zone))
        initial = dict(reminder) | shown | {"is_floating": reminder.is_floating}
        super().__init__(data, initial=initial, version=reminder.version)
        # The API takes any number of minutes.
        nagging = self.fields["nag_minutes"]
        if reminder.nag_minutes and isinstance(nagging, forms.ChoiceField):
            nagging.choices = _nag_choices(reminder.nag_minutes)

    def reminder_changes(self, viewer: Viewer) -> dict[str, Any]:
        """Leaves the time alone unless the user touched it, seconds and zone included."""
        changes = self.changes
        texts = {name: changes[name] for name in changes.keys() & _PLAIN_FIELDS}
        return texts if texts == changes else texts | self._timing(viewer)


class AnswerForm(forms.Form):
    """What the Done and Dismiss buttons send, so that two tabs cannot skip two repeats."""

    version = forms.IntegerField(required=False)

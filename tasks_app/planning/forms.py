"""A proposal's scope as it travels in an address or a form."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.http import QueryDict

from nexus_site.core.preferences import MINUTES_A_DAY
from nexus_site.lib.errors import InvalidInput
from nexus_site.web.fields import DayField
from nexus_site.web.forms import Form
from tasks_app.planning.intervals import MINUTE, Interval
from tasks_app.planning.plan import Placement
from tasks_app.planning.situation import PlanScope

MOST_EDITS = 200


class ListField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[Any]:
        if len(value or ()) > MOST_EDITS:
            raise forms.ValidationError("A proposal cannot hold this many changes.")
        return list(value or ())


class PinsField(ListField):
    def to_python(self, value: Any) -> list[Placement]:
        try:
            return [_read_pin(text) for text in super().to_python(value)]
        except (ValueError, OverflowError, OSError):
            raise forms.ValidationError("This is not a block.") from None


class ScopeForm(Form):
    week = DayField(required=False)
    untick = ListField(required=False)
    tick = ListField(required=False)
    pin = PinsField(required=False)


class AcceptForm(ScopeForm):
    week = DayField()
    digest = forms.CharField()
    made_at = forms.DateTimeField()


def read(form_class: type[ScopeForm], data: QueryDict) -> dict[str, Any]:
    form = form_class(data)
    if not form.is_valid():
        raise InvalidInput("This is not a week that can be planned. Choose Plan my week again.")
    return form.cleaned_data


def scope_from(fields: dict[str, Any]) -> PlanScope:
    unticked, ticked = frozenset(fields["untick"]), frozenset(fields["tick"])
    return PlanScope(fields["week"], None, unticked, ticked, tuple(fields["pin"]))


def scope_fields(scope: PlanScope) -> list[tuple[str, str]]:
    return [
        ("week", str(scope.first_day)),
        *(("untick", task_id) for task_id in sorted(scope.unticked)),
        *(("tick", task_id) for task_id in sorted(scope.ticked)),
        *(("pin", pin_text(pin)) for pin in scope.pins),
    ]


def pin_text(pin: Placement) -> str:
    """The task, the start in minutes since 1970, and the length. editing.js writes it too."""
    return f"{pin.task_id}.{int(pin.span.start.timestamp()) // 60}.{pin.span.minutes}"


def _read_pin(text: str) -> Placement:
    task_id, minute, length = text.rsplit(".", 2)
    if not 0 < int(length) <= MINUTES_A_DAY:
        raise ValueError(length)
    start = datetime.fromtimestamp(int(minute) * 60, UTC)
    return Placement(Interval(start, start + int(length) * MINUTE), task_id)

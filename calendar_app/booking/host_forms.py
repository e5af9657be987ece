"""The forms in which a host sets up a booking page, and declines a booking."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from django import forms
from django.http import QueryDict

from calendar_app.actions.calendars import default_among, writable_among
from calendar_app.booking.page import MAX_QUESTIONS, BookingPage, HostRule
from calendar_app.repositories import calendars
from nexus_site.core.preferences import MINUTES_A_DAY
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.hours_form import HoursForm
from nexus_site.reads.members import active_members
from nexus_site.reads.spaces import spaces
from nexus_site.web.fields import Segmented, Switch, TitleInput
from nexus_site.web.formats import duration, lead_time
from nexus_site.web.forms import Form

_LENGTHS = (10, 15, 20, 30, 45, 60, 90, 120)
_BUFFERS = (5, 10, 15, 30, 45, 60)
_NOTICES = (60, 120, 240, 720, *(days * MINUTES_A_DAY for days in (1, 2, 3, 7)))
# The model has no None for these.
_ZERO_IF_BLANK = ("notice_minutes", "buffer_before_minutes", "buffer_after_minutes")


def _number(label: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(label=label, coerce=int, empty_value=None, required=False)


def _switch(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, widget=Switch, help_text=help_text)


def _boxes(label: str, help_text: str = "") -> forms.MultipleChoiceField:
    widget = forms.CheckboxSelectMultiple({"class": "booking-boxes"})
    return forms.MultipleChoiceField(
        label=label, required=False, widget=widget, help_text=help_text
    )


class BookingPageForm(HoursForm):
    """With no page, it starts from the defaults. `page_fields` is what to save."""

    title = forms.CharField(label="Title", widget=TitleInput("Intro call"))
    slug = forms.CharField(label="Link", required=False)
    description = forms.CharField(
        label="What guests read first", required=False, widget=forms.Textarea({"rows": 2})
    )
    location = forms.CharField(
        label="Place or link", required=False, help_text="Guests see it once they have booked."
    )
    minutes = forms.TypedChoiceField(label="Length", coerce=int)
    calendar_id = forms.ChoiceField(label="Add bookings to", required=False)
    is_active = _switch("Take bookings")
    protects_deadlines = _switch(
        "Protect my deadlines", "A time is not offered if taking it would make a task late."
    )
    needs_approval = _switch("Approve each booking", "Its time is held until you answer.")

    has_own_hours = _switch("Other hours than my working hours")
    notice_minutes = _number("Notice")
    horizon_days = forms.IntegerField(label="Days ahead", min_value=1)
    buffer_before_minutes = _number("Buffer before")
    buffer_after_minutes = _number("Buffer after")
    step_minutes = _number("Start every")
    daily_cap = forms.IntegerField(
        label="Most in a day",
        required=False,
        min_value=1,
        widget=forms.NumberInput({"placeholder": "No limit"}),
    )
    chooses_calendars = _switch("Choose the calendars", "Otherwise those that block time count.")
    busy_calendar_ids = _boxes("Busy in")

    space_id = forms.ChoiceField(label="Space", required=False)
    host_ids = _boxes("Hosts", "With none ticked, it is you. Others are asked to agree first.")
    host_rule = forms.ChoiceField(
        label="Offer times when",
        choices=[(HostRule.ALL.value, "All are free"), (HostRule.ANY.value, "Any one is free")],
        widget=Segmented,
    )

    def __init__(self, data: QueryDict | None, viewer: Viewer, page: BookingPage | None) -> None:
        self._shown = shown = page or BookingPage.model_construct(slug="", title="")
        hours = shown.hours or viewer.preferences.working_hours
        super().__init__(data, viewer, hours, shown.version)
        self.initial.update(dict(shown), has_own_hours=bool(shown.hours))
        self._offer("minutes", _LENGTHS, duration)
        self._offer("step_minutes", _LENGTHS[:6], duration, "Its length")
        self._offer("notice_minutes", _NOTICES, lead_time, "None")
        self._offer("buffer_before_minutes", _BUFFERS, duration, "None")
        self._offer("buffer_after_minutes", _BUFFERS, duration, "None")
        self._offer_calendars(viewer)
        self._offer_hosts(viewer)
        self._add_questions()

    def _offer(
        self, name: str, usual: Iterable[int], words: Callable[[int], str], blank: str = ""
    ) -> None:
        """The API can have stored a length that is not among the usual ones."""
        stored = self.initial[name]
        lengths = [(str(each), words(each)) for each in sorted(filter(None, {*usual, stored}))]
        self._set_choices(name, [("", blank), *lengths] if blank else lengths)
        self.initial[name] = stored or ""

    def _set_choices(self, name: str, choices: Iterable[tuple[str, str]]) -> None:
        cast(forms.ChoiceField, self.fields[name]).choices = list(choices)

    def _offer_calendars(self, viewer: Viewer) -> None:
        known, chosen = calendars.short_list(viewer), self._shown.busy_calendar_ids
        writable = {each.id: each.name for each in writable_among(viewer, known)}
        self._set_choices("calendar_id", writable.items() or [("", "Personal")])
        if self._shown.calendar_id not in writable:
            default = default_among(viewer, known)
            self.initial["calendar_id"] = default.id if default else ""
        self._set_choices("busy_calendar_ids", ((each.id, each.name) for each in known))
        busy = [it.id for it in known if (it.blocks_time if chosen is None else it.id in chosen)]
        self.initial.update(busy_calendar_ids=busy, chooses_calendars=chosen is not None)

    def _offer_hosts(self, viewer: Viewer) -> None:
        if not viewer.shared:
            for name in ("space_id", "host_ids", "host_rule"):
                del self.fields[name]
            return
        usable = [
            (space.id, space.title)
            for space in spaces.by_title(viewer)
            if space.id == self._shown.space_id
            or (viewer.is_member_of(space.id) and viewer.role_in(space.id).can_edit)
        ]
        self._set_choices("space_id", [("", "None"), *usable])
        people = {it.id: it.username for id_, _ in usable for it in active_members(viewer, id_)}
        self._set_choices("host_ids", sorted(people.items(), key=lambda it: it[1].casefold()))
        self.initial["host_ids"] = [id_ for id_ in self._shown.host_ids if id_ in people]

    def _add_questions(self) -> None:
        for number in range(MAX_QUESTIONS):
            label = f"Question {number + 1}"
            widget = forms.TextInput({"aria-label": label, "placeholder": "Add a question"})
            self.fields[f"question_{number}"] = forms.CharField(
                label=label, required=False, max_length=200, widget=widget
            )
            self.fields[f"required_{number}"] = forms.BooleanField(
                label=f"{label} is required",
                required=False,
                widget=forms.CheckboxInput({"aria-label": f"Required: {label.lower()}"}),
            )
        for number, question in enumerate(self._shown.questions):
            self.initial[f"question_{number}"] = question.label
            self.initial[f"required_{number}"] = question.is_required

    @property
    def questions(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"question_{it}"], self[f"required_{it}"]) for it in range(MAX_QUESTIONS)]

    def clean(self) -> dict[str, Any]:
        if not self.cleaned_data.get("has_own_hours"):
            return self.cleaned_data | {"hours": []}
        given = super().clean()
        if not (given["hours"] or self.errors):
            self.add_error("has_own_hours", "Switch on at least one day.")
        return given

    @property
    def page_fields(self) -> dict[str, Any]:
        given = self.cleaned_data
        fields = {name: given[name] for name in BookingPage.model_fields if name in given}
        fields |= {name: given[name] or 0 for name in _ZERO_IF_BLANK}
        fields |= {
            name: given[name] or None for name in ("calendar_id", "space_id") if name in given
        }
        fields["slug"] = given["slug"] or self._shown.slug
        fields["questions"] = [
            {"label": label, "is_required": given[f"required_{number}"]}
            for number in range(MAX_QUESTIONS)
            if (label := given[f"question_{number}"])
        ]
        return fields if given["chooses_calendars"] else fields | {"busy_calendar_ids": None}


class DeclineBookingForm(Form):
    reason = forms.CharField(
        label="A word for your guest", required=False, widget=forms.Textarea({"rows": 3})
    )

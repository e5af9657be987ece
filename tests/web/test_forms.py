from datetime import date, time

import pytest
from django import forms
from django.http import QueryDict
from django.utils.http import urlencode

from nexus_site.lib.errors import InvalidInput, VersionConflict
from nexus_site.lib.fields import Color
from nexus_site.web.fields import ColorField, DateInput, TagsField, TimeInput
from nexus_site.web.forms import EditForm
from notes_app.note import Note


class PlanForm(EditForm):
    field_for = {"start_utc": "day"}  # noqa: RUF012

    text = forms.CharField(widget=forms.Textarea)
    day = forms.DateField(widget=DateInput)
    at = forms.TimeField(widget=TimeInput)
    effort = forms.IntegerField(required=False)
    is_urgent = forms.BooleanField(required=False)
    color = ColorField(blank="None")
    tags = TagsField()


STORED = {
    "text": "one\ntwo",
    "day": date(2027, 3, 22),
    "at": time(9, 0),
    "effort": None,
    "is_urgent": True,
    "color": None,
    "tags": frozenset({"b", "a"}),
}
UNTOUCHED = {
    "text": "one\r\ntwo",
    "day": "2027-03-22",
    "at": "09:00",
    "effort": "",
    "is_urgent": "on",
    "color": "",
    "tags": "a, b",
}
OTHER_VALUES = {
    "text": "theirs",
    "day": date(2028, 1, 1),
    "at": time(10, 30),
    "effort": 0,
    "is_urgent": False,
    "color": Color.RED,
    "tags": frozenset(),
}


def send(shown, typed, stored=STORED, version=1):
    state = {"version": shown.version, "opened": shown.opened}
    return PlanForm(QueryDict(urlencode(typed | state)), initial=stored, version=version)


def as_shown(form):
    return {name: form.data[name] for name in form.fields if form.data.getlist(name)}


@pytest.fixture
def opened():
    return PlanForm(initial=STORED, version=1)


def test_changes_hold_only_what_the_user_changed(opened):
    form = send(opened, UNTOUCHED | {"tags": "#a, c,,"})
    assert form.is_valid()
    assert form.changes == {"tags": {"a", "c"}}


def test_a_newer_version_that_touches_no_field_is_no_conflict(opened):
    form = send(opened, UNTOUCHED | {"text": "mine"}, version=2)
    assert form.is_valid()
    assert form.changes == {"text": "mine"}


@pytest.mark.parametrize("name", OTHER_VALUES)
def test_a_field_that_only_the_other_side_changed_is_shown_and_not_reverted(opened, name):
    stored = STORED | {name: OTHER_VALUES[name]}
    stale = send(opened, UNTOUCHED, stored, version=2)
    assert not stale.is_valid()
    assert [(each.name, each.is_choice) for each in stale.differences] == [(name, False)]

    again = send(stale, as_shown(stale), stored, version=2)
    assert again.is_valid()
    assert again.cleaned_data[name] == OTHER_VALUES[name]
    assert again.changes == {}


@pytest.mark.parametrize(("keep", "changes"), [("mine", {"text": "mine"}), ("theirs", {})])
def test_the_user_chooses_when_both_sides_changed_a_field(opened, keep, changes):
    stored = STORED | {"text": "theirs"}
    stale = send(opened, UNTOUCHED | {"text": "mine"}, stored, version=2)
    assert not stale.is_valid()
    assert stale.differences == [("text", "Text", "mine", "theirs", True)]

    again = send(stale, as_shown(stale) | {"keep-text": keep}, stored, version=2)
    assert again.is_valid()
    assert again.changes == changes


def test_a_second_change_during_the_choice_is_shown_too(opened):
    stale = send(opened, UNTOUCHED | {"text": "mine"}, STORED | {"text": "theirs"}, version=2)
    assert not stale.is_valid()
    typed = as_shown(stale) | {"keep-text": "mine"}
    again = send(stale, typed, STORED | {"text": "third"}, version=3)
    assert not again.is_valid()
    assert again.differences[0].theirs == "third"


def test_losing_a_race_while_saving_leaves_the_form_stale(opened):
    raced = send(opened, UNTOUCHED | {"text": "mine"})
    with raced.catching_refusals():
        raise VersionConflict(Note())
    assert raced.non_field_errors()
    again = send(raced, as_shown(raced), STORED | {"text": "theirs"}, version=2)
    assert not again.is_valid()


@pytest.mark.parametrize(
    ("blamed", "shown_at"),
    [("text", "text"), ("start_utc", "day"), ("unknown", "__all__"), (None, "__all__")],
)
def test_a_refusal_appears_beside_its_field(opened, blamed, shown_at):
    form = send(opened, UNTOUCHED)
    with form.catching_refusals():
        raise InvalidInput("No.", blamed)
    assert form.errors == {shown_at: ["No."]}

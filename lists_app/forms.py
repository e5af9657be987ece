"""The forms of a list and of its items."""

import re
from collections.abc import Iterable
from typing import Any

from django import forms

from lists_app.films import FilmKind
from lists_app.models import MAX_ITEMS, ListItem, ListLayout
from nexus_site.core.space import Space
from nexus_site.features.community.showable import Visibility
from nexus_site.web.fields import MarkdownInput, Segmented, Switch, TagsField, TitleInput
from nexus_site.web.forms import EditForm, Form

_WITH_YEAR = re.compile(r"(?P<title>.*\S) \((?P<year>[12][0-9]{3})\)")
_KINDS = [(kind.value, kind.label) for kind in FilmKind]


class ListForm(Form):
    title = forms.CharField(widget=TitleInput("Name the list"))
    description = forms.CharField(
        required=False,
        strip=False,
        widget=MarkdownInput({"placeholder": "What holds these together", "rows": 4}),
    )
    tags = TagsField()
    layout = forms.ChoiceField(
        label="Show as",
        choices=[(each.value, each.value.capitalize()) for each in ListLayout],
        initial=ListLayout.POSTERS.value,
        widget=Segmented,
    )
    is_ranked = forms.BooleanField(label="Ranked, with numbers", required=False, widget=Switch)
    visibility = forms.ChoiceField(
        label="Who can see it",
        choices=[(each.value, each.label) for each in Visibility],
        initial=Visibility.PRIVATE.value,
    )

    def offer_spaces(self, spaces: Iterable[Space]) -> None:
        choices = [(it.id, it.title + " (shared)" * bool(it.shared_space_id)) for it in spaces]
        if choices:
            self.fields["space_id"] = forms.TypedChoiceField(
                label="Space",
                choices=[("", "No space"), *choices],
                required=False,
                empty_value=None,
            )


class EditListForm(ListForm, EditForm):
    pass


class QuickTitleForm(Form):
    """A year in brackets, as in "Alien (1979)", is taken from the title."""

    title = forms.CharField(max_length=1000, error_messages={"required": "Type a title."})
    kind = forms.ChoiceField(choices=_KINDS, required=False)

    def clean(self) -> dict[str, Any]:
        fields = {name: value for name, value in self.cleaned_data.items() if value}
        if found := _WITH_YEAR.fullmatch(fields.get("title", "")):
            fields |= {"title": found["title"], "year": int(found["year"])}
        return fields


class CommaListField(forms.CharField):
    def prepare_value(self, value: object) -> object:
        return ", ".join(map(str, value)) if isinstance(value, tuple) else value

    def clean(self, value: object) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, super().clean(value).split(","))))


class EditListItemForm(EditForm):
    title = forms.CharField(widget=TitleInput("Title"))
    kind = forms.ChoiceField(choices=_KINDS, widget=Segmented)
    year = forms.IntegerField(required=False, min_value=1, max_value=9999)
    minutes = forms.IntegerField(label="Length in minutes", required=False, min_value=1)
    genres = CommaListField(required=False, widget=forms.TextInput({"placeholder": "Drama, Crime"}))
    seasons = CommaListField(
        label="Episodes in each season",
        required=False,
        widget=forms.TextInput({"placeholder": "10, 8, 8"}),
    )
    imdb_id = forms.CharField(
        label="IMDb id or address",
        required=False,
        widget=forms.TextInput({"placeholder": "tt0078748"}),
    )
    tmdb_id = forms.IntegerField(label="TMDB id", required=False, min_value=1)
    curator_note = forms.CharField(
        label="Curator’s note",
        required=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "Everyone who sees the list reads this"}),
    )

    @classmethod
    def of(cls, item: ListItem, data: Any) -> "EditListItemForm":
        return cls(data or None, initial=dict(item), version=item.version)

    def clean_seasons(self) -> tuple[int, ...]:
        counts = self.cleaned_data["seasons"]
        if not all(count.isdecimal() and len(count) < 6 and int(count) for count in counts):
            raise forms.ValidationError("Give a number for each season, like 10, 8, 8.")
        return tuple(map(int, counts))

    def clean_imdb_id(self) -> str | None:
        found = re.search(r"\btt[0-9]{1,12}\b", typed := self.cleaned_data["imdb_id"])
        if typed and not found:
            raise forms.ValidationError("An IMDb id looks like tt0078748.")
        return found[0] if found else None


class PositionForm(Form):
    position = forms.IntegerField(min_value=1, max_value=MAX_ITEMS * 1000)


class RatingForm(Form):
    rating = forms.FloatField(required=False)


class EpisodeForm(Form):
    season = forms.IntegerField(min_value=1)
    number = forms.IntegerField(min_value=1)

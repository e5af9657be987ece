"""Form fields and widgets that more than one page uses."""

import json
from collections.abc import Iterable
from datetime import date
from functools import cache
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.urls import reverse_lazy
from django.utils.html import format_html
from django.utils.safestring import SafeString

from nexus_site.core.linkable import Mention
from nexus_site.lib.fields import Color
from nexus_site.lib.icons import Icon
from nexus_site.lib.moments import normalised
from nexus_site.lib.zones import zone_names
from nexus_site.web.rendering import render_html


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


class DayField(forms.DateField):
    """A date within the years that can be stored."""

    widget = DateInput

    def validate(self, value: date | None) -> None:
        super().validate(value)
        try:
            if value:
                normalised(value)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class TimeInput(forms.TimeInput):
    input_type = "time"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%H:%M")


class TitleInput(forms.TextInput):
    """A heading that can be typed in. Its label is only for screen readers."""

    def __init__(self, placeholder: str = "Title", *, autofocus: bool = True) -> None:
        attrs = {"class": "input--title", "placeholder": placeholder, "autocomplete": "off"}
        super().__init__({**attrs, "autofocus": autofocus})


class MarkdownInput(forms.Textarea):
    """Typing `[[` in it suggests items to link to."""

    def __init__(self, attrs: dict[str, Any]) -> None:
        suggesting = {
            "data-behaviour": "link-suggestions",
            "data-suggestions-url": reverse_lazy("suggest-links"),
            "aria-autocomplete": "list",
        }
        super().__init__(suggesting | attrs)

    def know_links(self, mentions: Iterable[Mention]) -> None:
        """Lets a suggestion avoid a title that means another item in this text."""
        if bound := [(each.name, each.target.id) for each in mentions if each.target]:
            self.attrs["data-links"] = json.dumps(bound)


class Switch(forms.CheckboxInput):
    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"class": "switch", "role": "switch", **(attrs or {})})


class ZoneSelect(forms.Select):
    """The places of `zone_names`, written once: a template takes 10 ms over so many options."""

    def __init__(self, blank: str = "") -> None:
        super().__init__()
        self.blank = blank
        # A zone that the list may lack, from a file or the API, which must survive saving.
        self.stored: str | None = None

    def offers(self, name: str) -> bool:
        return name == self.stored or name in zone_names()

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = format_html('<option value="">{}</option>', self.blank) if self.blank else ""
        options += _zone_options()
        if self.stored and self.stored not in zone_names():
            options += _zone_option(self.stored)
        chosen = format_html('<option value="{}"', value or "")
        options = options.replace(chosen, f"{chosen} selected", 1)
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, SafeString(options))


@cache
def _zone_options() -> str:
    return "".join(map(_zone_option, zone_names()))


def _zone_option(name: str) -> str:
    return format_html('<option value="{}">{}</option>', name, name.replace("_", " "))


class ZoneField(forms.TypedChoiceField):
    """`blank` names the choice of none."""

    widget: ZoneSelect

    def __init__(self, *, blank: str, **kwargs: Any) -> None:
        super().__init__(widget=ZoneSelect(blank), required=False, **kwargs)

    def valid_value(self, value: str) -> bool:
        return self.widget.offers(value)


class Segmented(forms.RadioSelect):
    """A few short choices, side by side."""

    template_name = "shared/widgets/segmented.html"

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        # Django's own form renderer does not look in the project's templates.
        return render_html(self.template_name, self.get_context(name, value, attrs))


class Swatches(Segmented):
    template_name = "shared/widgets/swatches.html"


class ColorField(forms.TypedChoiceField):
    """One of the twelve tints. `blank` names the choice of none, which cleans to None."""

    widget = Swatches

    def __init__(self, *, blank: str = "", label: str = "Colour", **kwargs: Any) -> None:
        choices = [("", blank)] if blank else []
        choices += [(color.value, color.value.capitalize()) for color in Color]
        super().__init__(
            choices=choices,
            coerce=Color,
            empty_value=None,
            required=not blank,
            label=label,
            **kwargs,
        )


class IconChoices(Segmented):
    template_name = "shared/widgets/icons.html"


class IconField(forms.TypedChoiceField):
    """The icon of a space or a project."""

    widget = IconChoices

    def __init__(self, **kwargs: Any) -> None:
        choices = [(icon.value, icon.name.capitalize()) for icon in Icon]
        super().__init__(choices=choices, coerce=Icon, **kwargs)


class TagsField(forms.Field):
    """Tags between commas, as a frozenset. A # before one is dropped."""

    def __init__(self, **kwargs: Any) -> None:
        widget = forms.TextInput({"placeholder": "Separate with commas", "autocomplete": "off"})
        super().__init__(required=False, widget=widget, **kwargs)

    def prepare_value(self, value: str | Iterable[str] | None) -> str:
        return value if isinstance(value, str) else ", ".join(sorted(value or ()))

    def to_python(self, value: str | None) -> frozenset[str]:
        tags = (tag.strip().removeprefix("#").strip() for tag in (value or "").split(","))
        return frozenset(filter(None, tags))

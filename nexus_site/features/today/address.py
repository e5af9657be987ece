"""What the page's address asks for."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from django import forms
from django.urls import reverse

from nexus_site.lib.moments import FIRST_YEAR, LAST_YEAR
from nexus_site.web.day_sources import Group
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import LONG_PAGE_SIZE, Extent

FIRST_DAYS = 7
MOST_DAYS = 112


class _QueryForm(forms.Form):
    only = forms.ChoiceField(required=False, choices=[(group, group) for group in Group])
    days = forms.IntegerField(required=False, min_value=1, max_value=MOST_DAYS)
    space = forms.SlugField(required=False, max_length=128)
    earlier = forms.BooleanField(required=False)


@dataclass(frozen=True)
class Address:
    # None is whichever day it is, so that the page turns over at midnight.
    day: date | None = None
    only: str = ""
    days: int = FIRST_DAYS
    # The most rows in a section.
    show: int = LONG_PAGE_SIZE
    # Whether a phone lists what is over.
    earlier: bool = False
    space: str = ""

    @classmethod
    def of(cls, request: UserRequest, day: date | None) -> Self:
        """A value that makes no sense is left out."""
        form = _QueryForm(request.GET)
        form.full_clean()
        given = {name: value for name, value in form.cleaned_data.items() if value}
        return cls(day, show=Extent.of(request, "show", LONG_PAGE_SIZE).end, **given)

    def url(self, **changes: Any) -> str:
        changed, plain = replace(self, **changes), Address()
        query = {
            name: int(value) if isinstance(value, bool) else value
            for name, value in vars(changed).items()
            if name != "day" and value != getattr(plain, name)
        }
        if changed.day is None:
            return reverse("today", query=query)
        return reverse("today-on", args=[changed.day], query=query)

    def url_of_day(self, day: date, today: date) -> str:
        """Empty beyond the years that can be stored."""
        if not FIRST_YEAR <= day.year <= LAST_YEAR:
            return ""
        return Address(None if day == today else day, self.only, space=self.space).url()

"""The Today page, and moving things to today from it."""

from collections.abc import Set
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from django import forms
from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.today.agenda import printed_rows, rows_by_day, sections_of
from nexus_site.features.today.summary import day_summary, up_next
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import DAY, FIRST_YEAR, LAST_YEAR, Window
from nexus_site.web.day_sources import day_groups, day_sources
from nexus_site.web.pages import render_page, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import LONG_PAGE_SIZE, Extent
from nexus_site.web.space_filter import space_filter_of

FIRST_DAYS = 7
MOST_DAYS = 112
# With fewer, the page has room to spare, and would ask for later days again and again.
_FEW_ROWS = 5


class _QueryForm(forms.Form):
    only = forms.ChoiceField(
        required=False, choices=lambda: [(each, each) for each in day_groups()]
    )
    days = forms.IntegerField(required=False, min_value=1, max_value=MOST_DAYS)
    space = forms.SlugField(required=False, max_length=128)
    earlier = forms.BooleanField(required=False)


@dataclass(frozen=True)
class TodayUrl:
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
        changed, plain = replace(self, **changes), TodayUrl()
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
        return TodayUrl(None if day == today else day, self.only, space=self.space).url()


@require_safe
def show_day(request: UserRequest, day: date | None = None) -> HttpResponse:
    """A day and those that follow it. A past day stands alone."""
    viewer, address = request.viewer, TodayUrl.of(request, day)
    day = day or viewer.today
    is_past = day < viewer.today
    days, left_out = rows_by_day(viewer, Window(day, 1 if is_past else address.days, viewer.zone))
    space_filter = space_filter_of(request)
    members = space_filter.member_ids(viewer)
    sections = sections_of(viewer, days, address.only, members)
    coming = up_next(viewer, days[day]) if day == viewer.today else None
    next_row = coming.row if coming else None
    context = {
        "space_filter": space_filter,
        "day": day,
        "is_past": is_past,
        "address": address,
        "sections": sections,
        "left_out": left_out,
        "drawn": [(each, printed_rows(each, address.show, next_row)) for each in sections],
        "summary": day_summary(viewer, day, days[day]),
        "up_next": coming,
        "cards": [card for each in day_sources().values() for card in each.cards(viewer, day)],
        "last_day": max(days),
    }
    ways_on = _ways_on(viewer, address, day, is_sparse=sum(map(len, days.values())) < _FEW_ROWS)
    return render_page(request, "today/page.html", context | ways_on)


@require_POST
def move_one(request: UserRequest, kind: str, movable_id: str) -> HttpResponse:
    source = day_sources().get(kind.upper())
    if source is None:
        raise NotFound
    use_case(source.move_to_today)(request.viewer, movable_id)
    return saved(request, "Moved to today", undo=True)


@require_POST
def move_overdue(request: UserRequest) -> HttpResponse:
    """All of it, shown or not, under one undo. `?space=` narrows it as it does the page."""
    count = _move_overdue(request.viewer, space_filter_of(request).member_ids(request.viewer))
    if not count:
        return saved(request, "No task is overdue")
    return saved(request, f"Moved {count:,} task{pluralize(count)} to today", undo=True)


@use_case
def _move_overdue(work: Work, members: Set[str] | None) -> int:
    count = 0
    for source in day_sources().values():
        for line in list(source.overdue(work.committed)):
            if line.can_move_to_today and (members is None or line.entry.id in members):
                source.move_to_today(work, line.entry.id)
                count += 1
    return count


def _ways_on(viewer: Viewer, address: TodayUrl, day: date, is_sparse: bool) -> dict[str, Any]:
    groups = {"": "All"} | {group: group.capitalize() for group in day_groups()}
    longer = MOST_DAYS if is_sparse else min(address.days * 2, MOST_DAYS)
    return {
        "filters": [(only, label, address.url(only=only)) for only, label in groups.items()],
        "previous_url": address.url_of_day(day - DAY, viewer.today),
        "next_url": address.url_of_day(day + DAY, viewer.today),
        "today_url": address.url_of_day(viewer.today, viewer.today),
        "earlier_url": address.url(earlier=not address.earlier),
        "more_rows_url": address.url(show=address.show + LONG_PAGE_SIZE),
        "more_days_url": address.url(days=longer) if longer > address.days else "",
        "onward_url": address.url_of_day(day + DAY * address.days, viewer.today),
    }

"""A list's series, one series, and what changed between two revisions."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST
from markupsafe import Markup

from mail_app.links.mail_link import MailSubject, links_of
from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.patches.comparison import PatchChange, interdiff, pair_patches
from mail_app.patches.effort import review_minutes
from mail_app.patches.series import PatchSeries, SeriesState
from mail_app.reading.bodies import render_body
from mail_app.series import reading
from mail_app.series.api import mbox_response
from mail_app.series.reviews import is_finished, review_series, review_task
from mail_app.series.rows import ALL, position_of
from mail_app.series.states import set_state, states_of
from mail_app.store.reading import messages
from mail_app.views.frame import frame
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.web.formats import duration
from nexus_site.web.pages import render_page, saved
from nexus_site.web.request import UserRequest

PAGE_SIZE = 30
# A page of open series looks through this many times its size at most.
_PAGES_LOOKED_THROUGH = 10
_PATCHES_A_PAGE = 100
_COMPARED_A_PAGE = 15
# Pygments takes most of a page's time, so a longer comparison colours only whole lines.
_LINES_WITH_SYNTAX = 150
_CHOSEN_STATES = (SeriesState.REVIEWING, SeriesState.CHANGES_ASKED, SeriesState.ACCEPTED)


class SeriesRow(NamedTuple):
    series: PatchSeries
    state: SeriesState
    url: str


def series_url(mailing_list: MailingList, key: str, route: str = "mail:series") -> str:
    return reverse(route, args=[mailing_list.id, reading.series_id(mailing_list, key)])


def rows_of(
    viewer: Viewer, mailing_list: MailingList, some: Sequence[PatchSeries]
) -> list[SeriesRow]:
    states = states_of(viewer, mailing_list, some)
    return [SeriesRow(it, states[it.key], series_url(mailing_list, it.key)) for it in some]


def listed_rows(
    request: UserRequest,
    mailing_list: MailingList,
    index: str,
    is_wanted: Callable[[SeriesRow], bool] = lambda _: True,
) -> dict[str, Any]:
    """One page, newest first, with the position from which older ones follow."""
    cursor = request.GET.get("before")
    found = reading.listed_series(mailing_list, index, cursor, PAGE_SIZE + 2, True)
    rows: list[SeriesRow] = []
    for _ in range(_PAGES_LOOKED_THROUGH):
        some = list(islice(found, PAGE_SIZE))
        rows += filter(
            is_wanted, rows_of(request.viewer, mailing_list, [it.series for _, it in some])
        )
        if len(some) < PAGE_SIZE or len(rows) >= PAGE_SIZE:
            break
    return {"rows": rows, "older": some[-1][0] if next(found, None) else None}


@require_GET
def series_list(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    """The open series, all of them, or those in one state."""
    mailing_list = mailing_lists.get(request.viewer, mailing_list_id)
    shown = request.GET.get("state", "").upper()
    if shown in _CHOSEN_STATES:
        page = _rows_in_state(request, mailing_list, SeriesState(shown))
    else:
        page = listed_rows(request, mailing_list, ALL, lambda it: shown == ALL or it.state.is_open)
    filters = {"": "Open", **{each.value: each.label for each in _CHOSEN_STATES}, ALL: "All"}
    context = {"filters": filters, "shown": shown if shown in filters else "", **page}
    return _render(request, mailing_list, "mail/series_list.html", context)


def _rows_in_state(
    request: UserRequest, mailing_list: MailingList, state: SeriesState
) -> dict[str, Any]:
    """Only a series with a link can be in a chosen state. The latest to be put in it come first."""
    viewer, before = request.viewer, request.GET.get("before")
    links = {
        f"{each.updated_at.isoformat()}{each.key}": each.key
        for each in links_of(viewer, mailing_list)
        if each.about is MailSubject.SERIES and each.state is state
    }
    places = sorted((each for each in links if not before or each < before), reverse=True)
    found = filter(
        None, (reading.find_series(mailing_list, links[it]) for it in places[:PAGE_SIZE])
    )
    rows = rows_of(viewer, mailing_list, list({position_of(it): it for it in found}.values()))
    older = places[PAGE_SIZE - 1] if len(places) > PAGE_SIZE else None
    return {"rows": [each for each in rows if each.state is state], "older": older}


def _series(request: UserRequest, mailing_list_id: str, series_id: str) -> reading.ListedSeries:
    if series_id.rpartition("-")[0] != mailing_list_id:
        raise NotFound("This series does not exist, or has expired.")
    return reading.get_series(request.viewer, series_id)


def _render(
    request: UserRequest, mailing_list: MailingList, template: str, context: dict[str, Any]
) -> HttpResponse:
    return render_page(request, template, frame(request, mailing_list, "series") | context)


def _part_of(request: UserRequest, count: int, size: int) -> range:
    asked = request.GET.get("start", "")
    start = min(int(asked), count) if asked.isdecimal() and len(asked) < 6 else 0
    return range(start, min(start + size, count))


@require_GET
def read_series(request: UserRequest, mailing_list_id: str, series_id: str) -> HttpResponse:
    """Its patches with their trailers, its revisions and its state."""
    viewer = request.viewer
    mailing_list, series = _series(request, mailing_list_id, series_id)
    revisions = reading.all_revisions(mailing_list, series)
    patches = reading.patches_to_apply(mailing_list, series)
    covers = messages(mailing_list, [series.lead_key] if series.has_cover else [])
    task = review_task(viewer, mailing_list, revisions)
    context = {
        "series": series,
        "series_id": reading.series_id(mailing_list, series.key),
        "state": states_of(viewer, mailing_list, [series])[series.key],
        "states": list(SeriesState),
        "revisions": [(each, series_url(mailing_list, each.key)) for each in revisions],
        "previous": next((each for each in revisions if each.key == series.previous_key), None),
        "patches": patches,
        "own_keys": set(series.message_keys),
        "part": _part_of(request, len(patches), _PATCHES_A_PAGE),
        "missing": series.missing_numbers if len(patches) == len(series.patches) else [],
        "minutes": review_minutes(patches),
        "cover": next((render_body(each.body) for each in covers.values()), None),
        "task": task and kind_named(task.TYPE).reference(viewer, task),
        "is_reviewed": task and is_finished(task),
    }
    return _render(request, mailing_list, "mail/series.html", context)


@require_GET
def download_series(request: UserRequest, mailing_list_id: str, series_id: str) -> HttpResponseBase:
    """An mbox for `git am`."""
    return mbox_response(*_series(request, mailing_list_id, series_id))


@require_POST
def change_state(request: UserRequest, mailing_list_id: str, series_id: str) -> HttpResponse:
    """Put a series in another state."""
    found, state = _series(request, mailing_list_id, series_id), request.POST.get("state", "")
    if state not in SeriesState.__members__:
        raise InvalidInput("Choose one of the states.", "state")
    is_changed = set_state(request.viewer, *found, SeriesState(state))
    return saved(request, f"Marked as {SeriesState(state).label.lower()}", undo=is_changed)


@require_POST
def review(request: UserRequest, mailing_list_id: str, series_id: str) -> HttpResponse:
    """Put the review of a series on this week."""
    task, is_changed = review_series(request.viewer, *_series(request, mailing_list_id, series_id))
    effort = f": {duration(task['effortMinutes'])}" if task["effortMinutes"] else ""
    text = f"Review added to this week{effort}" if is_changed else "This review is among your tasks"
    return saved(request, text, undo=is_changed)


@require_GET
def compare_revisions(request: UserRequest, mailing_list_id: str, series_id: str) -> HttpResponse:
    """What changed since the revision before, or since the one that `from` names."""
    mailing_list, series = _series(request, mailing_list_id, series_id)
    earlier = list(reading.earlier_revisions(mailing_list, series))
    asked = [each for each in earlier if each.key == request.GET.get("from")]
    old = next(iter(asked or earlier), None)
    patches = (reading.patches_to_apply(mailing_list, each) for each in (old or series, series))
    changes = pair_patches(*patches) if old else []
    part = _part_of(request, len(changes), _COMPARED_A_PAGE)
    context = {
        "series": series,
        "url": series_url(mailing_list, series.key),
        "old": old,
        "earlier": earlier[::-1],
        "changes": changes,
        "part": part,
        "shown": list(_with_interdiffs(mailing_list, changes[part.start : part.stop])),
    }
    return _render(request, mailing_list, "mail/series_changes.html", context)


def _with_interdiffs(
    mailing_list: MailingList, changes: Sequence[PatchChange]
) -> Iterable[tuple[PatchChange, Markup | None]]:
    """None stands for patches that are too long to compare."""
    texts = [_interdiff_of(mailing_list, each) for each in changes]
    has_syntax = sum(each.count("\n") for each in texts if each) <= _LINES_WITH_SYNTAX
    for change, text in zip(changes, texts, strict=True):
        if text:
            yield change, render_body(text, has_syntax=has_syntax)
        else:
            yield change, None if text is None else Markup()


def _interdiff_of(mailing_list: MailingList, change: PatchChange) -> str | None:
    old, new = (each.key if each else "" for each in (change.old, change.new))
    found = messages(mailing_list, [old, new]) if old and new and old != new else {}
    return interdiff(found[old].body, found[new].body) if len(found) == 2 else ""

"""The list of what has fired, and the answers that any toast offers."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from nexus_site.core.kinds import kind_named
from nexus_site.core.notifications import (
    Notification,
    alert_for,
    answer_done,
    answer_snooze,
    mark_all_seen,
    mark_seen,
    notifications,
)
from nexus_site.core.paging import Paging
from nexus_site.core.targets import references_to
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Moment
from nexus_site.web import formats
from nexus_site.web.pages import render_page, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import LONG_PAGE_SIZE, Extent
from nexus_site.web.snoozing import snooze_dialog, snooze_time_named

_ANSWERED_WITHIN = timedelta(days=2)
_MOST_WITH_REPLIES = 10


@require_safe
def list_notifications(request: UserRequest) -> HttpResponse:
    """Show what has fired, newest first."""
    viewer, extent = request.viewer, Extent.of(request, "show", LONG_PAGE_SIZE)
    listing = notifications.page(viewer, Paging(limit=extent.end), descending=True)
    references = references_to(viewer, (each.target for each in listing.items))
    context = {
        "rows": [(each, references.get(each.target)) for each in listing.items],
        "answers": dict(_answers(viewer, listing.items)),
        "replies": dict(_replies(viewer, listing.items)),
        "unseen": notifications.unseen_count(viewer),
        "more": extent if listing.next else None,
    }
    return render_page(request, "notifications/list.html", context)


def _answers(viewer: Viewer, listed: Iterable[Notification]) -> Iterator[tuple[str, str]]:
    """The button of each recent one that can still be answered here, by its id."""
    for each in listed:
        label = "" if each.topic else kind_named(each.item_type).alerts.done_label
        if label and viewer.now - each.fired_at < _ANSWERED_WITHIN and alert_for(viewer, each):
            yield each.id, label


def _replies(viewer: Viewer, listed: Iterable[Notification]) -> Iterator[tuple[str, object]]:
    """Each costs a read, so only the newest few that are unseen have them."""
    for each in islice((it for it in listed if it.topic and not it.is_seen), _MOST_WITH_REPLIES):
        if alert := alert_for(viewer, each):
            yield each.id, alert.context.get("replies")


@require_POST
def see_all(request: UserRequest) -> HttpResponse:
    """Close every toast, and leave the items as they are."""
    mark_all_seen(request.viewer)
    return saved(request)


@require_POST
def close_alert(request: UserRequest, notification_id: str) -> HttpResponse:
    """Close a toast in every tab, and leave its item as it is."""
    mark_seen(request.viewer, notification_id)
    return saved(request)


@require_POST
def finish_alert(request: UserRequest, notification_id: str) -> HttpResponse:
    """Answer Done."""
    answer_done(request.viewer, notification_id)
    return saved(request)


@require_POST
def snooze_quickly(request: UserRequest, notification_id: str, choice: str) -> HttpResponse:
    """Snooze until one of the quick times, counted from the click."""
    return _snooze(request, notification_id, snooze_time_named(request.viewer, choice))


@require_http_methods(["GET", "POST"])
def snooze_until(request: UserRequest, notification_id: str) -> HttpResponse:
    """Snooze until a time that the user chooses."""
    title = notifications.get_shown(request.viewer, notification_id).title
    behind = reverse("notifications")
    return snooze_dialog(request, title, behind, lambda at: _snooze(request, notification_id, at))


def _snooze(request: UserRequest, notification_id: str, until: Moment) -> HttpResponse:
    answer_snooze(request.viewer, notification_id, until)
    return saved(request, f"Snoozed: {formats.when(until, request.viewer)}", undo=True)

"""What an open page polls: whether anything has changed, what has fired, and when to ask again."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from http import HTTPStatus
from itertools import islice
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_not_required, login_required
from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from nexus_site.core.account import Account
from nexus_site.core.cache import AccountCache
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_named, kind_of
from nexus_site.core.notifications import Notification, mark_seen, notifications
from nexus_site.core.timeline import entities_near
from nexus_site.core.use_case import in_chunks
from nexus_site.lib.moments import Window
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest
from nexus_site.workspace.quiet_polls import receipt_for, state_of, still_stands

MAX_ALERTS = 3
# The worker acts just after the due time. The page asks often until it has, for this long at most.
WORKER_GRACE = timedelta(seconds=10)
ASK_AGAIN = timedelta(milliseconds=400)


class Alert(NamedTuple):
    notification: Notification
    item: Entity
    context: Mapping[str, Any]


class DueTime(NamedTuple):
    at: datetime
    item_id: str


# Both are keyed by revision, so a poll that finds nothing new reads nothing of its own.
_alerts: AccountCache[list[Alert]] = AccountCache(capacity=2_000)
_due_times: AccountCache[list[DueTime]] = AccountCache(capacity=50_000)


@login_not_required
@require_safe
def poll(request: UserRequest) -> HttpResponse:
    """Answer the page's poll. A page that has `heard` of this state keeps its last answer."""
    if still_stands(request, request.GET.get("receipt", "")):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return _signed_in_poll(request)


@login_required
def _signed_in_poll(request: UserRequest) -> HttpResponse:
    account = request.account
    # Taken first: settling alerts is a change, which may uncover others for the next poll.
    state = state_of(account)
    if request.GET.get("heard") == state:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    alerts = _alerts.get(account, account.revision.number, lambda: _waiting_alerts(account))
    wait = _time_until_due(account, alerts)
    more = notifications.unseen_count(account) - MAX_ALERTS
    return JsonResponse(
        {
            "state": state,
            "revision": account.revision.number,
            "userVersion": account.user_version,
            "nextDueInMs": wait and wait // timedelta(milliseconds=1),
            "alerts": [_rendered(alert, account) for alert in alerts],
            **({"moreAlerts": more} if more > 0 else {}),
        },
        headers={"Nexus-Receipt": receipt_for(request, state)},
    )


def _waiting_alerts(account: Account) -> list[Alert]:
    """The newest few. Those that no longer hold are settled, so that they hide no others."""
    alerts, orphans = [], []
    for notification in islice(notifications.unseen(account), MAX_ALERTS):
        kind = kind_named(notification.item_type)
        item = kind.repository.find(account, notification.item_id)
        if item and (context := kind.alerts.context(account, item, notification)) is not None:
            alerts.append(Alert(notification, item, context))
        else:
            orphans.append(notification.id)
    in_chunks(account, orphans, mark_seen)
    return alerts


def _rendered(alert: Alert, account: Account) -> dict[str, str]:
    notification, item, details = alert
    context = {"account": account, "notification": notification, "item": item, **details}
    return {
        # With these in its id, the toast is redrawn when its item is edited, and by a nag.
        "id": f"{notification.id}.{item.version}.{notification.nag_count}",
        "html": render_html(kind_of(item).alerts.template, context).strip(),
    }


def _time_until_due(account: Account, alerts: list[Alert]) -> timedelta | None:
    key = (account.revision.number, account.user_version, account.today)
    fired = {each.item_id: each.nagged_at or each.fired_at for each, _, _ in reversed(alerts)}
    for at, item_id in _due_times.get(account, key, lambda: sorted(_due_soon(account))):
        has_fired = item_id in fired and at <= fired[item_id]
        if at > account.now - WORKER_GRACE and not has_fired:
            return max(at - account.now, ASK_AGAIN)
    return None


def _due_soon(account: Account) -> Iterator[DueTime]:
    """For what is on the timeline around today and tomorrow, and shows a toast."""
    just_before = replace(account, now=account.now - WORKER_GRACE)
    for item in entities_near(account, Window(account.today, 2, account.zone)):
        due = kind_of(item).due
        if not (due and due.raises_alerts):
            continue
        if first := due.first_due(just_before, item):
            # One that was saved with a time already past fires straight away.
            yield DueTime(max(first, item.updated_at), item.id)
        if following := due.next_due(just_before, item, just_before.now):
            yield DueTime(following, item.id)

"""The answers that the service worker sends while no page is open."""

from datetime import timedelta
from http import HTTPStatus

from django.http import HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.views.decorators.http import require_POST, require_safe

from nexus_site.core.notifications import answer_done, answer_snooze
from nexus_site.features.channels import devices
from nexus_site.features.channels.senders import push
from nexus_site.lib.errors import NotFound
from nexus_site.web.request import UserRequest

SNOOZE = timedelta(minutes=10)


@require_safe
def csrf_token(request: UserRequest) -> HttpResponse:
    """A service worker cannot read the cookie in every browser. No other site can read this."""
    return JsonResponse({"token": get_token(request)})


@require_safe
def renewal_key(request: UserRequest) -> HttpResponse:
    """What a browser that has lost its subscription subscribes with again. Null if it may not."""
    try:
        devices.check_renewable(request.viewer, request.session)
    except NotFound:
        return JsonResponse({"key": None})
    return JsonResponse({"key": push.public_key()})


@require_POST
def done(request: UserRequest, notification_id: str) -> HttpResponse:
    """Done, on a system notification."""
    answer_done(request.viewer, notification_id)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@require_POST
def snooze(request: UserRequest, notification_id: str) -> HttpResponse:
    """Snooze, on a system notification."""
    answer_snooze(request.viewer, notification_id, request.viewer.now + SNOOZE)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)

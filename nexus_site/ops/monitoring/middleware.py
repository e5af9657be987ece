"""Gives each request an id and a line in the log."""

import logging
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from nexus_site.ops.monitoring.activity import Activity, during, label_of

logger = logging.getLogger("nexus_site.requests")

_PROBES = {"/healthz", "/metrics"}
_METHODS = {
    *("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"),
    *("PROPFIND", "PROPPATCH", "REPORT", "MKCALENDAR", "MKCOL", "MOVE", "COPY"),
}


class MonitoringMiddleware:
    """Goes first, so that it sees every response."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path in _PROBES:
            # Load balancers and Prometheus call a host by its address, not by an allowed name.
            request.META["HTTP_HOST"] = "localhost"
        method = request.method if request.method in _METHODS else "OTHER"
        activity = request.activity = Activity("unmatched", method)  # type: ignore[attr-defined]
        with during(activity):
            response = self.get_response(request)
            activity.name, activity.status = _route(request), response.status_code
        response["X-Request-ID"] = activity.id
        level = logging.ERROR if response.status_code >= 500 else logging.INFO
        if logger.isEnabledFor(level):
            logger.log(level, "request", extra={"fields": _fields(request, activity)})
        return response


def _route(request: HttpRequest) -> str:
    """The pattern, since a path can hold a secret or a name."""
    if request.resolver_match:
        return f"/{request.resolver_match.route}"
    return "static" if request.path.startswith(settings.STATIC_URL) else "unmatched"


def _fields(request: HttpRequest, activity: Activity) -> dict[str, object]:
    fields: dict[str, object] = {
        "request_id": activity.id,
        "method": activity.method,
        "route": activity.name,
        "status": activity.status,
        "ms": round(activity.seconds * 1000, 1),
    }
    if viewer := getattr(request, "viewer", None):
        fields["user_id"] = viewer.user_id
        fields["partition"] = label_of(viewer.partition.key)
    if activity.call_count:
        fields["table_calls"] = activity.call_count
        fields["read_units"] = round(activity.read_units, 1)
        fields["write_units"] = activity.write_units
    return fields

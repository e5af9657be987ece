"""The addresses that Prometheus, load balancers and start-up scripts poll."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from nexus_site.core.connection import table
from nexus_site.store import Key, StoreError


@login_not_required
@require_safe
def scrape(request: HttpRequest) -> HttpResponse:
    """Answer whoever has the metrics token. With none set, there is no such page."""
    if not settings.NEXUS_METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.NEXUS_METRICS_TOKEN):
        return HttpResponse(
            "Send the metrics token as Authorization: Bearer.\n",
            status=401,
            content_type="text/plain",
            headers={"WWW-Authenticate": "Bearer"},
        )
    from nexus_site.ops.monitoring.metrics import exposition

    return HttpResponse(exposition(), content_type="text/plain; version=0.0.4; charset=utf-8")


@login_not_required
@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """200 when the table answers."""
    try:
        table().get(Key("HEALTH", "HEALTH"))
    except StoreError:
        return HttpResponse("The table does not answer.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")

"""The address that load balancers and start-up scripts poll."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from nexus_site.core.connection import table
from nexus_site.store import Key, StoreError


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

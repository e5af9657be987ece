"""What a zone's box offers as a city is typed."""

from zoneinfo import ZoneInfo

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from nexus_site.lib.moments import utc_now
from nexus_site.lib.zone_search import zones_matching

SHOWN = 8


@login_not_required
@require_safe
def suggest_zones(request: HttpRequest) -> HttpResponse:
    """List the zones for `?q=`. The sign-up form asks too, and the answer is the same for all."""
    now = utc_now()
    zones = [
        {**match._asdict(), "offset": f"UTC{now.astimezone(ZoneInfo(match.zone)).isoformat()[-6:]}"}
        for match in zones_matching(request.GET.get("q", ""))[:SHOWN]
    ]
    return JsonResponse({"zones": zones})

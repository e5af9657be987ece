"""The export in the API."""

from django.http import StreamingHttpResponse
from ninja import Router

from calendar_app.ical.export import export_response
from nexus_site.api.requests import ApiRequest

router = Router(tags=["calendars"])

_FILE = {"description": "The calendar (RFC 5545)", "content": {"text/calendar": {}}}


@router.get("calendars/{calendar_id}/export.ics", openapi_extra={"responses": {200: _FILE}})
def export_calendar(request: ApiRequest, calendar_id: str) -> StreamingHttpResponse:
    """Download a calendar, with everything that its events were imported with."""
    return export_response(request.viewer, calendar_id)

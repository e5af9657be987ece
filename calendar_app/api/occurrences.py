"""What happens on a range of days, in the API."""

from typing import Any

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from calendar_app.kinds import in_calendars
from calendar_app.occurrences import EventRow
from calendar_app.repositories import calendars
from nexus_site.api.requests import ApiRequest, WindowParams
from nexus_site.api.responses import as_json
from nexus_site.core.entity import Value
from nexus_site.reads.agenda import agenda_of
from nexus_site.reads.timeline import rows_near

router = Router(tags=["events"], by_alias=True)


class OccurrenceParams(WindowParams):
    calendar_id: str | None = None


class ListedOccurrence(Value):
    type: str
    id: str
    recurrence_id: str | None
    title: str
    is_all_day: bool
    start_utc: str
    end_utc: str


class Occurrences(BaseModel):
    items: list[ListedOccurrence]
    left_out: dict[str, Any] | None = Field(None, alias="leftOut")


@router.get("occurrences", response=Occurrences)
def list_occurrences(request: ApiRequest, params: Query[OccurrenceParams]) -> HttpResponse:
    """Each uncancelled occurrence that overlaps those local days, by start."""
    viewer, window = request.viewer, params.window(request.viewer.zone)
    near = [row for row in rows_near(viewer, window) if isinstance(row, EventRow)]
    if params.calendar_id:
        # Before expanding, so that other calendars do not count towards the limit.
        near = in_calendars(near, {calendars.get(viewer, params.calendar_id).id})
    entries, left_out = agenda_of(viewer, near, window, with_hidden=True)
    items = [entry.as_json() for entry in entries if not entry.is_cancelled]
    return as_json({"items": items} | left_out.as_json())

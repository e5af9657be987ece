"""Evenings in the API."""

from typing import Annotated

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from lists_app.actions import shown_item
from lists_app.evenings import times
from lists_app.evenings.actions import book_evening
from nexus_site.api.actions import proposable
from nexus_site.api.requests import ApiRequest, Body
from nexus_site.api.responses import as_json
from nexus_site.core.entity import Value
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import Instant

router = Router(tags=["lists"], by_alias=True)

_EVENINGS = "lists/{list_id}/items/{list_item_id}/evenings"
_Minutes = Annotated[int, Field(ge=5, le=times.LONGEST_MINUTES)] | None


class EveningParams(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    member_id: list[str] = Field(default=[], max_length=100)
    minutes: _Minutes = None


class EveningBody(Body):
    start_utc: Instant | None = None
    member_ids: tuple[str, ...] = Field(default=(), max_length=100)
    minutes: _Minutes = None


class FreeEvening(Value):
    start_utc: Instant
    end_utc: Instant


class FreeEvenings(Value):
    items: list[FreeEvening]
    unchecked_ids: list[str] = Field(description="Members who do not share their busy times.")


@router.get(_EVENINGS, response=FreeEvenings)
def list_evenings(
    request: ApiRequest, list_id: str, list_item_id: str, params: Query[EveningParams]
) -> HttpResponse:
    """The next evenings on which the title fits, for the caller and those members."""
    viewer = request.viewer
    _, item = shown_item(viewer, list_id, list_item_id)
    people = times.chosen_companions(viewer, params.member_id)
    free = times.free_evenings(viewer, people, params.minutes or times.minutes_for(item))
    return as_json(
        FreeEvenings(
            items=[FreeEvening(start_utc=start, end_utc=end) for start, end in free],
            unchecked_ids=[each.id for each in people if not each.shares_busy_times],
        )
    )


@router.post(_EVENINGS, response={201: dict[str, object]})
@proposable
def plan_evening(
    request: ApiRequest, list_id: str, list_item_id: str, body: EveningBody
) -> HttpResponse:
    """Makes the event, and answers with it. A time at which someone is busy is refused."""
    shown_item(request.viewer, list_id, list_item_id)
    if body.start_utc is None:
        raise InvalidInput("Give the time at which it starts.", "start_utc")
    details = body.start_utc, body.member_ids, body.minutes
    return as_json(book_evening(request.viewer, list_id, list_item_id, *details), 201)

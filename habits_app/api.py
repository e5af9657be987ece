"""Habits and check-ins in the API."""

import datetime
from typing import Annotated

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import AfterValidator, BaseModel, Field, StrictInt

from habits_app import actions
from habits_app.habit import Habit
from habits_app.kind import habit_kind
from habits_app.repository import check_ins, habits
from habits_app.schedule import Per
from habits_app.sent import SentCheckIn, SentHabit, as_sent, is_miss, sent_check_in
from nexus_site.api.actions import as_tool, proposable
from nexus_site.api.item_routes import add_item_routes
from nexus_site.api.requests import MAX_DAYS, ApiRequest, Body, PageParams, expected_version
from nexus_site.api.responses import PageOf, listed, no_content, whole
from nexus_site.core.linkable import AskedLink
from nexus_site.core.paging import Listing
from nexus_site.features.community.showable import Visibility
from nexus_site.features.community.showing import shown, shown_in
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import normalised

router = Router(tags=["habits"], by_alias=True)


class HabitBody(Body):
    """Say how often with `times` and `per`, or with `weekdays` (Monday is 0). With neither it is
    daily. A `target` is the number for one day, and without one a day is a yes or a no."""

    title: str = ""
    description: str = ""
    color: Color = Color.GREEN
    times: StrictInt = 1
    per: Per = Per.DAY
    weekdays: tuple[StrictInt, ...] | None = None
    target: float | None = None
    is_at_most: bool = False
    unit: str | None = None
    minutes: StrictInt | None = None
    reminder_time: datetime.time | None = None
    is_paused: bool = False
    is_archived: bool = False
    visibility: Visibility = Visibility.PRIVATE
    space_id: str | None = None
    links: tuple[AskedLink, ...] = ()

    @property
    def given(self) -> dict[str, object]:
        given, cleared = super().given, {"weekdays": self.weekdays or (), "unit": self.unit or ""}
        return given | {name: value for name, value in cleared.items() if name in given}


class HabitParams(PageParams):
    space_id: str | None = None
    include_archived: bool = False


class CheckInBody(Body):
    value: float | None = Field(default=None, description="Leave it out for a plain yes.")
    is_skipped: bool = False
    note: str | None = None
    picture_id: str | None = Field(default=None, description="The id of an image among `files`.")


class DaysParams(BaseModel):
    first: Annotated[datetime.date, AfterValidator(normalised)] | None = Field(
        default=None, alias="from"
    )
    days: int = Field(default=7, ge=1, le=MAX_DAYS)
    include_missed: bool = Field(
        default=False, alias="includeMissed", description="Also days recorded as not done at all."
    )


@router.get("habits", response=PageOf[SentHabit])
def list_habits(request: ApiRequest, params: Query[HabitParams]) -> HttpResponse:
    """Your own and those that are shown to your shared spaces, oldest first."""
    viewer = request.viewer
    found = {
        each.item.id: (each.there, each.item)
        for space in viewer.shared
        if params.space_id in (None, space.id)
        for each in shown_in(viewer, space.id, Habit.TYPE)
    } | {habit.id: (viewer.personal, habit) for habit in habits.own(viewer)}
    page = params.paging.take_from(
        {
            id_: (there, habit)
            for id_, (there, habit) in found.items()
            if params.space_id in (None, habit.space_id)
            and (params.include_archived or not habit.is_archived)
        }
    )
    return listed(Listing(as_sent(viewer, page.items), page.next))


@router.get("habits/{habit_id}", response=SentHabit)
def read_habit(request: ApiRequest, habit_id: str) -> HttpResponse:
    found = shown(request.viewer, Habit.TYPE, habit_id)
    return whole(as_sent(request.viewer, [(found.there, found.item)])[0])


add_item_routes(router, habit_kind, HabitBody, "create", "edit", "delete", sent=SentHabit)


@router.get("habits/{habit_id}/checkins", response=PageOf[SentCheckIn])
@as_tool("List a habit's check-ins on some days. A day that has none is left out.")
def list_check_ins(request: ApiRequest, habit_id: str, params: Query[DaysParams]) -> HttpResponse:
    """By date. Without `from`, the days end today. Only the owner gets notes and pictures."""
    found, length = shown(request.viewer, Habit.TYPE, habit_id), datetime.timedelta(params.days - 1)
    first = params.first or found.there.today - length
    entries = [
        sent_check_in(found.item, each, is_owner=found.is_insider)
        for each in check_ins.between(found.there, found.item.id, first, first + length)
        if params.include_missed or not is_miss(found.item, each)
    ]
    return listed(Listing(entries))


@router.put("habits/{habit_id}/checkins/{date}", response=SentCheckIn)
@proposable
@as_tool("Record one day of a habit: a plain yes, a number, or a skip. It cannot be in the future.")
def check_in(
    request: ApiRequest, habit_id: str, date: datetime.date, body: CheckInBody | None = None
) -> HttpResponse:
    """With no body, it is a plain yes. A note or a picture that is left out stays."""
    given, version = body.given if body else {}, expected_version(request)
    if "note" in given:
        given["note"] = given["note"] or ""
    habit = actions.own_habit(request.viewer, habit_id)
    entry = actions.check_in(request.viewer, habit.id, date, version, **given)
    return whole(sent_check_in(habit, entry))


@router.delete("habits/{habit_id}/checkins/{date}", response={204: None})
@proposable
@as_tool("Remove a habit's check-in of one day, with its note.")
def remove_check_in(request: ApiRequest, habit_id: str, date: datetime.date) -> HttpResponse:
    actions.remove_check_in(request.viewer, habit_id, date, expected_version(request))
    return no_content()

"""Following and favouriting habits, in the API. Each call is harmless to repeat."""

from django.http import HttpResponse
from ninja import Router

from habits_app.habit import Habit
from nexus_site.accounts.app_switches import note_use_of
from nexus_site.api.requests import ApiRequest
from nexus_site.api.responses import no_content
from nexus_site.core.repository import is_possible_id
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.marks import set_mark, write_mark
from nexus_site.features.community.showing import shown

router = Router(tags=["habits"], by_alias=True)


@router.put("habits/{habit_id}/follow", response={204: None})
def follow_habit(request: ApiRequest, habit_id: str) -> HttpResponse:
    return _give(request.viewer, habit_id, "follow")


@router.delete("habits/{habit_id}/follow", response={204: None})
def unfollow_habit(request: ApiRequest, habit_id: str) -> HttpResponse:
    return _take_back(request.viewer, habit_id, "follow")


@router.put("habits/{habit_id}/favourite", response={204: None})
def favourite_habit(request: ApiRequest, habit_id: str) -> HttpResponse:
    return _give(request.viewer, habit_id, "favourite")


@router.delete("habits/{habit_id}/favourite", response={204: None})
def unfavourite_habit(request: ApiRequest, habit_id: str) -> HttpResponse:
    return _take_back(request.viewer, habit_id, "favourite")


def _give(viewer: Viewer, habit_id: str, mark: str) -> HttpResponse:
    if set_mark(viewer, shown(viewer, Habit.TYPE, habit_id), mark, True):
        note_use_of(viewer, "habits")
    return no_content()


def _take_back(viewer: Viewer, habit_id: str, mark: str) -> HttpResponse:
    """It works on a habit that is no longer shown, too."""
    had_it = is_possible_id(habit_id) and use_case(write_mark)(
        viewer, mark, Habit.TYPE, habit_id, False
    )
    if not had_it:
        shown(viewer, Habit.TYPE, habit_id)
    return no_content()

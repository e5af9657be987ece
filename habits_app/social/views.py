"""The feed, the site's habits, a group's board, and the parts that others add to a habit's page."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from habits_app.actions import edit_habit, own_habit
from habits_app.habit import Habit
from habits_app.repository import habits
from habits_app.social import reading
from habits_app.social.forms import AudienceForm, GroupHabitForm
from habits_app.social.groups import board_context
from habits_app.social.reading import HABITS_A_PAGE, with_standings
from habits_app.stakes.actions import open_challenges_of
from habits_app.stakes.wallet import running_of
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.features.comments.views import page_section
from nexus_site.features.community.marks import MOST_READ, mark_counts, marks_of
from nexus_site.features.community.showable import Visibility
from nexus_site.features.community.showing import Person, Shown
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import DAY
from nexus_site.reads.spaces import shared_space, spaces
from nexus_site.web.forms import Form, cleaned
from nexus_site.web.pages import render_dialog, render_page, saved
from nexus_site.web.request import UserRequest

_MOST_IN_FEED = 40
_HABITS_A_BOARD = 40


class _Place(Form):
    page = forms.IntegerField(required=False, min_value=0, max_value=MOST_READ)
    weeks_ago = forms.IntegerField(required=False, min_value=0, max_value=5000)


@require_safe
def show_feed(request: UserRequest) -> HttpResponse:
    """Show the last week of the habits and the people that the user follows."""
    viewer, number = request.viewer, cleaned(_Place(request.GET))["page"] or 0
    page = reading.feed_page(viewer, number)
    # It is already tomorrow for someone further east.
    days = [viewer.today + DAY, *reversed(_last_week(viewer.today))]
    seen = with_standings(page.found, days[-1], days[0])
    by_day, room = [], _MOST_IN_FEED
    for day in days:
        if done := [each for each in seen if each.standing.on(day).is_done][:room]:
            by_day.append((day, done))
            room -= len(done)
    context = {
        "seen": seen,
        "by_day": by_day,
        "favourite_ids": page.favourite_ids,
        "challenges": open_challenges_of(page.found),
        "habits_by_id": {each.item.id: each for each in page.found},
        "number": number,
        "has_more": page.has_more,
    }
    return render_page(request, "habits/social/feed.html", context)


@require_safe
def browse_habits(request: UserRequest) -> HttpResponse:
    """List the habits that are shown to the site, and the user's groups."""
    viewer = request.viewer
    context = _cards(viewer, reading.on_site(viewer, _paging(request)))
    return render_page(request, "habits/social/browse.html", context | {"groups": _groups(viewer)})


def person_context(request: UserRequest, person: Person) -> Mapping[str, Any] | None:
    page = reading.of_person(request.viewer, person.id, _paging(request, "habits"))
    return _cards(request.viewer, page) if page.items or page.next else None


@require_safe
def show_board(request: UserRequest, space_id: str) -> HttpResponse:
    """Show a group's board for this week or an earlier one."""
    viewer, space = request.viewer, _group(request.viewer, space_id)
    weeks_ago = cleaned(_Place(request.GET))["weeks_ago"] or 0
    day = viewer.today - timedelta(weeks=weeks_ago)
    context = board_context(viewer, space, Paging(request.GET.get("cursor"), _HABITS_A_BOARD), day)
    context |= {"space": space, "weeks_ago": weeks_ago}
    return render_page(request, "habits/social/board_page.html", context)


@require_http_methods(["GET", "POST"])
def show_to_group(request: UserRequest, space_id: str) -> HttpResponse:
    """Choose one of the user's habits for a group to see."""
    viewer, space = request.viewer, _group(request.viewer, space_id)
    unshown = [each for each in habits.active(viewer) if not viewer.is_member_of(each.space_id)]
    form = GroupHabitForm(request.POST or None, unshown)
    if form.is_valid():
        with form.catching_refusals():
            edit_habit(viewer, form.cleaned_data["habit"], space_id=space.id)
            return saved(request, f"Shown to {space.title}", undo=True)
    context = {"form": form, "space": space, "has_habits": bool(unshown)}
    behind = reverse("spaces:read", args=[space.id])
    return render_dialog(request, "habits/social/show.html", context, behind=behind)


@require_http_methods(["GET", "POST"])
def choose_audience(request: UserRequest, habit_id: str) -> HttpResponse:
    """Choose who sees a habit."""
    viewer = request.viewer
    habit, groups = own_habit(viewer, habit_id), _groups(viewer)
    group_id = viewer.shared_id_of(habit.space_id) or ""
    initial = {"group": group_id, "is_on_site": habit.visibility is Visibility.SITE}
    form = AudienceForm(request.POST or None, groups, initial=initial)
    if form.is_valid():
        chosen = form.cleaned_data
        changes = {"visibility": Visibility.SITE if chosen["is_on_site"] else Visibility.PRIVATE}
        # A private space is only a label, and stays unless a group takes its place.
        space = {"space_id": chosen["group"] or None} if chosen["group"] != group_id else {}
        with form.catching_refusals():
            edit_habit(viewer, habit.id, None, **changes, **space)
            return saved(request, "Saved who sees it", undo=True)
    context = {
        "form": form,
        "groups": groups,
        "has_challenge": habit.id in running_of(viewer).habit_ids.values(),
    }
    behind = reverse("habits:page", args=[habit.id])
    return render_dialog(request, "habits/social/audience.html", context, behind=behind)


def company_context(request: UserRequest, found: Shown[Habit]) -> Mapping[str, Any]:
    viewer, ids = request.viewer, [found.item.id]
    group = shared_space(viewer, found.item.space_id)
    is_seen = bool(group) or found.item.visibility is Visibility.SITE
    return {
        "group": group,
        "followers": mark_counts(viewer, ids)[found.item.id]["follow"] if is_seen else 0,
        "marks": {
            mark
            for mark in (() if found.is_insider else ("follow", "favourite"))
            if marks_of(viewer, mark, Habit.TYPE, ids)
        },
    }


def comments_context(request: UserRequest, found: Shown[Habit]) -> Mapping[str, Any]:
    """On the habit's page, or in the dialog of one of its days."""
    assert request.resolver_match is not None
    day = request.resolver_match.kwargs.get("day", "")
    return {"comments": page_section(request.viewer, found, str(day))}


def _cards(viewer: Viewer, page: Listing[Shown[Habit]]) -> dict[str, Any]:
    ids, days = [each.item.id for each in page.items], _last_week(viewer.today)
    return {
        "seen": with_standings(page.items, days[0], days[-1]),
        "days": days,
        "followed_ids": marks_of(viewer, "follow", Habit.TYPE, ids),
        "more": page.next,
    }


def _last_week(today: date) -> list[date]:
    return [today - timedelta(days=ago) for ago in range(6, -1, -1)]


def _paging(request: UserRequest, name: str = "cursor") -> Paging:
    return Paging(request.GET.get(name), HABITS_A_PAGE)


def _groups(viewer: Viewer) -> list[Space]:
    return [it for it in spaces.by_title(viewer) if it.shared_space_id] if viewer.shared else []


def _group(viewer: Viewer, space_id: str) -> Space:
    if space := shared_space(viewer, space_id):
        return space
    raise NotFound

"""The wallet's page, a challenge's panel, and the challenges on a habit's page."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from habits_app.actions import own_habit
from habits_app.habit import Habit
from habits_app.schedule import Per
from habits_app.stakes import actions
from habits_app.stakes.challenge import Side, page_of_bets, page_of_challenges
from habits_app.stakes.forms import BetForm, ChallengeForm, PointsForm
from habits_app.stakes.meaning import point_meaning
from habits_app.stakes.settling import counted_days
from habits_app.stakes.wallet import holdings_of, ledger, stakes
from nexus_site.core.paging import Paging
from nexus_site.features.community.showing import Shown, shown
from nexus_site.lib.moments import DAY
from nexus_site.reads.spaces import shared_space
from nexus_site.web.pages import render_dialog, render_page, render_panel, saved
from nexus_site.web.request import UserRequest

_ROWS_A_PAGE = 30
_CHALLENGES_ON_A_HABIT = 4
_WEEK = timedelta(days=7)


@require_safe
def show_wallet(request: UserRequest) -> HttpResponse:
    """Show the user's points, their open bets and their ledger."""
    if request.htmx.target == "panel":
        # A notification opens its address in the panel, but the wallet needs the page.
        return saved(request, page=reverse("habits:wallet"))
    viewer = request.viewer
    context = {
        "holdings": holdings_of(viewer.user_id),
        "entries": ledger.page(viewer, _paging(request), descending=True),
    }
    return render_page(request, "habits/stakes/wallet.html", context)


@require_http_methods(["GET", "POST"])
def move_points(request: UserRequest, is_deposit: bool) -> HttpResponse:
    """Deposit points, or withdraw them."""
    # Its ids differ from those of a bet's form, over which it can open.
    viewer, form = request.viewer, PointsForm(request.POST or None, auto_id="wallet-%s")
    if form.is_valid():
        with form.catching_refusals():
            points = form.cleaned_data["points"]
            (actions.deposit if is_deposit else actions.withdraw)(viewer, points)
            return saved(
                request, f"{_in_words(points)} {'deposited' if is_deposit else 'withdrawn'}"
            )
    context = {"form": form, "is_deposit": is_deposit, "wallet": holdings_of(viewer.user_id).wallet}
    return render_dialog(
        request, "habits/stakes/points.html", context, behind=reverse("habits:wallet")
    )


@require_http_methods(["GET", "POST"])
def new_challenge(request: UserRequest, habit_id: str) -> HttpResponse:
    """Open a challenge. It is offered for a week from tomorrow, at the habit's own pace."""
    viewer = request.viewer
    habit = own_habit(viewer, habit_id)
    a_week = {Per.DAY: len(habit.weekdays) or 7, Per.WEEK: habit.times}
    initial = {
        "first": viewer.today + DAY,
        "until": viewer.today + _WEEK,
        "checkins": a_week.get(habit.per) or max(habit.times // 4, 1),
    }
    form = ChallengeForm(request.POST or None, initial=initial)
    if form.is_valid():
        with form.catching_refusals():
            challenge = actions.open_challenge(viewer, habit.id, **form.cleaned_data)
            panel = reverse("habits:challenge", args=[challenge.id])
            return saved(request, "Challenge opened", panel=panel)
    context = {"form": form, "habit": habit}
    return render_dialog(request, "habits/stakes/new.html", context, behind=_page_of(habit))


@require_http_methods(["GET", "POST"])
def show_challenge(request: UserRequest, challenge_id: str) -> HttpResponse:
    """Show a challenge with its bets, and take another."""
    viewer = request.viewer
    challenge, found = actions.shown_challenge(viewer, challenge_id)
    form = BetForm(request.POST or None, initial={"side": Side.FOR.value})
    if form.is_valid():
        with form.catching_refusals():
            bet = actions.place_bet(viewer, challenge.id, **form.cleaned_data)
            return saved(request, f"You bet {_in_words(bet.points)} {bet.side.lower()}")
    bets = page_of_bets(challenge.id, _paging(request), descending=True)
    group = shared_space(viewer, found.item.space_id)
    context = {
        "form": form,
        "challenge": challenge,
        "found": found,
        "counted": counted_days(found.there, challenge) if challenge.is_open else set(),
        "bets": actions.as_seen(viewer, challenge, bets.items),
        "older": bets.next,
        "stake": stakes.find(viewer, challenge.id) if challenge.is_open else None,
        "wallet": holdings_of(viewer.user_id).wallet,
        "meaning": point_meaning(group) if group else None,
    }
    return render_panel(
        request, "habits/stakes/challenge.html", context, behind=_page_of(found.item)
    )


@require_POST
def call_off(request: UserRequest, challenge_id: str) -> HttpResponse:
    actions.call_off(request.viewer, challenge_id)
    return saved(request, "Challenge called off. Any stakes have gone back")


@require_safe
def list_challenges(request: UserRequest, habit_id: str) -> HttpResponse:
    """List all of a habit's challenges, the newest first."""
    found = shown(request.viewer, Habit.TYPE, habit_id)
    challenges = page_of_challenges(found.owner.id, habit_id, _paging(request))
    context = {"found": found, "challenges": challenges}
    return render_panel(request, "habits/stakes/list.html", context, behind=_page_of(found.item))


def section_context(request: UserRequest, found: Shown[Habit]) -> Mapping[str, Any] | None:
    paging = Paging(limit=_CHALLENGES_ON_A_HABIT)
    challenges = page_of_challenges(found.owner.id, found.item.id, paging)
    return {"challenges": challenges} if challenges.items or found.is_insider else None


def _paging(request: UserRequest) -> Paging:
    return Paging(request.GET.get("cursor"), _ROWS_A_PAGE)


def _page_of(habit: Habit) -> str:
    return reverse("habits:page", args=[habit.id])


def _in_words(points: int) -> str:
    return f"{points:,} point{pluralize(points)}"

"""Wallets, challenges and bets, in the API. None of these can be suggested by an AI."""

from datetime import date

from django.http import HttpResponse
from ninja import Router
from pydantic import Field, StrictInt

from habits_app.habit import Habit
from habits_app.stakes import actions
from habits_app.stakes.challenge import (
    BetFacts,
    ChallengeFacts,
    Side,
    get_bet,
    get_challenge,
    page_of_bets,
    page_of_challenges,
)
from habits_app.stakes.wallet import LedgerEntry, Wallet, holdings_of, ledger
from nexus_site.api.requests import ApiRequest, Body, PageQuery
from nexus_site.api.responses import PageOf, as_json, created, listed, no_content, whole
from nexus_site.core.paging import Listing
from nexus_site.features.community.showing import shown
from nexus_site.lib.errors import AlreadyDone

router = Router(tags=["stakes"], by_alias=True)


class PointsBody(Body):
    points: StrictInt


class NewBetBody(PointsBody):
    side: Side


class NewChallengeBody(Body):
    first: date = Field(alias="from")
    until: date
    checkins: StrictInt


@router.get("wallet", response=Wallet)
def read_wallet(request: ApiRequest) -> HttpResponse:
    """Points only: Nexus moves no money."""
    return as_json(holdings_of(request.viewer.user_id).wallet)


@router.get("wallet/ledger", response=PageOf[LedgerEntry])
def list_ledger(request: ApiRequest, params: PageQuery) -> HttpResponse:
    """Newest first."""
    return listed(ledger.page(request.viewer, params.paging, descending=True))


@router.post("wallet/deposits", response={201: LedgerEntry})
def deposit_points(request: ApiRequest, body: PointsBody) -> HttpResponse:
    return created(actions.deposit(request.viewer, body.points))


@router.post("wallet/withdrawals", response={201: LedgerEntry})
def withdraw_points(request: ApiRequest, body: PointsBody) -> HttpResponse:
    return created(actions.withdraw(request.viewer, body.points))


@router.get("habits/{habit_id}/challenges", response=PageOf[ChallengeFacts])
def list_challenges(request: ApiRequest, habit_id: str, params: PageQuery) -> HttpResponse:
    """Newest first."""
    found = shown(request.viewer, Habit.TYPE, habit_id)
    page = page_of_challenges(found.owner.id, habit_id, params.paging)
    return listed(Listing([each.facts for each in page.items], page.next))


@router.post("habits/{habit_id}/challenges", response={201: ChallengeFacts})
def open_challenge(request: ApiRequest, habit_id: str, body: NewChallengeBody) -> HttpResponse:
    try:
        challenge = actions.open_challenge(request.viewer, habit_id, **body.given)
    except AlreadyDone as done:
        # The usual replay finds its entity by its kind, and challenges and bets have none.
        challenge = get_challenge(done.entity_id or "")
    return created(challenge.facts)


@router.get("challenges/{challenge_id}", response=ChallengeFacts)
def read_challenge(request: ApiRequest, challenge_id: str) -> HttpResponse:
    return whole(actions.shown_challenge(request.viewer, challenge_id)[0].facts)


@router.delete("challenges/{challenge_id}", response={204: None})
def call_off_challenge(request: ApiRequest, challenge_id: str) -> HttpResponse:
    """Before it starts, or while it has no bets. It stays, as VOID."""
    actions.call_off(request.viewer, challenge_id)
    return no_content()


@router.get("challenges/{challenge_id}/bets", response=PageOf[BetFacts])
def list_bets(request: ApiRequest, challenge_id: str, params: PageQuery) -> HttpResponse:
    """In the order in which they were placed."""
    challenge, _ = actions.shown_challenge(request.viewer, challenge_id)
    page = page_of_bets(challenge.id, params.paging)
    return listed(Listing(actions.as_seen(request.viewer, challenge, page.items), page.next))


@router.post("challenges/{challenge_id}/bets", response={201: BetFacts})
def place_bet(request: ApiRequest, challenge_id: str, body: NewBetBody) -> HttpResponse:
    try:
        bet = actions.place_bet(request.viewer, challenge_id, body.side, body.points)
    except AlreadyDone as done:
        bet = get_bet(challenge_id, done.entity_id or "")
    return created(actions.as_seen(request.viewer, get_challenge(challenge_id), [bet])[0])

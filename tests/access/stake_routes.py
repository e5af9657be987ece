"""The routes of wallets, challenges and habits with others."""

from datetime import timedelta

_API = "api/v1/users/<userId>/"

OWN_LISTS = [
    *(f"habits/{name}/" for name in ("feed", "browse", "wallet")),
    *(f"habits/wallet/{name}/" for name in ("deposit", "withdraw")),
    *(f"{_API}wallet{name}" for name in ("", "/ledger", "/deposits", "/withdrawals")),
]

OWN_ITEMS = [
    *(f"habits/<slug:habit_id>/{name}/" for name in ("audience", "challenges", "challenges/new")),
    "habits/challenges/<slug:challenge_id>/",
    "habits/challenges/<slug:challenge_id>/call-off/",
    *(f"{_API}habits/<habit_id>/{name}" for name in ("challenges", "follow", "favourite")),
    f"{_API}challenges/<challenge_id>",
    f"{_API}challenges/<challenge_id>/bets",
]

# For the members of a shared space, whatever their role. tests/habits_app has their tests.
FOR_MEMBERS = ["habits/groups/<slug:space_id>/", "habits/groups/<slug:space_id>/show/"]

BODY = {
    "side": "FOR",
    "points": 1,
    "from": "2099-01-01",
    "until": "2099-01-01",
    "checkins": 1,
}


def fill(viewer, api, habit_id):
    day = str(viewer.today + timedelta(days=30))
    terms = {"from": day, "until": day, "checkins": 1}
    challenge_id = api.ok("POST", f"habits/{habit_id}/challenges", terms)["id"]
    api.ok("POST", "wallet/deposits", {"points": 5})
    api.ok("POST", f"challenges/{challenge_id}/bets", {"side": "FOR", "points": 2})
    return {"challenge_id": challenge_id}

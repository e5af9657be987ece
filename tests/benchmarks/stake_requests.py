"""How the routes of wallets and challenges are asked."""

from datetime import timedelta

from nexus_site.lib.moments import utc_now

_DAY = str(utc_now().date() + timedelta(days=30))
TERMS = {"from": _DAY, "first": _DAY, "until": _DAY, "checkins": 1}


def _with_points(subjects):
    subjects.after("wallet/deposits", data={"points": 5})
    return {"side": "FOR", "points": 5}


def asks(ask, api):
    spending = [
        *(f"habits/wallet/{name}/" for name in ("deposit", "withdraw")),
        *(f"{api}wallet/{name}" for name in ("deposits", "withdrawals")),
        "habits/challenges/<slug:challenge_id>/",
        f"{api}challenges/<challenge_id>/bets",
    ]
    opening = ["habits/<slug:habit_id>/challenges/new/", f"{api}habits/<habit_id>/challenges"]
    return {f"POST {route}": ask(body=_with_points) for route in spending} | {
        f"POST {route}": ask(body=lambda subjects: TERMS) for route in opening
    }

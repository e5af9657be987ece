"""One of each row that stakes store."""

from datetime import timedelta

from habits_app.actions import create_habit
from habits_app.stakes import actions
from habits_app.stakes.challenge import Side


def open_challenge(viewer):
    habit = create_habit(viewer, title="Wager", visibility="SITE")
    day = viewer.today + timedelta(days=300)
    return actions.open_challenge(viewer, habit.id, day, day, 1)


def deposit(viewer):
    actions.deposit(viewer, 5)


def bet(viewer):
    deposit(viewer)
    actions.place_bet(viewer, open_challenge(viewer).id, Side.FOR, 2)


BY_PRODUCTS = {
    "WALLET": deposit,
    "LEDGER_ENTRY": deposit,
    "STAKE": bet,
    "RUNNING_CHALLENGES": open_challenge,
}

"""Declares what a user's partition holds of their points, and joins stakes to the rest."""

from collections.abc import Iterator
from typing import Any

from habits_app.stakes.checking import STAKES_CHECK
from habits_app.stakes.erasing import erase_stakes
from habits_app.stakes.settling import HiddenHabitHook, void_on_hiding, void_on_leaving
from habits_app.stakes.wallet import holdings_of, ledger, running_challenges, stakes, wallets
from nexus_site.accounts.deletion import erasing_user
from nexus_site.core import kinds
from nexus_site.core.capabilities import Alerts
from nexus_site.core.edit import add_commit_hook
from nexus_site.core.kinds import Kind, uncounted
from nexus_site.features.community.moderation import item_hidden
from nexus_site.features.data_checks import add_data_check
from nexus_site.features.export.exporter import Document, Export, add_export_documents
from nexus_site.features.export.tables import csv_blocks
from nexus_site.reads.members import member_left

_ONLY_TO_READ = "A file must not make points. The export has the wallet and its ledger as tables."

STAKE_KINDS: list[Kind[Any]] = [
    Kind(
        wallets,
        app="habits",
        keeps_history=False,
        not_exported=_ONLY_TO_READ,
        counts=uncounted,
        alerts=Alerts("habits/stakes/alert.html"),
    ),
    Kind(ledger, keeps_history=False, not_exported=_ONLY_TO_READ, counts=uncounted),
    Kind(stakes, keeps_history=False, not_exported=_ONLY_TO_READ),
    Kind(running_challenges, keeps_history=False, not_exported=_ONLY_TO_READ),
]


def add_stakes() -> None:
    kinds.register(*STAKE_KINDS)
    add_commit_hook(HiddenHabitHook())
    member_left.connect(void_on_leaving)
    item_hidden.connect(void_on_hiding)
    erasing_user.connect(erase_stakes)
    add_data_check(STAKES_CHECK)
    add_export_documents(_tables)


def _tables(export: Export) -> Iterator[Document]:
    viewer = export.viewer
    wallet = holdings_of(viewer.user_id).wallet
    if not wallet.version:
        return
    sums = {
        "Balance": wallet.balance,
        "At stake": wallet.staked,
        "Deposited": wallet.deposited,
        "Withdrawn": wallet.withdrawn,
    }
    # In and Out are apart, since a cell that begins with a minus is written as text.
    entries = (
        {
            "Time": each.created_at,
            "Entry": each.reason.capitalize(),
            "Habit": each.habit_title,
            "Side": (each.side or "").capitalize(),
            "In": max(each.balance_change, 0),
            "Out": max(-each.balance_change, 0),
            "Balance": each.balance,
            "At stake": each.staked,
        }
        for each in ledger.every(viewer)
    )
    yield Document("tables/wallet.csv", csv_blocks([sums], viewer.zone))
    yield Document("tables/ledger.csv", csv_blocks(entries, viewer.zone))

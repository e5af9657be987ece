"""Files of products whose rules Nexus lacks, and that would come out wrong by any others."""

from collections.abc import Iterable
from typing import NoReturn

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.spellings import folded

# Columns that only this product's table has together, and what to do instead.
_TABLES = {
    "Wekan": ("title list swimlane requestedby assignedby", "Export the board as JSON instead."),
    "Toodledo": ("task folder context goal star", ""),
    "Kanboard": ("taskid swimlane column assigneeusername complexity", ""),
    "ClickUp": ("taskid taskname duedatetext listname spacename", ""),
}
_TABLE_ADVICE = (
    "To import it as a plain table, keep only columns such as Title, Notes, Due and Status, "
    "with dates as dates and priorities as words."
)


def refuse_foreign_table(column_names: Iterable[str]) -> None:
    names = set(map(folded, column_names))
    for product, (marks, advice) in _TABLES.items():
        if names.issuperset(marks.split()):
            _refuse(f"{product}’s CSV", advice or _TABLE_ADVICE)


def refuse_foreign_board(cards: Iterable[object]) -> None:
    """Many apps write lists and cards. Trello's cards have a name, and say which list has them."""
    keys = {key for card in cards if isinstance(card, dict) for key in card}
    if keys and "idList" not in keys and (keys & {"listId", "list_id"} or "name" not in keys):
        _refuse("a board of another app than Trello or Wekan", "Export its cards as CSV instead.")


def _refuse(what: str, advice: str) -> NoReturn:
    raise InvalidInput(f"This is {what}, which Nexus would misread. {advice}", "file")

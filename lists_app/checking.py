"""For `check-data`: whether each list's tally agrees with its items."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from lists_app.models import CuratedList
from lists_app.repositories import list_items
from lists_app.tallies import TALLY, ListTally, tally_key, tally_of
from nexus_site.core.keys import id_of_partition
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.data_checks import DataCheck, DataProblem
from nexus_site.lib.errors import NotFound
from nexus_site.store import Item


def _problems(rows: Sequence[Item], repair: bool) -> Iterator[DataProblem]:
    for key, list_id in sorted({(row["PK"], row["SK"].partition("#")[2]) for row in rows}):
        with suppress(NotFound):
            here = Viewer.keeper_of(id_of_partition(key) or "", "check-data").personal
            is_wrong = _recounted(here, list_id).count != tally_of(here, list_id).count
            # A commit between the two reads would look like a fault.
            if is_wrong and here.refreshed().revision == here.revision:
                if repair:
                    _recount(here, list_id)
                yield DataProblem(f"{key} {TALLY}#{list_id} has the wrong count", repair)


def _recounted(here: Viewer, list_id: str) -> ListTally:
    return ListTally().after([], list(list_items.of_list(here, list_id)), here.now)


@use_case
def _recount(work: Work, list_id: str) -> None:
    work.write(_recounted(work, list_id).write(tally_key(work, list_id)))


TALLIES = DataCheck(
    "lists", lambda row: row.get("entityType") in (TALLY, CuratedList.TYPE), _problems
)

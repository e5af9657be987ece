"""What check-data verifies: that counts match marks, and that each showable item can be found."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from nexus_site.core.connection import table
from nexus_site.core.keys import id_of_partition
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.features.community import keys
from nexus_site.features.community.marks import SHARDS, amounts_in, counting
from nexus_site.features.community.placing import listing_rows, place_row
from nexus_site.features.community.showable import showings
from nexus_site.features.data_checks import DataCheck, DataProblem
from nexus_site.lib.errors import NotFound
from nexus_site.store import ABSENT, Check, ConditionFailed, Item, Key, Put, Write


def _is_mark_or_count(row: Item) -> bool:
    return row.get("entityType") in ("MARK", "COUNT")


def _miscounts(rows: Sequence[Item], repair: bool) -> Iterator[DataProblem]:
    """A scan is no snapshot, so a suspect is counted again between two equal reads of its rows."""
    for subject_id in _differences(rows):
        counts = _count_rows(subject_id)
        marks = (row for row in table().scan() if row.get("entityType") == "MARK")
        own = [row for row in marks if keys.mark_in(Key.of(row))[1] == subject_id]
        missing = _differences([*own, *counts.values()]).get(subject_id)
        if not missing or _count_rows(subject_id) != counts:
            continue
        if repair:
            first = counts.get(keys.count_key(subject_id))
            for mark, amount in missing.items():
                table().transact([counting(subject_id, mark, amount, first)])
        yield DataProblem(f"the marks on {subject_id} are miscounted", repair)


def _differences(rows: Sequence[Item]) -> dict[str, dict[str, int]]:
    """How many of each mark a subject has beyond its count."""
    beyond: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row["entityType"] == "MARK":
            mark, subject_id = keys.mark_in(Key.of(row))
            beyond[subject_id][mark] += 1
        else:
            beyond[keys.counted_id(Key.of(row))].subtract(amounts_in(row))
    wrong = {id_: {it: n for it, n in counts.items() if n} for id_, counts in beyond.items()}
    return {id_: counts for id_, counts in wrong.items() if counts}


def _count_rows(subject_id: str) -> dict[Key, Item]:
    return table().batch_get(keys.count_key(subject_id, shard) for shard in range(SHARDS + 1))


def _is_showable(row: Item) -> bool:
    return row["SK"].partition("#")[0] in showings and bool(id_of_partition(row["PK"]))


def _unplaced(rows: Sequence[Item], repair: bool) -> Iterator[DataProblem]:
    places = table().batch_get(keys.place_key(row["id"]) for row in rows)
    for row in (each for each in rows if keys.place_key(each["id"]) not in places):
        with suppress(NotFound, ConditionFailed):
            here = Viewer.keeper_of(id_of_partition(row["PK"]) or "").personal
            item = kind_named(row["entityType"]).repository.get(here, row["id"])
            place = Put(place_row(here, item), ABSENT)
            mends: list[Write] = [place, *map(Put, listing_rows(here, item))]
            is_unchanged = Check(Key.of(row), {"version": item.version})
            table().transact([is_unchanged, *(mends if repair else [Check(place.key, ABSENT)])])
            yield DataProblem(f"{row['SK']} cannot be found by its id", repair)


CHECKS = (
    DataCheck("marks", _is_mark_or_count, _miscounts),
    DataCheck("places", _is_showable, _unplaced),
)

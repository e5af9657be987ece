"""How many items each list has. Every commit keeps it, so no undo or import passes the limit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pydantic import Field

from lists_app.models import MAX_ITEMS, ListItem
from nexus_site.core.connection import table
from nexus_site.core.edit import CommitHook, Edit
from nexus_site.core.entity import Value, attributes_of
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import Instant
from nexus_site.store import Delete, Key, Put, Write

TALLY = "LIST_TALLY"
IS_FULL = f"A list can hold at most {MAX_ITEMS:,} items."
# The filter offers these. A list with more kinds than this has no use for the rest.
_MOST_GENRES = 100


class ListTally(Value):
    count: int = 0
    genres: dict[str, int] = Field(default_factory=dict)
    # When a title last came, went or was renamed.
    changed_at: Instant | None = None

    def after(self, gone: Sequence[ListItem], come: Sequence[ListItem], at: object) -> "ListTally":
        genres = Counter(self.genres)
        genres.update(genre for item in come for genre in item.genres)
        genres.subtract(genre for item in gone for genre in item.genres)
        return self.changed(
            count=self.count + len(come) - len(gone),
            genres=dict((+genres).most_common(_MOST_GENRES)),
            changed_at=at,
        )

    def write(self, key: Key) -> Write:
        item = key.attributes() | {"entityType": TALLY} | attributes_of(self)
        return Put(item) if self.count > 0 else Delete(key)


def tally_key(there: Viewer, list_id: str) -> Key:
    return there.key(f"{TALLY}#{list_id}")


def tally_of(there: Viewer, list_id: str) -> ListTally:
    """As it is committed. `there` is the part of a viewer that holds the list."""
    return tallies_of([(there, list_id)])[list_id]


def tallies_of(lists: Iterable[tuple[Viewer, str]]) -> dict[str, ListTally]:
    """By the lists' ids, in one read."""
    keys = {list_id: tally_key(there, list_id) for there, list_id in lists}
    rows = table().batch_get(keys.values())
    return {id_: ListTally.model_validate(rows.get(key, {})) for id_, key in keys.items()}


class KeepTallies(CommitHook):
    """A commit depends on its partition's head, so the count that it has read is the true one."""

    def before_commit(self, work: Work) -> None:
        by_list: defaultdict[tuple[str, str], list[Edit]] = defaultdict(list)
        for edit in work.edits:
            item = (edit.after or edit.before) if edit.kind.model is ListItem else None
            if isinstance(item, ListItem) and _counted(edit.before) != _counted(edit.after):
                by_list[edit.viewer.partition.id, item.list_id].append(edit)
        for (_, list_id), edits in by_list.items():
            here = edits[0].viewer
            assert isinstance(here, Work)
            gone = [it.before for it in edits if isinstance(it.before, ListItem)]
            come = [it.after for it in edits if isinstance(it.after, ListItem)]
            tally = tally_of(here, list_id).after(gone, come, work.now)
            if tally.count > MAX_ITEMS and len(come) > len(gone):
                raise InvalidInput(IS_FULL)
            here.write(tally.write(tally_key(here, list_id)))


def _counted(item: object) -> object:
    if not isinstance(item, ListItem):
        return None
    return item.kind, item.title, item.year, item.tmdb_id, item.imdb_id, item.genres

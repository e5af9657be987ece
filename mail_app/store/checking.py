"""What check-data verifies about the mail of lists."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.store.batches import MailBatch, writing
from mail_app.store.erasing import erase_store
from mail_app.store.filing import filed_keys
from mail_app.store.head import MailHead
from mail_app.store.joining import named_keys
from mail_app.store.partitions import (
    bytes_key,
    place_key,
    shard_partitions,
    store_id_of,
)
from mail_app.store.places import placing_rows, pointer_key
from mail_app.store.reading import postings_of, stored_discussions
from mail_app.store.rows import Discussion, id_item
from nexus_site.core.connection import table
from nexus_site.core.log import priors_of
from nexus_site.core.viewer import Viewer
from nexus_site.features.data_checks import DataCheck, DataProblem
from nexus_site.lib.errors import NotFound
from nexus_site.store import Check, ConditionFailed, Item, Key, Put, Query

_MARKS = (MailingList.TYPE, "MAIL_HEAD", "MAIL_PLACE")


def _problems(rows: Sequence[Item], repair: bool) -> Iterator[DataProblem]:
    lists = [row for row in rows if row["entityType"] == MailingList.TYPE]
    for row in lists:
        with suppress(NotFound, ConditionFailed):
            here = Viewer.keeper_of(row["PK"].partition("#")[2]).personal
            mailing_list = mailing_lists.get(here, row["id"])
            for text, is_repaired in _problems_of(here, mailing_list, repair):
                yield DataProblem(f"the mail of {row['SK']} {text}", is_repaired)
    stored = {store_id for row in rows if (store_id := store_id_of(row["PK"]))}
    for store_id in sorted(stored - {row["storeId"] for row in lists}):
        if _is_stray(store_id):
            if repair:
                erase_store(store_id)
            yield DataProblem(f"the mail in MAIL#{store_id} belongs to no list", repair)


MAIL_CHECK = DataCheck("mail", lambda row: row.get("entityType") in _MARKS, _problems)


def _is_stray(store_id: str) -> bool:
    """Mail that a pointer names is erased by its list's timer, or with its partition."""
    place = table().get(place_key(store_id))
    if place is None:
        head = MailHead.read(store_id)
        return head.stamp is not None and not head.is_held
    with suppress(NotFound):
        here = Viewer.keeper_of(place["partitionId"]).personal
        if table().get(pointer_key(here, store_id)) or any(priors_of(here, place["listId"])):
            return False
    return table().get(place_key(store_id)) == place


def _problems_of(
    here: Viewer, mailing_list: MailingList, repair: bool
) -> Iterator[tuple[str, bool]]:
    wanted = placing_rows(here, mailing_list)
    stored = table().batch_get(map(Key.of, wanted))
    if wrong := [row for row in wanted if stored.get(Key.of(row)) != row]:
        [own_key] = mailing_lists.possible_keys(here, mailing_list.id)
        unmoved = Check(own_key, {"version": mailing_list.version})
        table().transact([unmoved, *map(Put, wrong if repair else ())])
        yield "is not tied to its list", repair
    if repair:
        with writing(mailing_list) as batch:
            found = _MailSurvey(mailing_list, batch.head, batch).problems()
        yield from found
        return
    # What a writer changes meanwhile, or has yet to finish, is passed over.
    head = MailHead.read(mailing_list.store_id)
    found = [] if head.is_unfinished else _MailSurvey(mailing_list, head, None).problems()
    yield from found if MailHead.read(mailing_list.store_id) == head else ()


class _MailSurvey:
    """Takes the discussions and their outlines as true, and compares the other rows with them."""

    def __init__(self, mailing_list: MailingList, head: MailHead, batch: MailBatch | None) -> None:
        self._list, self._head, self._batch = mailing_list, head, batch
        self._faults: Counter[tuple[str, bool]] = Counter()
        self._counts = dict.fromkeys(["discussion_count", "message_count", "size"], 0)
        self._filed_count = 0

    def problems(self) -> list[tuple[str, bool]]:
        for item in self._rows("DISCUSSION#"):
            self._check(Discussion.from_item(self._list.id, item))
            if self._batch:
                self._batch.commit()
        if sum(1 for _ in self._rows("FILED#")) != self._filed_count:
            self._check_filed_rows()
        if self._head.changed(**self._counts) != self._head:
            self._fault("wrong counts")
            if self._batch:
                self._batch.head = self._batch.head.changed(**self._counts)
        return [(f"has {text} ({n:,})", mended) for (text, mended), n in self._faults.items()]

    def _rows(self, prefix: str) -> Iterator[Item]:
        for partition in shard_partitions(self._list.store_id):
            yield from table().query_all(Query.prefix(partition, prefix, limit=200))

    def _check(self, discussion: Discussion) -> None:
        postings = postings_of(self._list, [discussion])[discussion.key]
        if len(postings) != discussion.message_count:
            self._fault("discussions with a damaged outline", can_be_mended=False)
        own = {each.key for each in postings}
        filed = filed_keys(self._list, discussion, postings)
        wanted = [
            *(
                id_item(self._list, it, discussion.key, is_here=it in own)
                for it in named_keys(postings)
            ),
            *(key.attributes() | {"entityType": "MAIL_FILED"} for key in filed),
        ]
        stored = table().batch_get(sorted(map(Key.of, wanted)))
        for item in (each for each in wanted if stored.get(Key.of(each)) != each):
            self._fault("missing or wrong index rows")
            if self._batch:
                self._batch.put(item)
        self._filed_count += len(filed) if self._batch else len(filed & stored.keys())
        self._counts["discussion_count"] += 1
        self._counts["message_count"] += discussion.message_count
        self._check_bytes(sorted(own))

    def _check_bytes(self, keys: list[str]) -> None:
        for start in range(0, len(keys), 100):
            some = keys[start : start + 100]
            firsts = table().batch_get(sorted(bytes_key(self._list, key) for key in some))
            self._counts["size"] += sum(each["size"] for each in firsts.values())
            for _ in range(len(some) - len(firsts)):
                self._fault("messages without their text", can_be_mended=False)

    def _check_filed_rows(self) -> None:
        for item in self._rows("FILED#"):
            found = stored_discussions(self._list, [item["SK"].rpartition("#")[2]])
            postings = postings_of(self._list, found.values())
            keys = (filed_keys(self._list, each, postings[key]) for key, each in found.items())
            if Key.of(item) not in next(keys, ()):
                self._fault("index rows that lead nowhere")
                if self._batch:
                    self._batch.delete(Key.of(item))

    def _fault(self, text: str, *, can_be_mended: bool = True) -> None:
        self._faults[text, can_be_mended and self._batch is not None] += 1

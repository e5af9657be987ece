"""Joins a batch's messages to their discussions, and merges those that a message connects."""

from collections.abc import Iterable, Sequence

from mail_app.parsing import ParsedMessage
from mail_app.store.batches import MailBatch
from mail_app.store.filing import filed_keys
from mail_app.store.hooks import DiscussionChange, batch_hooks
from mail_app.store.partitions import discussion_key, id_key, outline_key
from mail_app.store.reading import postings_of, stored_discussions
from mail_app.store.rows import POSTINGS_A_PAGE, Discussion, Posting, id_item, page_item
from mail_app.store.threading import threaded

MAX_DISCUSSION_MESSAGES = 5000


class DiscussionJoiner:
    """Every Message-ID that a discussion has or refers to leads to it, and its key is one of them.

    In a merge the smaller is renamed, so no id is rewritten more than a dozen times.
    """

    def __init__(self, batch: MailBatch, keys: Iterable[str]) -> None:
        """`keys` are those of the messages to come, and of their ancestors."""
        self._batch, self._list = batch, batch.mailing_list
        wanted = {id_key(self._list, key): key for key in keys}
        rows = {wanted[key]: item for key, item in batch.get_many(wanted).items()}
        self._leads: dict[str, str] = {key: item["discussion"] for key, item in rows.items()}
        self._here = {key for key, item in rows.items() if item["isHere"]}
        self._stored: dict[str, Discussion] = {}
        self._postings: dict[str, list[Posting]] = {}
        self._changes: dict[str, DiscussionChange] = {}
        self._moved: set[str] = set()

    def has(self, key: str) -> bool:
        return key in self._here

    def load(self, keys: Iterable[str]) -> None:
        """Reads the discussions that these keys lead to."""
        names = {self._leads[key] for key in keys if key in self._leads}
        self._stored = stored_discussions(self._list, names, self._batch.get_many)
        self._postings = postings_of(self._list, self._stored.values(), self._batch.get_many)
        for key, each in self._stored.items():
            postings, subsystems = [*self._postings[key]], set(each.subsystems)
            self._changes[key] = DiscussionChange(key, postings, subsystems=subsystems)

    def join(self, posting: Posting, message: ParsedMessage) -> bool:
        """False if its discussion is full."""
        keys = [posting.key, *posting.ancestors]
        names = {self._leads[key] for key in keys if self._leads.get(key) in self._changes}
        parts = sorted(
            map(self._changes.__getitem__, names), key=lambda it: (-len(it.postings), it.key)
        )
        if sum(len(each.postings) for each in parts) >= MAX_DISCUSSION_MESSAGES:
            return False
        change = parts[0] if parts else DiscussionChange(keys[-1])
        self._changes[change.key] = change
        for other in parts[1:]:
            self._merge(other, change)
        change.postings.append(posting)
        change.arrived[posting.key] = message
        self._here.add(posting.key)
        self._lead([posting], change.key)
        self._moved.add(posting.key)
        return True

    def stage(self) -> list[DiscussionChange]:
        batch = self._batch
        changes = [each for each in self._changes.values() if each.arrived]
        for hook in batch_hooks if changes else ():
            hook(batch, changes)
        merged = [key for each in changes for key in each.merged_keys]
        for key in merged:
            remove_discussion(batch, self._stored[key], self._postings[key])
        for each in changes:
            before = self._stored.get(each.key), self._postings.get(each.key, ())
            store_discussion(batch, each.key, each.postings, each.subsystems, *before)
        for key in self._moved:
            batch.put(id_item(self._list, key, self._leads[key], is_here=key in self._here))
        begun = sum(each.key not in self._stored for each in changes)
        count = batch.head.discussion_count + begun - len(merged)
        batch.head = batch.head.changed(discussion_count=count)
        return changes

    def _merge(self, other: DiscussionChange, change: DiscussionChange) -> None:
        del self._changes[other.key]
        change.postings += other.postings
        change.arrived |= other.arrived
        change.subsystems |= other.subsystems
        change.merged_keys += other.merged_keys
        if other.key in self._stored:
            change.merged_keys.append(other.key)
        self._here.update(each.key for each in other.postings)
        self._lead(other.postings, change.key)

    def _lead(self, postings: Iterable[Posting], name: str) -> None:
        for key in named_keys(postings):
            if self._leads.get(key) != name:
                self._leads[key] = name
                self._moved.add(key)


def named_keys(postings: Iterable[Posting]) -> set[str]:
    return {key for each in postings for key in (each.key, *each.ancestors)}


def store_discussion(
    batch: MailBatch,
    key: str,
    postings: Sequence[Posting],
    subsystems: Iterable[str],
    before: Discussion | None = None,
    postings_before: Sequence[Posting] = (),
) -> None:
    """`postings` begin with `postings_before`, so only the last pages are written."""
    mailing_list = batch.mailing_list
    discussion = Discussion.of(mailing_list.id, key, threaded(postings), subsystems)
    batch.put(discussion.item(mailing_list))
    for page in range(len(postings_before) // POSTINGS_A_PAGE, discussion.page_count):
        batch.put(page_item(mailing_list, key, page, postings))
    filed = filed_keys(mailing_list, before, postings_before) if before else set()
    wanted = filed_keys(mailing_list, discussion, postings)
    for each in filed - wanted:
        batch.delete(each)
    for each in wanted - filed:
        batch.put(each.attributes() | {"entityType": "MAIL_FILED"})


def remove_discussion(
    batch: MailBatch, discussion: Discussion, postings: Sequence[Posting]
) -> None:
    """Its own rows, without those of its messages."""
    mailing_list, key = batch.mailing_list, discussion.key
    pages = (outline_key(mailing_list, key, page) for page in range(discussion.page_count))
    filed = filed_keys(mailing_list, discussion, postings)
    for each in (*filed, discussion_key(mailing_list, key), *pages):
        batch.delete(each)

"""Puts messages in thread order. The result depends on the messages alone, never on their order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mail_app.store.rows import Posting, ThreadNode, message_key

MAX_DEPTH = 100
MAX_ANCESTORS = 20


def ancestor_keys(references: Sequence[str]) -> list[str]:
    """Nearest first. A long list keeps the thread's first message, as RFC 5537 (3.4.4) does."""
    kept = [*references[:1], *references[1:][1 - MAX_ANCESTORS :]]
    return [message_key(each) for each in reversed(kept)]


def threaded(postings: Iterable[Posting]) -> list[ThreadNode]:
    """Each message comes before its replies, and those are in order of date."""
    by_key = {each.key: each for each in sorted(postings, key=_rank)}
    parents = {
        key: next((it for it in each.ancestors if it in by_key), None)
        for key, each in by_key.items()
    }
    _break_loops(parents, by_key)
    replies: defaultdict[str | None, list[str]] = defaultdict(list)
    for key, parent_key in parents.items():
        replies[parent_key].append(key)
    nodes = []
    waiting = [(key, 0) for key in reversed(replies[None])]
    while waiting:
        key, depth = waiting.pop()
        posting = by_key[key]
        is_missing = bool(posting.ancestors) and posting.ancestors[0] not in by_key
        nodes.append(ThreadNode(posting, by_key.get(parents[key] or ""), depth, is_missing))
        waiting += ((each, min(depth + 1, MAX_DEPTH)) for each in reversed(replies.get(key, ())))
    return nodes


def _rank(posting: Posting) -> tuple[int, str, str]:
    """Patches that were sent within one second are in order by the numbers in their subjects."""
    return posting.time, posting.subject, posting.key


def _break_loops(parents: dict[str, str | None], by_key: dict[str, Posting]) -> None:
    """The earliest message of a loop loses its parent."""
    reached_from: dict[str, str] = {}
    for start in parents:
        path: list[str] = []
        key: str | None = start
        while key is not None and key not in reached_from:
            reached_from[key] = start
            path.append(key)
            key = parents[key]
        if key in path:
            loop = (by_key[each] for each in path[path.index(key) :])
            parents[min(loop, key=_rank).key] = None

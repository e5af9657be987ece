"""The rows from which Discover is read. They only suggest lists: each is then read itself.

They are rows of the table and not of an index that lags, so the next request sees a change.
A list's card names all its rows, and is replaced together with them.
"""

import heapq
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice
from typing import NamedTuple, Self

from nexus_site.core.connection import table
from nexus_site.core.entity import Value, attributes_of
from nexus_site.features.community.marks import mark_counts
from nexus_site.lib.tags import tag_key
from nexus_site.store import LAST_CHARACTER, Delete, Item, Key, Put, Query, Write

LIKE = "like"
# A partition takes 1,000 write units a second, and a like that moves a list costs four.
SHARDS = 8
# Above this a list moves only when the first two digits of its count change.
EXACT_RANKS = 100
# A list has a row for each term, so those move only when its likes have grown fourfold.
TIERS = 7
# Twice this many rows, with the card and its other four, fit one transaction.
MOST_TERMS = 44
# Of one tier, the most lists that a search sorts by likes, and the most rows that it reads.
MOST_IN_A_TIER, _MOST_READ = 200, 3000
_BY_TERM, _NO_LIKES = "DISCOVER_BY_TERM#", f"{0:010}#"
_LONGEST_TERM = 24
_TOO_COMMON = re.compile("an?|and|are|at|by|for|i[nst]|o[fnr]|that|the|this|to|with")
_WORD = re.compile(r"[\u2e80-\ud7ff\uf900-\ufaff]|[^\W_\u2e80-\ud7ff\uf900-\ufaff]+")


class DiscoverCard(Value):
    list_id: str
    # When it was first shown, in a form that sorts.
    since: str
    # The key of the partition that holds the list.
    home: str = ""
    rank: int = 0
    terms: tuple[str, ...] = ()
    version: int = 0

    @staticmethod
    def key_of(list_id: str) -> Key:
        return Key(f"DISCOVER#{list_id}", "CARD")

    def rows(self) -> dict[Key, Item]:
        shard = zlib.crc32(self.list_id.encode()) % SHARDS
        place, tier = f"{self.since}#{self.list_id}", _tier_of(self.rank)
        ordered = (
            Key(f"DISCOVER_BY_LIKES#{shard}", f"{self.rank:010}#{place}"),
            Key(f"DISCOVER_BY_DATE#{shard}", place),
        )
        found = (Key(_BY_TERM + term, f"{tier}#{place}") for term in self.terms)
        row = {"entityType": "DISCOVER_ROW"}
        return {key: key.attributes() | row for key in ordered} | {
            key: key.attributes() | row | {"terms": " ".join(self.terms)} for key in found
        }


class IndexEntry(NamedTuple):
    # Entries come in falling order of this.
    position: str
    since: str
    list_id: str

    @classmethod
    def of(cls, row: Item) -> Self:
        return cls(row["SK"], *row["SK"].split("#")[-2:])

    def with_rank(self, rank: int) -> Self:
        return self._replace(position=f"{rank:010}#{self.since}#{self.list_id}")


def sortable(instant: datetime) -> str:
    return f"{int(instant.timestamp() * 1_000_000):014x}"


def rank_of(likes: int) -> int:
    step: int = 10 ** max(len(str(likes)) - 2, 0)
    return max(likes, 0) // step * step if likes >= EXACT_RANKS else max(likes, 0)


def _tier_of(rank: int) -> int:
    return min((rank.bit_length() + 1) // 2, TIERS - 1)


def words_in(text: str) -> list[str]:
    """Without case, accents or a plural's s. Chinese, Japanese and Korean go by the character."""
    letters = unicodedata.normalize("NFKD", text[:2000].casefold())
    plain = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f'’]", "", letters))
    words = (word for word in _WORD.findall(plain) if not _TOO_COMMON.fullmatch(word))
    return [word[:_LONGEST_TERM].removesuffix("s" if len(word) > 3 else "") for word in words]


def tag_term(tag: str) -> str:
    return f"#{zlib.crc32(tag_key(tag).encode(errors='replace')):08x}"


def terms_of(title: str, tags: Iterable[str], *texts: str) -> tuple[str, ...]:
    """The title and the tags come first, and the texts fill the room that is left."""
    tags = sorted(tags)
    terms = [*words_in(title)[:20], *map(tag_term, tags), *words_in(" ".join([*tags, *texts]))]
    return tuple(dict.fromkeys(terms))[:MOST_TERMS]


def stored_card(list_id: str) -> DiscoverCard | None:
    item = table().get(DiscoverCard.key_of(list_id))
    return DiscoverCard.model_validate(item) if item else None


def replace_card(old: DiscoverCard | None, new: DiscoverCard | None) -> None:
    """Writes only the rows that differ. It fails if the stored card is no longer `old`."""
    before, after = (card.rows() if card else {} for card in (old, new))
    unchanged = {"version": old.version if old else None}
    writes: list[Write] = [Delete(key) for key in before.keys() - after.keys()]
    writes += [Put(row) for key, row in after.items() if before.get(key) != row]
    if new:
        card = attributes_of(new.changed(version=old.version + 1 if old else 1))
        card |= new.key_of(new.list_id).attributes() | {"entityType": "DISCOVER_CARD"}
        writes.append(Put(card, unchanged))
    elif old:
        writes.append(Delete(old.key_of(old.list_id), unchanged))
    table().transact(writes)


def in_order(*, by_likes: bool, after: str | None, about: int) -> Iterator[IndexEntry]:
    """Every list, read for `about` so many at a time."""
    name = "DISCOVER_BY_LIKES" if by_likes else "DISCOVER_BY_DATE"
    limit = 2 * about // SHARDS + 2
    shards = (Query(f"{name}#{n}", high=after, descending=True, limit=limit) for n in range(SHARDS))
    entries = (map(IndexEntry.of, table().query_all(query)) for query in shards)
    return (each for each in heapq.merge(*entries, reverse=True) if each.position != after)


def matching(
    terms: Iterable[str], *, by_likes: bool, after: str | None, about: int
) -> Iterator[IndexEntry]:
    """The lists that have all the terms, with positions as `in_order` gives them."""
    if not (wanted := set(terms)):
        return iter(())
    search = _Search(_rarest(wanted), wanted, about)
    entries: Iterable[IndexEntry]
    if by_likes:
        entries = chain.from_iterable(search.by_likes(tier, after) for tier in range(TIERS)[::-1])
    else:
        entries = heapq.merge(*(search.by_date(tier, after) for tier in range(TIERS)), reverse=True)
    return (each for each in entries if not after or each.position < after)


def _rarest(terms: set[str]) -> str:
    def count(term: str) -> int:
        return len(table().query(Query(_BY_TERM + term, limit=MOST_IN_A_TIER)).items)

    longest = sorted(terms, key=lambda term: (-len(term), term))[:5]
    return min(longest, key=count) if len(longest) > 1 else longest[0]


class _Search(NamedTuple):
    """Reads the rows of one term, and keeps those that have the others too."""

    term: str
    wanted: set[str]
    about: int

    def by_date(self, tier: int, after: str | None, limit: int = 0) -> Iterator[IndexEntry]:
        high = f"{tier}#{after or LAST_CHARACTER}"
        limit = limit or (self.about // 2 + 2 if len(self.wanted) == 1 else MOST_IN_A_TIER)
        query = Query(_BY_TERM + self.term, f"{tier}#", high, descending=True, limit=limit)
        for row in islice(table().query_all(query), _MOST_READ):
            if self.wanted.issubset(row["terms"].split()):
                yield IndexEntry.of(row)._replace(position=row["SK"].partition("#")[2])

    def by_likes(self, tier: int, after: str | None) -> Iterable[IndexEntry]:
        """Lists with no likes are in order as they lie. Those of another tier are sorted here."""
        if tier == 0:
            is_within = after is not None and after.startswith(_NO_LIKES)
            start = after.removeprefix(_NO_LIKES) if after and is_within else None
            return (each.with_rank(0) for each in self.by_date(0, start))
        if after and after < f"{4 ** (tier - 1):010}":
            return ()
        entries = list(islice(self.by_date(tier, None, MOST_IN_A_TIER), MOST_IN_A_TIER))
        counts = mark_counts(None, (each.list_id for each in entries)) if entries else {}
        ranked = (each.with_rank(rank_of(counts[each.list_id][LIKE])) for each in entries)
        return sorted(ranked, reverse=True)

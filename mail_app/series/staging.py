"""Stages changes to series in a batch, with their listings and their ties to other revisions."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace

from mail_app.patches.revisions import previous_revision, revision_clues, revision_order
from mail_app.patches.series import PatchSeries
from mail_app.series.rows import clues, series_listings, stored_series
from mail_app.store.batches import MailBatch
from nexus_site.core.keys import ordered
from nexus_site.store import Item, Key

# A series is compared with this many before it that have the same clue.
_NEIGHBOURS = 4
_MAX_WITH_A_CLUE = 200


class SeriesStage:
    def __init__(self, batch: MailBatch) -> None:
        self._batch = batch
        self._before: dict[str, PatchSeries] = {}
        self._now: dict[str, PatchSeries | None] = {}
        self._clues: dict[str, dict[str, str]] = {}

    def load(self, keys: Iterable[str]) -> dict[str, PatchSeries]:
        keys = list(keys)
        unread = [key for key in keys if key not in self._now]
        found = stored_series.read(self._batch, unread)
        self._before |= found
        self._now |= {key: found.get(key) for key in unread}
        return {key: series for key in keys if (series := self._now[key])}

    def put(self, series: PatchSeries) -> None:
        self._now[series.key] = series

    def remove(self, key: str) -> None:
        self._now[key] = None

    def stage(self) -> None:
        self._tie_revisions()
        batch, mailing_list = self._batch, self._batch.mailing_list
        changed = {key: it for key, it in self._now.items() if it != self._before.get(key)}
        batch.get_many(stored_series.key(mailing_list, key) for key in changed)
        for key, series in changed.items():
            if series:
                stored_series.put(batch, key, series)
            else:
                stored_series.delete(batch, key)
        for key, series in changed.items():
            old, new = (
                series_listings(mailing_list, each) if each else ()
                for each in (self._before.get(key), series)
            )
            replace_listings(batch, old, new)

    def _tie_revisions(self) -> None:
        """Only a change in a series' own messages can change which revisions it is tied to."""
        moved = [
            key for key, it in self._now.items() if _shape(it) != _shape(self._before.get(key))
        ]
        doubtful = self._move_clues(moved) | set(moved)
        doubtful |= {key for key, it in self._now.items() if it and it.follows_key in moved}
        for before in filter(None, map(self._before.get, moved)):
            doubtful.update(before.next_keys)
            if not self._now[before.key]:
                self._note_next(before.previous_key, before.key, is_next=False)
        asked = self.load(sorted(doubtful))
        self._load_clues(asked.values())
        candidates = {key: self._candidates(series) for key, series in asked.items()}
        others = self.load({it for each in candidates.values() for it in each})
        for key, series in asked.items():
            found = previous_revision(
                series, (others[it] for it in candidates[key] if it in others)
            )
            if (previous_key := found.key if found else "") != series.previous_key:
                self._note_next(series.previous_key, key, is_next=False)
                self._note_next(previous_key, key, is_next=True)
                self.put(replace(self.load([key])[key], previous_key=previous_key))

    def _move_clues(self, moved: list[str]) -> set[str]:
        """Returns the series that come soon after a place that has changed."""
        old = [it for key in moved if (it := self._before.get(key))]
        new = [it for key in moved if (it := self._now[key])]
        self._load_clues([*old, *new])
        places: list[tuple[str, str]] = []
        for series in old:
            for clue in revision_clues(series):
                self._clues[clue].pop(series.key, None)
                places.append((clue, _place(series)))
        for series in new:
            for clue in revision_clues(series):
                self._clues[clue][series.key] = _place(series)
                places.append((clue, _place(series)))
        later: set[str] = set()
        for clue, place in places:
            having = self._in_order(clue)
            start = bisect_right(having, place, key=lambda it: it[0])
            later.update(key for _, key in having[start : start + _NEIGHBOURS])
        for clue in dict(places):
            if kept := self._in_order(clue)[-_MAX_WITH_A_CLUE:]:
                clues.put(self._batch, clue, {key: place for place, key in kept})
            else:
                clues.delete(self._batch, clue)
        return later

    def _load_clues(self, some: Iterable[PatchSeries]) -> None:
        unread = {clue for each in some for clue in revision_clues(each)} - self._clues.keys()
        found = clues.read(self._batch, unread)
        self._clues |= {clue: found.get(clue, {}) for clue in unread}

    def _in_order(self, clue: str) -> list[tuple[str, str]]:
        return sorted((place, key) for key, place in self._clues[clue].items())

    def _candidates(self, series: PatchSeries) -> set[str]:
        found = {series.follows_key} - {""}
        for having in map(self._in_order, revision_clues(series)):
            end = bisect_left(having, _place(series), key=lambda it: it[0])
            found.update(key for _, key in having[max(0, end - _NEIGHBOURS) : end])
        return found

    def _note_next(self, key: str, next_key: str, *, is_next: bool) -> None:
        if key and (series := self.load([key]).get(key)):
            keys = {*series.next_keys, next_key} if is_next else {*series.next_keys} - {next_key}
            self.put(replace(series, next_keys=tuple(sorted(keys))))


def _shape(series: PatchSeries | None) -> object:
    return series and (series.message_keys, series.follows_key, series.version, series.total)


def _place(series: PatchSeries) -> str:
    date, version, key = revision_order(series)
    return f"{ordered(int(date.timestamp()))}{version:03d}{key}"


def replace_listings(batch: MailBatch, old: Iterable[Item], new: Iterable[Item]) -> None:
    before, after = ({Key.of(each): each for each in items} for items in (old, new))
    for key in before.keys() - after.keys():
        batch.delete(key)
    for key, item in after.items():
        if item != before.get(key):
            batch.put(item)

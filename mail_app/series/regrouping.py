"""Works out the series of the discussions that a batch has changed.

A series depends only on its own threads and on those that its author began at the same time. All
of these are grouped afresh from their messages' facts, so the order of arrival does not matter.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mail_app.maintainers.stored import subsystems_of
from mail_app.patches.facts import MessageFacts, changed_files, facts_of
from mail_app.patches.grouping import SENDING_PAUSE, Fragment, fragments_of, joined
from mail_app.patches.series import PatchSeries, series_of
from mail_app.series.rows import ThreadFacts, digest_of, discussion_listings, sendings, thread_facts
from mail_app.series.staging import SeriesStage, replace_listings
from mail_app.store.batches import MailBatch
from mail_app.store.hooks import DiscussionChange
from nexus_site.store import Item

# How many discussions one author may begin in half an hour and still have them joined.
_MAX_IN_A_SENDING = 500


def group_arrivals(batch: MailBatch, changes: Sequence[DiscussionChange]) -> None:
    regrouping = _Regrouping(batch)
    regrouping.load(key for each in changes for key in (each.key, *each.merged_keys))
    for change in changes:
        stored = [regrouping.empty(key) for key in (change.key, *change.merged_keys)]
        arrived = [
            facts_of(change.arrived[each.key], each.key, tuple(each.ancestors), each.date)
            for each in change.postings
            if each.key in change.arrived
        ]
        regrouping.fill(change, [*(it for each in stored for it in each), *arrived])
    regrouping.stage()


def group_remains(batch: MailBatch, remains: Mapping[str, Sequence[DiscussionChange]]) -> None:
    regrouping, parts = _Regrouping(batch), [it for each in remains.values() for it in each]
    regrouping.load({*remains, *(each.key for each in parts)})
    facts = {each.key: each for key in remains for each in regrouping.empty(key)}
    for part in parts:
        regrouping.fill(part, [facts[each.key] for each in part.postings])
    regrouping.stage()


class _Regrouping:
    def __init__(self, batch: MailBatch) -> None:
        self.batch = batch
        self.subsystems = subsystems_of(batch)
        # All by the key of a discussion.
        self.messages: dict[str, list[MessageFacts]] = {}
        self._before: dict[str, ThreadFacts] = {}
        self._fragments: dict[str, list[Fragment]] = {}
        self._joins: dict[str, set[str]] = {}
        self._sendings: dict[str, dict[str, bool]] = {}

    def load(self, keys: Iterable[str]) -> None:
        keys = list(keys)
        found = thread_facts.read(self.batch, keys)
        for key in keys:
            self._before[key] = found.get(key) or ThreadFacts([])
            self.messages[key] = self._before[key].messages

    def empty(self, key: str) -> list[MessageFacts]:
        messages, self.messages[key] = self.messages[key], []
        return messages

    def fill(self, change: DiscussionChange, messages: list[MessageFacts]) -> None:
        self.messages[change.key] = messages
        change.subsystems = set(self.subsystems.names_for(changed_files(messages)))

    def stage(self) -> None:
        waiting = set(self.messages)
        while waiting:
            waiting = self._neighbours(waiting) - self.messages.keys()
            self.load(waiting)
        owners = self._stage_series()
        for key, messages in self.messages.items():
            series_keys = {owners[each.key] for each in messages if each.key in owners}
            joins = tuple(sorted(self._joins[key]))
            self._stage_thread(key, ThreadFacts(messages, tuple(sorted(series_keys)), joins))

    def _neighbours(self, keys: set[str]) -> set[str]:
        """Notes when their open sets were sent, and finds the discussions that these may join."""
        noted: dict[str, dict[str, bool]] = {}
        for key in keys:
            self._fragments[key] = fragments_of(self.messages[key])
            noted[key] = dict.fromkeys(self._before[key].sendings, False)
            for each in self._fragments[key]:
                for name in _sendings_of(each) if each.is_open else ():
                    noted[key][name] = noted[key].get(name) or not each.is_complete
        around = {name: _around(name) for each in noted.values() for name in each}
        unread = {it for each in around.values() for it in each} - self._sendings.keys()
        found = sendings.read(self.batch, unread)
        self._sendings |= {name: found.get(name, {}) for name in unread}
        for key, names in noted.items():
            self._joins[key] = set(names)
            for name, lacks_patch in names.items():
                listed = self._sendings[name]
                if key in listed or len(listed) < _MAX_IN_A_SENDING:
                    listed[key] = listed.get(key, False) or lacks_patch
        # Whole sets cannot join each other, so they are read only if a part of one is near.
        return {
            key
            for near in around.values()
            if any(any(self._sendings[name].values()) for name in near)
            for name in near
            for key in self._sendings[name]
        }

    def _stage_series(self) -> dict[str, str]:
        """Returns the key of the series that each cover letter and patch is in."""
        stage = SeriesStage(self.batch)
        before = stage.load({key for each in self._before.values() for key in each.series_keys})
        fragments = joined(it for each in self._fragments.values() for it in each)
        found = [_in_place_of(series_of(each), before) for each in fragments]
        owners = {key: series.key for series in found for key in series.message_keys}
        for key in before:
            stage.remove(key)
        for series in found:
            names = self.subsystems.names_for(series.files)
            follows_key = owners.get(series.follows_message, "")
            stage.put(replace(series, subsystems=names, follows_key=follows_key))
        stage.stage()
        return owners

    def _stage_thread(self, key: str, facts: ThreadFacts) -> None:
        before = self._before[key]
        replace_listings(self.batch, self._listings(key, before), self._listings(key, facts))
        if not facts.messages:
            thread_facts.delete(self.batch, key)
        elif facts != before:
            thread_facts.put(self.batch, key, facts)
        for name in facts.sendings:
            if not facts.messages:
                self._sendings[name].pop(key, None)
            if self._sendings[name]:
                sendings.put(self.batch, name, self._sendings[name])
            else:
                sendings.delete(self.batch, name)

    def _listings(self, key: str, facts: ThreadFacts) -> Iterable[Item]:
        if facts.series_keys or not facts.messages:
            return ()
        return discussion_listings(self.batch.mailing_list, key, facts.messages)


def _sendings_of(fragment: Fragment) -> set[str]:
    heading = digest_of(*fragment.heading)
    return {
        f"{heading}.{int(each.timestamp() // SENDING_PAUSE.total_seconds())}"
        for each in (fragment.first_at, fragment.last_at)
    }


def _around(sending: str) -> list[str]:
    heading, _, period = sending.partition(".")
    return [f"{heading}.{int(period) + step}" for step in (-1, 0, 1)]


def _in_place_of(series: PatchSeries, before: dict[str, PatchSeries]) -> PatchSeries:
    """Links and states hang on a series' key, so it keeps the one that it had."""
    earlier = [before[key] for key in series.message_keys if key in before]
    if not earlier:
        return series
    kept = earlier[0]
    former = {key for each in earlier for key in (each.key, each.lead_key, *each.former_keys)}
    former -= {kept.key, series.lead_key}
    return replace(
        series,
        key=kept.key,
        former_keys=tuple(key for key in series.message_keys if key in former),
        previous_key=kept.previous_key,
        next_keys=kept.next_keys,
    )

"""One step in following an archive: a request, and what to ask next.

A search answers in the order of arrival, the latest first. Reading until a message that the last
answer began with therefore finds all new mail, whatever its date. When that is too much for one
request, a sweep goes back through the dates in windows, and each window is recorded as it ends.
"""

from collections.abc import Callable, Container, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from hashlib import sha256
from itertools import islice
from tempfile import TemporaryFile
from typing import Literal

from mail_app.archives import public_inbox
from mail_app.archives.public_inbox import AnswerCutOff, NoArchiveSearch
from mail_app.archives.state import ArchiveState
from mail_app.mailing_list import MailingList
from mail_app.parsing import parse_message
from mail_app.store.adding import add_messages
from mail_app.store.reading import discussions
from nexus_site.core.jobs import MAX_PROBLEM_LENGTH
from nexus_site.core.paging import Paging
from nexus_site.core.viewer import Viewer

POLL_EVERY = timedelta(minutes=15)
MESSAGES_A_WINDOW = 2000
# A gap of more than this costs a whole sweep, since no date says where backdated mail lies.
MESSAGES_A_GAP = 20_000
_BYTES_AN_ANSWER = 512 * 2**20
_MARKERS, _REMARKS_KEPT = 5, 10
_THREADS_EVERY, _THREADS_OF = timedelta(hours=1), timedelta(days=30)
_FIRST_SPAN = 7 * 86_400
_CUTS_BEFORE_A_SWEEP = 2


@dataclass
class _Answer:
    end: Literal["whole", "too long", "cut"] = "whole"
    count: int = 0
    markers: list[str] = field(default_factory=list)
    problem: str = ""


class ArchiveFetch:
    def __init__(self, viewer: Viewer, mailing_list: MailingList, state: ArchiveState) -> None:
        self._viewer, self._list, self._state = viewer, mailing_list, state
        self._url = mailing_list.archive_url or ""
        self._remarks = list(state.remarks)

    def step(self, *, is_asked_for: bool) -> ArchiveState:
        """The state after it. That has a `problem` if the answer was cut off."""
        return self._request(is_asked_for).changed(remarks=self._remarks[-_REMARKS_KEPT:])

    def _request(self, is_asked_for: bool) -> ArchiveState:
        state = self._state
        is_fresh = state.checked_at and self._viewer.now - state.checked_at < POLL_EVERY
        if state.sweep_until is not None and is_fresh and not is_asked_for:
            return self._sweep(state.sweep_until)
        if state.are_threads_due and is_fresh and not is_asked_for:
            return self._threads()
        try:
            return self._latest(is_asked_for)
        except NoArchiveSearch:
            if self._list.archive_query:
                raise
            return self._scan(is_asked_for)

    @property
    def _floor(self) -> int:
        """Mail that would expire at once is not fetched either."""
        since, keep_days = self._list.archive_since, self._list.keep_days
        chosen = datetime.combine(since, time(), UTC).timestamp() if since else 0
        kept = self._viewer.now.timestamp() - keep_days * 86_400 if keep_days else 0
        return int(max(chosen, kept, 0))

    def _latest(self, is_asked_for: bool) -> ArchiveState:
        state = self._state
        is_first = state.checked_at is None
        most = MESSAGES_A_WINDOW if is_first else MESSAGES_A_GAP
        answer = self._take(self._floor, None, most, state.markers, is_historic=is_first)
        is_worth_repeating = not is_first and state.failures + 1 < _CUTS_BEFORE_A_SWEEP
        if answer.end == "cut" and (is_worth_repeating or not answer.count):
            return state.changed(problem=answer.problem)
        markers = [*answer.markers, *state.markers][:_MARKERS]
        state = state.changed(markers=markers, checked_at=self._viewer.now, problem=answer.problem)
        is_stale = not state.threads_at or self._viewer.now - state.threads_at > _THREADS_EVERY
        if self._list.archive_query and (answer.count or is_asked_for or is_stale):
            state = state.changed(are_threads_due=True)
        if answer.end == "whole":
            return state
        now = int(self._viewer.now.timestamp())
        return state.changed(sweep_from=now, sweep_until=now, sweep_span=_FIRST_SPAN)

    def _threads(self) -> ArchiveState:
        """A review seldom matches the search that found its patch."""
        answer = _Answer()
        for latest in discussions(self._list, Paging(limit=1)).items:
            start = max(int((latest.last_at - _THREADS_OF).timestamp()), self._floor)
            asked = public_inbox.matching_threads(self._url, self._query(start, None))
            with closing(asked) as messages:
                wanted = islice(_until_cut(messages, answer), MESSAGES_A_GAP)
                self._add(wanted, is_historic=self._state.threads_at is None)
        if answer.problem:
            return self._state.changed(problem=answer.problem)
        return self._state.changed(are_threads_due=False, threads_at=self._viewer.now, problem="")

    def _query(self, start: int, until: int | None) -> str:
        # With fewer than five digits, the archive would read a number as a year.
        received = f"rt:{start:05d}..{'' if until is None else f'{until:05d}'}"
        chosen = self._list.archive_query
        return f"({chosen}) AND {received}" if chosen else received

    def _sweep(self, until: int) -> ArchiveState:
        state, span = self._state, self._state.sweep_span
        start = max(until - span + 1, self._floor)
        most = MESSAGES_A_WINDOW if span > 1 else MESSAGES_A_GAP
        # The first window has no end, since a sender's clock can be ahead.
        end = None if until == state.sweep_from else until
        answer = self._take(start, end, most, (), is_historic=True)
        if answer.end == "cut" or (answer.end == "too long" and span > 1):
            return state.changed(sweep_span=max(span // 4, 1), problem=answer.problem)
        span *= 4 if answer.count < most // 8 else 1
        until_next = start - 1 if start > self._floor else None
        return state.changed(sweep_until=until_next, sweep_span=span, problem="")

    def _take(
        self, start: int, until: int | None, most: int, known: Container[str], *, is_historic: bool
    ) -> _Answer:
        """The answer goes to a file first, so that the archive never waits for the table."""
        query = self._query(start, until)
        answer, places = _Answer(), list[tuple[int, int]]()
        with TemporaryFile() as spool, closing(public_inbox.search(self._url, query)) as messages:
            for raw in _until_cut(messages, answer):
                if (digest := sha256(raw).hexdigest()[:24]) in known:
                    break
                if answer.count == most or spool.tell() > _BYTES_AN_ANSWER:
                    answer.end = "too long"
                    break
                answer.count += 1
                answer.markers += [digest] if answer.count <= _MARKERS else []
                places.append((spool.tell(), spool.write(raw)))
            messages.close()

            def read(place: tuple[int, int]) -> bytes:
                spool.seek(place[0])
                return spool.read(place[1])

            self._add(map(read, reversed(places)), is_historic=is_historic)
        return answer

    def _scan(self, is_asked_for: bool) -> ArchiveState:
        """With no search, only the whole archive is on offer. The larger it is, the more seldom."""
        state, now = self._state, self._viewer.now
        fingerprint = public_inbox.fingerprint(self._url)
        if state.scanned_at and not (is_asked_for or state.problem):
            rest = POLL_EVERY * (state.scanned_count // MESSAGES_A_WINDOW)
            has_changed = not fingerprint or fingerprint != state.fingerprint
            if now - state.scanned_at < min(rest if has_changed else timedelta.max, timedelta(1)):
                return state if has_changed else state.changed(checked_at=now)
        answer = _Answer()
        with closing(public_inbox.everything(self._url)) as messages:
            wanted = filter(self._counting_into(answer), _until_cut(messages, answer))
            self._add(wanted, is_historic=state.checked_at is None)
        if answer.problem:
            return state.changed(problem=answer.problem)
        scanned = {"scanned_at": now, "scanned_count": answer.count, "fingerprint": fingerprint}
        return state.changed(checked_at=now, problem="", sweep_until=None, **scanned)

    def _counting_into(self, answer: _Answer) -> Callable[[bytes], bool]:
        floor = self._floor

        def is_wanted(raw: bytes) -> bool:
            answer.count += 1
            date = parse_message(raw.partition(b"\n\n")[0]).date if floor else None
            return date is None or date.timestamp() >= floor

        return is_wanted

    def _add(self, raws: Iterable[bytes], *, is_historic: bool) -> None:
        added = add_messages(self._viewer, self._list, raws, is_historic=is_historic)
        problems = (each[:MAX_PROBLEM_LENGTH] for each in added.problems)
        self._remarks = list(dict.fromkeys([*self._remarks, *problems]))


def _until_cut(messages: Generator[bytes, None, None], answer: _Answer) -> Iterator[bytes]:
    try:
        yield from messages
    except AnswerCutOff as cut:
        answer.end, answer.problem = "cut", cut.message

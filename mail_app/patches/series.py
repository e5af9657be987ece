"""A series as it is stored and shown: its patches, their trailers, and who has answered."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from mail_app.patches.diffs import DiffSummary
from mail_app.patches.facts import MessageFacts
from mail_app.patches.grouping import Fragment
from mail_app.patches.trailers import Trailer, mailbox_of, without_repeats


class SeriesState(StrEnum):
    NEW = "NEW"
    REVIEWING = "REVIEWING"
    CHANGES_ASKED = "CHANGES_ASKED"
    ACCEPTED = "ACCEPTED"
    SUPERSEDED = "SUPERSEDED"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()

    @property
    def is_open(self) -> bool:
        return self not in (SeriesState.ACCEPTED, SeriesState.SUPERSEDED)

    @property
    def awaits_review(self) -> bool:
        return self in (SeriesState.NEW, SeriesState.REVIEWING)


@dataclass(frozen=True, slots=True)
class SeriesPatch:
    key: str
    message_id: str
    number: int
    subject: str
    title: str
    diff: DiffSummary
    # Those of its commit message, and then those from replies.
    trailers: tuple[Trailer, ...] = ()
    # From replies whose sender is not the person named. They are shown, and never added.
    doubtful_trailers: tuple[Trailer, ...] = ()
    reply_count: int = 0
    # The key of the nearest patch or cover letter above it in its thread.
    answers: str = ""

    @property
    def added_trailers(self) -> list[Trailer]:
        return [each for each in self.trailers if each.reply_key]


@dataclass(frozen=True, slots=True)
class PatchSeries:
    # The key of one of its messages. It stays while that message is in the series.
    key: str
    title: str
    author_name: str
    author: str
    date: datetime
    version: int
    total: int
    is_complete: bool
    patches: tuple[SeriesPatch, ...]
    # The first of its messages: the cover letter, if there is one.
    lead_key: str
    lead_message_id: str
    has_cover: bool = False
    is_rfc: bool = False
    is_resend: bool = False
    labels: tuple[str, ...] = ()
    change_id: str = ""
    pull_source: str = ""
    reply_count: int = 0
    # The mailboxes that its messages and their replies name, and those that have replied.
    named: tuple[str, ...] = ()
    repliers: tuple[str, ...] = ()
    # The key of the patch or cover letter that it was sent in answer to, and of that one's series.
    follows_message: str = ""
    follows_key: str = ""
    # The rest is filled in when it is stored.
    former_keys: tuple[str, ...] = ()
    subsystems: tuple[str, ...] = ()
    previous_key: str = ""
    next_keys: tuple[str, ...] = ()

    @property
    def message_keys(self) -> list[str]:
        return list(dict.fromkeys([self.lead_key, *(each.key for each in self.patches)]))

    @property
    def known_keys(self) -> list[str]:
        """The keys under which a link or a review may have been filed, as its messages came."""
        return list(dict.fromkeys([*self.message_keys[:2], self.key, *self.former_keys]))

    @property
    def files(self) -> set[str]:
        return {path for patch in self.patches for path in patch.diff.files}

    @property
    def added(self) -> int:
        return sum(each.diff.added for each in self.patches)

    @property
    def removed(self) -> int:
        return sum(each.diff.removed for each in self.patches)

    @property
    def missing_numbers(self) -> list[int]:
        return sorted(set(range(1, self.total + 1)) - {each.number for each in self.patches})

    @property
    def is_pull_only(self) -> bool:
        """Whether its changes are in a repository and not in its messages."""
        return bool(self.pull_source) and not any(each.diff.digest for each in self.patches)

    @property
    def trailers(self) -> list[Trailer]:
        return [each for patch in self.patches for each in patch.trailers]

    @property
    def reviewers(self) -> set[str]:
        return {mailbox_of(each.address) for each in self.trailers}

    @property
    def reviewed_count(self) -> int:
        """How many of its patches have a Reviewed-by or an Acked-by."""
        return sum(any(it.name != "Tested-by" for it in each.trailers) for each in self.patches)


def series_of(fragment: Fragment) -> PatchSeries:
    lead = fragment.lead
    members = [fragment.members[number] for number in sorted(fragment.members)]
    replies: dict[int, list[MessageFacts]] = {number: [] for number in (0, *fragment.members)}
    for number, reply in sorted(fragment.replies, key=lambda it: (it[1].date, it[1].message_id)):
        replies[number].append(reply)
    all_replies = [reply for _, reply in fragment.replies]
    for_all = _given_in(replies[0])
    return PatchSeries(
        key=lead.key,
        title=lead.parsed.title or lead.subject or "(No subject)",
        author_name=lead.sender_name,
        author=lead.sender,
        date=fragment.first_at,
        version=1 if fragment.version is None else fragment.version,
        total=fragment.total or max(fragment.members),
        is_complete=fragment.is_complete,
        patches=tuple(
            _patch(fragment, number, replies[number], for_all)
            for number in sorted(fragment.members)
            if number
        ),
        lead_key=lead.key,
        lead_message_id=lead.message_id,
        has_cover=0 in fragment.members,
        is_rfc=lead.parsed.is_rfc,
        is_resend=lead.parsed.is_resend,
        labels=lead.parsed.labels,
        change_id=next((each.change_id for each in members if each.change_id), ""),
        pull_source=lead.pull_source,
        reply_count=len(all_replies),
        named=tuple(sorted({it for each in (*members, *all_replies) for it in each.named})),
        repliers=tuple(sorted({mailbox_of(each.sender) for each in all_replies})),
        follows_message=fragment.follows.key if fragment.follows else "",
    )


class _Given(NamedTuple):
    counted: tuple[Trailer, ...]
    doubtful: tuple[Trailer, ...]


def _given_in(replies: list[MessageFacts]) -> _Given:
    """A trailer counts only if it names its own sender."""
    counted: list[Trailer] = []
    doubtful: list[Trailer] = []
    for reply in replies:
        for trailer in reply.trailers:
            is_own = mailbox_of(trailer.address) == mailbox_of(reply.sender)
            (counted if is_own else doubtful).append(trailer)
    return _Given(without_repeats(counted), without_repeats(doubtful))


def _patch(
    fragment: Fragment, number: int, replies: list[MessageFacts], for_all: _Given
) -> SeriesPatch:
    message, given = fragment.members[number], _given_in(replies)
    trailers = without_repeats([*message.trailers, *given.counted, *for_all.counted])
    doubtful = given.doubtful + for_all.doubtful
    return SeriesPatch(
        key=message.key,
        message_id=message.message_id,
        number=number,
        subject=message.subject,
        title=message.parsed.title or message.subject or "(No subject)",
        diff=message.diff or DiffSummary(),
        trailers=trailers,
        doubtful_trailers=without_repeats([*trailers, *doubtful])[len(trailers) :],
        reply_count=len(replies),
        answers=fragment.answered.get(number, ""),
    )

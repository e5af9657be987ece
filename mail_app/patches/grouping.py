"""Groups messages into series. The result depends on the messages, and not on their order.

References decide first: `fragments_of` finds the sets within one thread. `joined` then puts
together what one author sent at one time with no references.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from mail_app.patches.facts import MessageFacts, MessageRole

# The longest pause between two messages that only their subjects tie together.
SENDING_PAUSE = timedelta(minutes=30)
# How many of the latest sets a message is tried against.
_MAX_TRIES = 20


@dataclass(eq=False)
class Fragment:
    """A series, or the part of one that lies in one thread."""

    # By number, with the cover letter at 0.
    members: dict[int, MessageFacts]
    total: int
    version: int | None
    sender: str
    first_at: datetime
    last_at: datetime
    # The nearest patch or cover letter above its first message.
    follows: MessageFacts | None = None
    # Each with the number of the member that it answers.
    replies: list[tuple[int, MessageFacts]] = field(default_factory=list)
    # For a patch, the key of the nearest patch or cover letter above it.
    answered: dict[int, str] = field(default_factory=dict)

    @property
    def lead(self) -> MessageFacts:
        return self.members[min(self.members)]

    @property
    def is_complete(self) -> bool:
        return self.total > 0 and all(each in self.members for each in range(1, self.total + 1))

    @property
    def is_open(self) -> bool:
        """Whether it could be joined to another, since it lacks a patch or a cover letter."""
        is_numbered = any(each.parsed.number is not None for each in self.members.values())
        return is_numbered and not (self.is_complete and 0 in self.members)

    @property
    def heading(self) -> tuple[str, int, int]:
        return self.sender, self.total, self.version or 1

    def is_near(self, *instants: datetime) -> bool:
        ends = self.first_at, self.last_at
        return any(abs(each - end) <= SENDING_PAUSE for each in instants for end in ends)

    def add(self, number: int, message: MessageFacts) -> None:
        self.members[number] = message
        self.first_at = min(self.first_at, message.date)
        self.last_at = max(self.last_at, message.date)
        if self.version is None:
            self.version = message.parsed.version


def group_series(messages: Iterable[MessageFacts]) -> list[Fragment]:
    return joined(fragments_of(messages))


def fragments_of(messages: Iterable[MessageFacts]) -> list[Fragment]:
    return _ThreadGrouper(messages).fragments


class _ThreadGrouper:
    def __init__(self, messages: Iterable[MessageFacts]) -> None:
        self.messages = {each.key: each for each in sorted(messages, key=_by_date)}
        self.fragments: list[Fragment] = []
        self.parents = _parents(self.messages)
        # For each message, the member that it is or that is nearest above it.
        self.places: dict[str, tuple[Fragment, int]] = {}
        # The sets that were begun in answer to each message, whether or not it has arrived.
        self.begun_under: dict[str, list[Fragment]] = defaultdict(list)
        ordered = self._ancestors_first()
        self.plain_covers = self._plain_covers(ordered)
        for message in ordered:
            self._place(message)

    def _ancestors_first(self) -> list[MessageFacts]:
        """By date, except that a wrong clock puts no message before its parent."""
        ranks: dict[str, tuple[datetime, int]] = {}
        for key in self.messages:
            path: dict[str, None] = {}
            at: str | None = key
            while at and at not in ranks and at not in path:
                path[at] = None
                at = self.parents.get(at)
            if at in path:
                del self.parents[next(reversed(path))]
            rank = ranks.get(at or "")
            for each in reversed(path):
                date = self.messages[each].date
                rank = ranks[each] = (max(date, rank[0]), rank[1] + 1) if rank else (date, 0)
        return sorted(self.messages.values(), key=lambda each: (ranks[each.key], _by_date(each)))

    def _plain_covers(self, ordered: list[MessageFacts]) -> dict[str, MessageFacts]:
        """The covers that have no "0/n", such as a pull request, each with its first patch."""
        found: dict[str, MessageFacts] = {}
        for patch in ordered:
            parent = self.messages.get(patch.ancestors[0]) if patch.ancestors else None
            if (
                parent
                and patch.role is MessageRole.PATCH
                and parent.role in (MessageRole.OTHER, MessageRole.PULL)
                and not parent.parsed.is_reply
                and parent.parsed.number is None
                and parent.sender == patch.sender
                and abs(patch.date - parent.date) <= SENDING_PAUSE
            ):
                found.setdefault(parent.key, patch)
        return found

    def _place(self, message: MessageFacts) -> None:
        above = self.places.get(self.parents.get(message.key, ""))
        if first_patch := self.plain_covers.get(message.key):
            total = first_patch.parsed.total if first_patch.parsed.number is not None else 1
            self._begin(message, 0, total, above)
        elif message.role is MessageRole.OTHER or _only_repeats_subject(message, above):
            if above:
                self.places[message.key] = above
                above[0].replies.append((above[1], message))
        elif message.role is MessageRole.COVER:
            self._begin(message, 0, message.parsed.total, above)
        else:
            self._place_patch(message, above)

    def _place_patch(self, patch: MessageFacts, above: tuple[Fragment, int] | None) -> None:
        number, total = patch.parsed.number, patch.parsed.total
        if number is None:
            number = total = 1
            home = above[0] if above and _awaits_only_patch(above[0], patch) else None
        else:
            home = self._beside(patch, number)
            if not home and above and _continues(above[0], patch, number):
                home = above[0]
        if home:
            home.add(number, patch)
            self.places[patch.key] = home, number
        else:
            home = self._begin(patch, number, total, above)
        if above:
            home.answered[number] = above[0].members[above[1]].key

    def _beside(self, patch: MessageFacts, number: int) -> Fragment | None:
        """A set whose cover is missing, or all of whose messages answer an earlier discussion."""
        heading = patch.sender, patch.parsed.total, patch.parsed.version or 1
        for key in patch.ancestors:
            has_arrived = key in self.messages
            for each in reversed(self.begun_under[key][-_MAX_TRIES:]):
                is_in_time = not has_arrived or each.is_near(patch.date)
                if each.heading == heading and number not in each.members and is_in_time:
                    return each
            if has_arrived:
                break
        return None

    def _begin(
        self, message: MessageFacts, number: int, total: int, above: tuple[Fragment, int] | None
    ) -> Fragment:
        follows = above[0].members[above[1]] if above else None
        version, date = message.parsed.version, message.date
        fragment = Fragment({number: message}, total, version, message.sender, date, date, follows)
        self.fragments.append(fragment)
        self.places[message.key] = fragment, number
        if message.ancestors:
            self.begun_under[message.ancestors[0]].append(fragment)
        return fragment


def _by_date(message: MessageFacts) -> tuple[datetime, int, int, str]:
    return message.date, message.parsed.version or 1, message.parsed.number or 0, message.key


def _parents(messages: dict[str, MessageFacts]) -> dict[str, str]:
    """The nearest ancestor that has arrived. Others' references say what is above a missing one."""
    above_missing: dict[str, str] = {}
    parents: dict[str, str] = {}
    for message in messages.values():
        missing: list[str] = []
        for key in message.ancestors:
            if key in messages:
                parents[message.key] = key
                above_missing |= dict.fromkeys(missing, key)
                break
            missing.append(key)
    for message in messages.values():
        if message.key not in parents:
            known = (above_missing[key] for key in message.ancestors if key in above_missing)
            if parent := next(known, None):
                parents[message.key] = parent
    return parents


def _only_repeats_subject(message: MessageFacts, above: tuple[Fragment, int] | None) -> bool:
    """Some mailers answer a cover letter without adding "Re:"."""
    if not above or message.role is not MessageRole.COVER:
        return False
    answered = above[0].members[above[1]]
    return answered.parsed == message.parsed and answered.sender != message.sender


def _awaits_only_patch(fragment: Fragment, patch: MessageFacts) -> bool:
    return (
        fragment.total == 1 and fragment.sender == patch.sender and _continues(fragment, patch, 1)
    )


def _continues(fragment: Fragment, patch: MessageFacts, number: int) -> bool:
    """Whether a patch belongs to the set that it answers."""
    if number in fragment.members:
        return False
    version = patch.parsed.version
    is_same_sending = fragment.sender == patch.sender and fragment.is_near(patch.date)
    is_under_cover = 0 in fragment.members and fragment.members[0].key in patch.ancestors[:1]
    if (version or 1) != (fragment.version or 1):
        # People often put the version on the cover alone, or on the patches alone.
        is_only_on_cover = version is None and (is_same_sending or is_under_cover)
        is_only_on_patches = (
            fragment.version is None and is_same_sending and list(fragment.members) == [0]
        )
        if not (is_only_on_cover or is_only_on_patches):
            return False
    return patch.parsed.total == fragment.total or number > fragment.total or is_same_sending


def joined(fragments: Iterable[Fragment]) -> list[Fragment]:
    """Oldest first. The fragments that are given are used up."""
    series: list[Fragment] = []
    by_heading: dict[tuple[str, int, int], list[Fragment]] = defaultdict(list)
    for fragment in sorted(fragments, key=lambda each: (each.first_at, _by_date(each.lead))):
        earlier = by_heading[fragment.heading]
        # A cover letter first waits for the patches that come after it.
        if not fragment.is_open or 0 in fragment.members or not _join(fragment, earlier):
            series.append(fragment)
            if fragment.is_open:
                earlier.append(fragment)
    used_up = set()
    for alike in by_heading.values():
        for at, each in enumerate(alike):
            if list(each.members) == [0] and _join(each, alike[max(0, at - _MAX_TRIES) : at]):
                used_up.add(each)
    return [each for each in series if each not in used_up]


def _join(fragment: Fragment, earlier: list[Fragment]) -> bool:
    fitting = [
        each
        for each in earlier[-_MAX_TRIES:]
        if each.is_near(fragment.first_at, fragment.last_at)
        and each.members.keys().isdisjoint(fragment.members)
    ]
    if not fitting:
        return False
    labels = fragment.lead.parsed.labels
    home = ([each for each in fitting if each.lead.parsed.labels == labels] or fitting)[-1]
    for number, message in fragment.members.items():
        home.add(number, message)
    home.replies += fragment.replies
    home.answered |= fragment.answered
    home.follows = home.follows or fragment.follows
    return True

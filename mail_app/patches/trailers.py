"""Reads Reviewed-by, Acked-by and Tested-by from a commit message or a reply."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from mail_app.patches.diffs import diff_start

TRAILER_NAMES = ("Reviewed-by", "Acked-by", "Tested-by")
MAX_TRAILERS = 50

# A mailer may wrap the line before the address.
_TRAILER = re.compile(
    rf"^[ \t\xa0]{{0,16}}({'|'.join(TRAILER_NAMES)}):"
    r"([^\n<@]{1,200}\n<[^\n]{1,200}|[^\n]{1,400})$",
    re.I | re.M,
)
_ADDRESS = re.compile(r"[^\s<>()\[\],;:\"]{1,100}@[\w-]+(?:\.[\w-]+)*")
_MAILTO = re.compile(r"\s*<mailto:[^<>]*>")
_AFTER_ADDRESS = re.compile(r">(?!\s*[#(\[]).*")
# A signature follows, or a quotation whose lines are not marked.
_END_OF_OWN_WORDS = re.compile(
    r"^(?:-- $|-{3,} ?(?:original|forwarded) message|From: .*\n(?:Sent|Date): )", re.I | re.M
)


@dataclass(frozen=True, slots=True)
class Trailer:
    name: str
    # As it was written, such as "Ann Lee <ann@example.org> # on arm64".
    value: str
    address: str
    # The key of the reply that gave it. It is empty for one in the commit message.
    reply_key: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.value}"

    @property
    def person(self) -> str:
        return self.value[: self.value.lower().find(self.address)].strip(' <"')

    def repeats(self, other: "Trailer") -> bool:
        """One person may write their name shorter, or not at all."""
        if (self.name, mailbox_of(self.address)) != (other.name, mailbox_of(other.address)):
            return False
        ours, theirs = (set(re.findall(r"\w+", each.person.casefold())) for each in (self, other))
        return ours <= theirs or theirs <= ours


def mailbox_of(address: str) -> str:
    """An address without its "+tag", which reaches the same person."""
    local, at, domain = address.lower().rpartition("@")
    return f"{local.partition('+')[0]}{at}{domain}"


def trailers_in(text: str, reply_key: str = "") -> tuple[Trailer, ...]:
    found: list[Trailer] = []
    for match in _TRAILER.finditer(text):
        value = _AFTER_ADDRESS.sub(">", " ".join(_MAILTO.sub("", match[2]).split()), count=1)
        if address := _ADDRESS.search(value, value.find("<") + 1) or _ADDRESS.search(value):
            found.append(Trailer(match[1].capitalize(), value, address[0].lower(), reply_key))
        if len(found) == MAX_TRAILERS:
            break
    return tuple(found)


def trailers_of_reply(body: str, reply_key: str) -> tuple[Trailer, ...]:
    if "-by:" not in body.lower():
        return ()
    end = _END_OF_OWN_WORDS.search(body)
    own = body[: end.start()] if end else body
    if (start := diff_start(own)) is not None:
        # An indented line of a diff is its context, and not the sender's word.
        own = own[:start] + re.sub(r"(?m)^ .*", "", own[start:])
    return trailers_in(own, reply_key)


def without_repeats(trailers: Iterable[Trailer]) -> tuple[Trailer, ...]:
    kept: list[Trailer] = []
    for trailer in trailers:
        if len(kept) < MAX_TRAILERS and not any(map(trailer.repeats, kept)):
            kept.append(trailer)
    return tuple(kept)

"""Reads one message of a mailing list from its bytes, however damaged they are."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from mail_app.mime import body_of, parse_mime
from nexus_site.lib.mail_text import (
    decoded_words,
    header_text,
    undecoded_header,
)
from nexus_site.lib.text_files import Decoder

MAX_HEADER_LENGTH = 32_000
MAX_SUBJECT_LENGTH = 500
MAX_ID_LENGTH = 500
MAX_NAME_LENGTH = 200
MAX_REFERENCES = 100
MAX_RECIPIENTS = 300
MADE_UP_ID_DOMAIN = "no-id.invalid"

_YEARS = range(1971, 2200)
_ID = re.compile(r"<([^<>]+)>")
# A comma inside quotes, brackets or a comment does not end an address.
_MAILBOX = re.compile(r'(?:"(?:[^"\\]|\\.){0,200}"|<[^<>]*>|\([^()]*\)|[^,;])+')
_BRACKETED = re.compile(r"<([^<>]*)>[^<>]*$")
_COMMENTED = re.compile(r"([^()]*)\((.*)\)")


class Address(NamedTuple):
    name: str
    # In lower case. It is empty if the header had none.
    email: str

    def __str__(self) -> str:
        return f"{self.name} <{self.email}>" if self.name and self.email else "".join(self)


@dataclass(frozen=True, slots=True)
class ParsedMessage:
    # Without its angle brackets. A message that has none gets one made from its bytes.
    message_id: str
    # Its ancestors, oldest first, with no repeats and without itself. The last is its parent.
    references: tuple[str, ...]
    sender: Address
    to: tuple[Address, ...]
    cc: tuple[Address, ...]
    reply_to: tuple[Address, ...]
    # In UTC. It is None only if no header and no envelope line has a date.
    date: datetime | None
    subject: str
    # Plain text with `\n` for line ends, followed by any attached patches.
    body: str
    # The names of the attachments that are not in the body.
    attachments: tuple[str, ...]
    # What was broken, in whole sentences.
    problems: tuple[str, ...]


def parse_message(data: bytes) -> ParsedMessage:
    """Never raises. The bytes may begin with an mbox's "From " line."""
    problems: list[str] = []
    decoder = Decoder()
    message = parse_mime(data, problems)
    headers: dict[str, str] = {}
    for name, value in message.raw_items():
        if (key := name.lower()) in ("to", "cc", "references") and key in headers:
            value = f"{headers.pop(key)}, {value}"
        headers.setdefault(key, value[:MAX_HEADER_LENGTH])

    def addresses(name: str) -> tuple[Address, ...]:
        return parse_addresses(undecoded_header(headers.get(name, ""), decoder))

    own_id = _own_id(undecoded_header(headers.get("message-id", ""), decoder), data, problems)
    subject = header_text(headers.get("subject", "")[: MAX_SUBJECT_LENGTH * 8], decoder)
    sender = _sender(undecoded_header(headers.get("from", ""), decoder), addresses)
    if "@" not in sender.email:
        problems.append("Its sender has no address.")
    if decoder.used or "\ufffd" in subject + sender.name:
        problems.append("A header's charset is wrong or missing, so it was guessed.")
    body, attachments = body_of(message, problems)
    return ParsedMessage(
        message_id=own_id,
        references=_references(headers, own_id, decoder),
        sender=sender,
        to=addresses("to"),
        cc=addresses("cc"),
        reply_to=addresses("reply-to"),
        date=_date(headers, message, problems),
        subject=subject[:MAX_SUBJECT_LENGTH],
        body=body,
        attachments=attachments,
        problems=tuple(dict.fromkeys(problems)),
    )


def parse_addresses(header: str) -> tuple[Address, ...]:
    """`email.utils.getaddresses` takes longer over a kernel patch's Cc than all the rest."""
    found = (parse_address(each) for each in _MAILBOX.findall(header)[:MAX_RECIPIENTS])
    return tuple(each for each in found if "@" in each.email)


def parse_address(text: str) -> Address:
    """Reads `Name <a@b>`, `a@b (Name)`, and the `a at b (Name)` of Mailman's archives."""
    return _address(text.strip()[: MAX_NAME_LENGTH * 5])


# Every message of a thread names the same people.
@lru_cache(maxsize=512)
def _address(text: str) -> Address:
    if found := _BRACKETED.search(text):
        name, email = text[: found.start()].strip(), found[1]
    elif found := _COMMENTED.match(text):
        email, name = found[1], found[2]
    elif "@" in text or " at " in text:
        name, email = "", text.rpartition(":")[2]
    else:
        name, email = text, ""
    if name.startswith('"') and name.endswith('"'):
        name = re.sub(r"\\(.)", r"\1", name[1:-1])
    email = decoded_words(email if "@" in email else email.replace(" at ", "@"))
    return Address(
        decoded_words(name)[:MAX_NAME_LENGTH], email.replace(" ", "").lower()[:MAX_NAME_LENGTH]
    )


def _sender(header: str, addresses: Callable[[str], tuple[Address, ...]]) -> Address:
    """To pass DMARC, a list sends as "Ann via List" and moves her address to another header."""
    several = parse_addresses(header) if header.count("@") > 1 else ()
    sender = several[0] if several else parse_address(header)
    if not sender.email and "=?" in header:
        # Some mailers encode the address along with the name.
        sender = parse_address(decoded_words(header))
    name, via, _ = f"{sender.name} ".rpartition(" via ")
    if not via:
        # Google Groups may leave out the "via", and only put the name in quotes.
        original = (it for it in addresses("x-original-from") if f"'{it.name}'" == sender.name)
        return next(original, sender)
    name, reply_to = name.strip("'\" "), addresses("reply-to")
    found = [
        *addresses("x-original-from"),
        *(each for each in (*reply_to, *addresses("cc")) if each.name == name),
        *(each for each in reply_to if each.email != sender.email),
    ]
    return Address(name, found[0].email) if found else sender


def _own_id(header: str, data: bytes, problems: list[str]) -> str:
    if found := _ids(header) or _ids(f"<{header.strip('<> ')}>"):
        return found[0]
    problems.append("It has no Message-ID.")
    # The envelope line and the line ends differ from one export to the next.
    content = data.lstrip().replace(b"\r\n", b"\n").rstrip()
    content = content.partition(b"\n")[2] if content.startswith(b"From ") else content
    return f"{sha256(content).hexdigest()[:32]}@{MADE_UP_ID_DOMAIN}"


def _ids(header: str) -> list[str]:
    """Mailers fold a long id in the middle. One that is too long for a key is digested."""
    ids = ("".join(filter(str.isprintable, each.split())) for each in _ID.findall(header))
    return [
        each
        if len(each.encode()) <= MAX_ID_LENGTH
        else f"{sha256(each.encode()).hexdigest()[:32]}@{MADE_UP_ID_DOMAIN}"
        for each in ids
        if each
    ]


def _references(headers: dict[str, str], own_id: str, decoder: Decoder) -> tuple[str, ...]:
    ancestors = _ids(undecoded_header(headers.get("references", ""), decoder))
    in_reply_to = undecoded_header(headers.get("in-reply-to", ""), decoder)
    parents = _ids(in_reply_to) or ([] if " " in in_reply_to else _ids(f"<{in_reply_to}>"))
    # Old mailers put the parent's author in In-Reply-To too, so References is believed first.
    if parents and not (ancestors and ancestors[-1] in parents):
        parent = parents[-1 if in_reply_to.lower().startswith("message from") else 0]
        ancestors = [*(each for each in ancestors if each != parent), parent]
    unique = [each for each in dict.fromkeys(ancestors[::-1]) if each != own_id][::-1]
    return tuple(unique[:1] + unique[1:][1 - MAX_REFERENCES :])


def _date(headers: dict[str, str], message: Message, problems: list[str]) -> datetime | None:
    if date := _instant(headers.get("date", "")):
        return date
    problems.append("Its date is broken." if "date" in headers else "It has no date.")
    envelope = (message.get_unixfrom() or "").split(maxsplit=2)[2:]
    received = headers.get("received", "").rpartition(";")[2]
    return _instant(received) or _instant("".join(envelope))


def _instant(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError, IndexError, TypeError):
        parsed = parsedate_to_datetime(text[:200])
        instant = parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC)
        return instant if instant.year in _YEARS else None
    return None

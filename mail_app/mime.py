"""The parts of a message, and the text that a reader sees in them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email import errors
from email.message import Message
from email.parser import BytesParser
from typing import cast

from nexus_site.lib.html_text import mail_text_of_html
from nexus_site.lib.mail_text import (
    has_known_charset,
    header_text,
    is_flowed,
    part_text,
    unwrapped,
)
from nexus_site.lib.text_files import Decoder

MAX_PARTS = 200
_MAX_FILE_NAME_LENGTH = 200

_HAS_DIFF = re.compile(r"^(?:diff -|Index: |--- \S.*\n\+\+\+ \S)", re.M)
_CONTENT_TYPE = re.compile(rb"^content-type:", re.I | re.M)
_PATCH_TYPES = ("text/x-patch", "text/x-diff", "application/x-patch", "application/x-diff")
_PATCH_NAMES = (".patch", ".diff")
_DEFECTS = {
    errors.MissingHeaderBodySeparatorDefect: "A header line is broken.",
    errors.FirstHeaderLineIsContinuationDefect: "A header line is broken.",
    errors.InvalidHeaderDefect: "A header line is broken.",
    errors.CloseBoundaryNotFoundDefect: "It is cut off, so its last part may be incomplete.",
    errors.StartBoundaryNotFoundDefect: "Its parts could not be told apart.",
    errors.NoBoundaryInMultipartDefect: "Its parts could not be told apart.",
    errors.InvalidBase64CharactersDefect: "Its base64 is damaged.",
    errors.InvalidBase64LengthDefect: "Its base64 is damaged.",
}


def parse_mime(data: bytes, problems: list[str]) -> Message:
    """The parser's `compat32` policy leaves headers unparsed, which is several times faster."""
    data = data.lstrip()
    if data.partition(b"\n")[0].endswith(b"\r"):
        data = data.replace(b"\r\n", b"\n")
    if message := _single_part(data):
        return message
    # The parser's time grows with the parts times their depth.
    if b"boundary" not in data.lower() or len(_CONTENT_TYPE.findall(data)) <= MAX_PARTS:
        with suppress(RecursionError, ValueError, LookupError, TypeError):
            return BytesParser().parsebytes(data)
    problems.append("Its parts could not be told apart.")
    return BytesParser().parsebytes(data, headersonly=True)


def _single_part(data: bytes) -> Message | None:
    """The parser would go through the body a line at a time, only to join the lines again."""
    head, gap, body = data.partition(b"\n\n")
    message = BytesParser().parsebytes(head + gap, headersonly=True)
    if message.defects or message.get_payload() or message.get_content_maintype() != "text":
        return None
    message.set_payload(body)
    return message


def body_of(message: Message, problems: list[str]) -> tuple[str, tuple[str, ...]]:
    """Its text, and the names of its other attachments."""
    decoder = Decoder()
    texts: list[str] = []
    attachments: list[str] = []
    try:
        for part in shown_parts(message):
            if is_text(part):
                texts.append(_text(part, decoder, problems))
            else:
                name = header_text(part.get_filename() or part.get_content_type(), decoder)
                attachments.append(name[:_MAX_FILE_NAME_LENGTH])
        for part in message.walk():
            problems += (_DEFECTS[kind] for kind in map(type, part.defects) if kind in _DEFECTS)
    except (RecursionError, ValueError, LookupError, TypeError):
        # The standard library trips over some malformed parameters.
        problems.append("Its parts could not be told apart.")
        texts = texts or [_as_sent(message)]
    if decoder.used:
        problems.append("Its charset is wrong or missing, so it was guessed.")
    ended = (text if text.endswith("\n") else f"{text}\n" for text in texts if text.strip())
    return "\n".join(ended), tuple(attachments[:MAX_PARTS])


def _as_sent(message: Message) -> str:
    plain = Message()
    plain.set_payload(b"" if message.is_multipart() else message.get_payload(decode=True))
    return part_text(plain, Decoder())


def shown_parts(part: Message) -> Iterator[Message]:
    """The leaves that a reader sees: of alternatives the plain one, and no signature."""
    if not part.is_multipart():
        yield part
        return
    children = cast(list[Message], part.get_payload())
    subtype = part.get_content_subtype()
    if subtype == "alternative":
        versions = [list(shown_parts(child)) for child in children]
        plain = [each for each in versions if any(map(_is_filled_plain_text, each))]
        best = (plain or versions[-1:] or [[]])[0]
        yield from best
        # Apple Mail puts attachments inside the HTML version.
        yield from (it for each in versions if each is not best for it in each if it.get_filename())
    else:
        for child in children[: 1 if subtype == "signed" else None]:
            yield from shown_parts(child)


def _is_filled_plain_text(part: Message) -> bool:
    return part.get_content_type() == "text/plain" and bool(str(part.get_payload()).strip())


def is_text(part: Message) -> bool:
    """Whether the part belongs in the body: the message's own words, or an attached patch."""
    content_type, name = part.get_content_type(), (part.get_filename() or "").lower()
    if content_type in _PATCH_TYPES or name.endswith(_PATCH_NAMES):
        return True
    if name or part.get_content_disposition() == "attachment":
        content = cast(bytes, part.get_payload(decode=True))
        return content_type != "text/html" and b"\0" not in content and has_diff(content)
    return content_type.startswith(("text/plain", "text/html", "multipart/"))


def has_diff(content: bytes) -> bool:
    return bool(_HAS_DIFF.search(content.decode("latin-1")))


def _text(part: Message, decoder: Decoder, problems: list[str]) -> str:
    if not has_known_charset(part):
        problems.append("Its charset is unknown, so it was guessed.")
    text = part_text(part, decoder)
    if part.get_content_type() == "text/html":
        return mail_text_of_html(text)
    if not is_flowed(part):
        return text
    # Joining a diff's lines would ruin it, since an empty line of context is one space.
    if _HAS_DIFF.search(text):
        return re.sub(r"(?m)^ (?=[ >]|From )", "", text)
    return unwrapped(part, text)

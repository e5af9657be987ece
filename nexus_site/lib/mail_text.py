"""Decodes the headers and text parts of an e-mail as mailers really write them."""

import re
from contextlib import suppress
from email import policy
from email.message import Message
from typing import cast

from nexus_site.lib.fields import plain_text
from nexus_site.lib.text_files import Decoder, encoding_named

# Mailers name a charset and then use its superset. None says nothing that can be relied on.
_CHARSETS = {
    "us-ascii": None,
    "utf-8": None,
    "utf8": None,
    "gb2312": "gb18030",
    "ks_c_5601-1987": "cp949",
    "euc-kr": "cp949",
    "shift_jis": "cp932",
    "windows-874": "cp874",
    "iso-8859-8-i": "iso-8859-8",
}


def header_text(raw: str, decoder: Decoder) -> str:
    """A header on one line. It is read as free text, so nothing in it is dropped as malformed."""
    return decoded_words(undecoded_header(raw, decoder))


def undecoded_header(raw: str, decoder: Decoder) -> str:
    """The header's own bytes as one line of text, with its encoded words (RFC 2047) as sent."""
    if not raw.isascii():
        raw = decoder.text(raw.encode(errors="surrogateescape"))
    return " ".join(raw.split())


def decoded_words(line: str) -> str:
    # The header parser is slow, and most headers have nothing for it to do.
    if "=?" in line:
        with suppress(ValueError, LookupError):
            line = str(policy.default.header_factory("subject", line))
    return " ".join(plain_text(line).split())


def part_text(part: Message, decoder: Decoder) -> str:
    """The decoder reads the text whose charset the part does not give."""
    data, named = cast(bytes, part.get_payload(decode=True)), part.get_content_charset("us-ascii")
    if named == "iso-8859-1":
        # Mailers say this of UTF-8 too.
        return plain_text(Decoder("cp1252").text(data))
    if charset := _encoding_for(named):
        return plain_text(data.decode(charset, "replace"))
    return plain_text(decoder.text(data))


def has_known_charset(part: Message) -> bool:
    named = part.get_content_charset("us-ascii")
    return named in _CHARSETS or _encoding_for(named) is not None


def _encoding_for(named: str) -> str | None:
    charset = _CHARSETS.get(named, named)
    return encoding_named(charset) if charset else None


def is_flowed(part: Message) -> bool:
    return str(part.get_param("format", "")).lower() == "flowed"


def unwrapped(part: Message, text: str) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, unless it starts a signature."""
    if not is_flowed(part):
        return text
    joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
    return re.sub(r"(?m)(?<!^--) \n(?=[^>\n])", joint, re.sub(r"(?m)^ ", "", text))

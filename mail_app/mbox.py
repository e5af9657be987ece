"""Reads and writes mbox files, a message at a time.

The standard library's `mailbox` needs a path and seeks in it, so it cannot read a stream.
"""

import re
import time
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Protocol

MAX_MESSAGE_BYTES = 10 * 2**20

_LINE_BYTES = 2**16
_DATED_ENVELOPE = re.compile(
    rb"From [^\n]{0,300}?\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +"
    rb"(?:\w{3} +\d\d?|\d\d? \w{3} \d{4}) +\d\d?:\d\d(?::\d\d)?(?: +[-+\w()]{1,8}){0,3}\s*\Z"
)
_BARE_ENVELOPE = re.compile(rb"From \S*\s*\Z")
_HEADER = re.compile(rb"[A-Za-z][\w-]{0,76}:")
_ESCAPED = re.compile(rb"^>(>*From )", re.M)
_TO_ESCAPE = re.compile(rb"^(>*From )", re.M)


class LineSource(Protocol):
    def readline(self, size: int, /) -> bytes: ...


def split_mbox(file: LineSource) -> Iterator[bytes]:
    """Each message, with its envelope line. One that is over the limit is cut off just past it.

    mboxo and mboxrd cannot be told apart, and differ only in a line that begins with `>>From `.
    Not every writer escapes, so a line that begins with "From " must also look like an envelope.
    """
    lines, size = list[bytes](), 0
    previous, line = b"", file.readline(_LINE_BYTES).removeprefix(BOM_UTF8)
    while line:
        following = file.readline(_LINE_BYTES)
        if line.startswith(b"From ") and lines and _is_envelope(previous, line, following):
            yield _message(lines, size)
            lines, size = [], 0
        if size <= MAX_MESSAGE_BYTES and (lines or line.strip()):
            lines.append(line)
            size += len(line)
        previous, line = line, following
    if lines:
        yield _message(lines, size)


def begins_like_mbox(head: bytes) -> bool:
    first, _, rest = head.removeprefix(BOM_UTF8).lstrip().partition(b"\n")
    return first.startswith(b"From ") and bool(_HEADER.match(rest))


def mbox_entry(raw: bytes, seconds: int = 0) -> bytes:
    """A message as mboxrd. It gets an envelope line for that time, unless it has a dated one."""
    envelope, _, rest = raw.partition(b"\n")
    if not _DATED_ENVELOPE.match(envelope):
        rest = rest if envelope.startswith(b"From ") else raw
        envelope = f"From mboxrd@z {time.asctime(time.gmtime(seconds))}".encode()
    text = _TO_ESCAPE.sub(rb">\1", rest)
    return b"".join([envelope, b"\n", text, b"\n" if text.endswith(b"\n") else b"\n\n"])


def _is_envelope(previous: bytes, line: bytes, following: bytes) -> bool:
    is_after_gap, is_before_header = not previous.strip(), bool(_HEADER.match(following))
    if _DATED_ENVELOPE.match(line):
        return previous.endswith(b"\n") and (is_after_gap or is_before_header)
    return is_after_gap and is_before_header and bool(_BARE_ENVELOPE.match(line))


def _message(lines: list[bytes], size: int) -> bytes:
    if size > MAX_MESSAGE_BYTES:
        return b"".join(lines)
    text = b"".join(lines[:-1] if lines[-1] in (b"\n", b"\r\n") else lines)
    return _ESCAPED.sub(rb"\1", text) if b">From " in text else text

"""Writes a patch as a mail that `git am` applies, with the trailers from its replies added."""

import re
from binascii import b2a_qp
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email.header import Header
from email.message import Message
from email.utils import format_datetime, parsedate_to_datetime, quote
from typing import cast

from mail_app.mime import is_text, parse_mime, shown_parts
from mail_app.parsing import ParsedMessage, parse_message
from mail_app.patches.diffs import MESSAGE_END, diff_start
from mail_app.patches.trailers import Trailer, trailers_in, without_repeats
from nexus_site.lib.mail_text import is_flowed, part_text
from nexus_site.lib.text_files import Decoder

# Git's own separator, by which tools know a patch.
_ENVELOPE = f"From {'0' * 40} Mon Sep 17 00:00:00 2001"
_FORMAT_PATCH = re.compile(rb"^From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001\r?\n", re.M)
_SCISSORS = re.compile(r"^[ \t]*-[- ]+(?:>8|8<)[- ]+(?:(?:>8|8<)[- ]+)*$\n", re.M)
_MERCURIAL = re.compile(r"\A# HG changeset patch\n((?:#.*\n)*).*\n+")
_IN_BODY_HEADERS = re.compile(r"\A(?:(?:From|Subject|Date): .*(?:\n|\Z)(?:[ \t].*(?:\n|\Z))*)+")
_TRAILER_LINE = re.compile(r"[\w-]+: |\[.*\]$|\(cherry picked from ")
_SIGNED = re.compile(r"^(?:[\w-]+-by|cc|fixes|link): ", re.I | re.M)
# Git's with `--no-prefix`, and CVS's or Subversion's.
_UNPREFIXED = re.compile(
    rb"^diff --git (\S+) \1$|^Index: (\S+)\n=+\n(?:[Rrd].*\n){0,4}--- \2\s", re.M
)
_FILE_HEADER = re.compile(rb"^(diff --git )(\S+) \2$|^--- (\S.*)\n\+\+\+ (\S.*)(?=\n@@)", re.M)
# `git am` drops a CR, may split the file at "From ", and does not unescape ">From ".
_UNSAFE = re.compile(rb"[\r\0]|^>*From |^[^\n]{998}", re.M)


def patch_as_mbox(raw: bytes, trailers: Sequence[Trailer]) -> bytes:
    # What `git format-patch` wrote, and someone attached, has an author and a message of its own.
    attached = [
        each
        for _, content in _text_parts(parse_mime(raw, []))
        if _FORMAT_PATCH.match(content)
        for each in _FORMAT_PATCH.split(content)[1:]
    ]
    return b"".join(_mail(each, trailers) for each in attached or [raw])


def _mail(raw: bytes, trailers: Sequence[Trailer]) -> bytes:
    parsed, mime = parse_message(raw), parse_mime(raw, [])
    message, diff = _message_and_diff(mime)
    if not diff:
        message, diff = _split_text(parsed.body)
    body = _with_trailers(_without_preamble(message), trailers).encode() + _prefixed(diff)
    body += b"" if body.endswith(b"\n") else b"\n"
    is_safe = not _UNSAFE.search(body) and body.decode(errors="ignore").encode() == body
    headers = [
        _ENVELOPE,
        *_headers(parsed, mime),
        "MIME-Version: 1.0",
        "Content-Type: text/plain; charset=UTF-8",
        f"Content-Transfer-Encoding: {'8bit' if is_safe else 'quoted-printable'}",
    ]
    return b"%s\n\n%s\n" % ("\n".join(headers).encode(), body if is_safe else _quoted(body))


def _text_parts(mime: Message) -> list[tuple[Message, bytes]]:
    # `parse_message` has named whatever the standard library trips over.
    with suppress(RecursionError, ValueError, LookupError, TypeError):
        parts = (each for each in shown_parts(mime) if each.get_content_type() != "text/html")
        return [(each, _content(each)) for each in parts if is_text(each)]
    return []


def _content(part: Message) -> bytes:
    content = cast(bytes, part.get_payload(decode=True))
    # Git writes no CR on a diff's own lines, so one there was added on the way, to every line.
    if re.search(rb"^(?:diff -|\+\+\+ ).*\r$", content, re.M) and not re.search(
        rb"(?<!\r)\n", content.rstrip()
    ):
        content = content.replace(b"\r\n", b"\n")
    return re.sub(rb"(?m)^ (?=[ >]|From )", b"", content) if is_flowed(part) else content


def _message_and_diff(mime: Message) -> tuple[str, bytes]:
    """The diff keeps its bytes, since the files that it changes may be in any encoding."""
    words: list[str] = []
    diffs: list[bytes] = []
    for part, content in _text_parts(mime):
        # Latin-1 has one character for each byte, so the positions agree.
        text = content.decode("latin-1")
        if (start := diff_start(text)) is not None:
            end = MESSAGE_END.search(text)
            at = end.start() if end else start
            diffs.append(content[at:] if content.endswith(b"\n") else content[at:] + b"\n")
            content = content[:at] if len(diffs) == 1 else b""
        elif diffs:
            continue
        words.append(_decoded(part, content).partition("\n-- \n")[0])
    message, rest = _split_text("\n".join(words))
    return message, rest + b"".join(diffs) if diffs else b""


def _prefixed(diff: bytes) -> bytes:
    """`git am` drops the first folder of each path, so a path from the top needs one more."""

    def header(found: re.Match[bytes]) -> bytes:
        if found[1]:
            return b"diff --git a/%s b/%s" % (found[2], found[2])
        old, new = (
            path if path.startswith(b"/dev/null") else prefix + path
            for prefix, path in ((b"a/", found[3]), (b"b/", found[4]))
        )
        return b"--- %s\n+++ %s" % (old, new)

    return _FILE_HEADER.sub(header, diff) if _UNPREFIXED.search(diff) else diff


def _split_text(text: str) -> tuple[str, bytes]:
    end = MESSAGE_END.search(text)
    at = end.start() if end else len(text)
    return text[:at], text[at:].encode()


def _decoded(part: Message, content: bytes) -> str:
    words = Message()
    words["Content-Type"] = "text/plain"
    if charset := part.get_content_charset():
        words.set_param("charset", charset)
    words.set_payload(content)
    return part_text(words, Decoder())


def _without_preamble(message: str) -> str:
    """Drops the talk above a scissors line, and turns Mercurial's header into Git's."""
    message = _SCISSORS.split(message)[-1].lstrip("\n")
    if found := _MERCURIAL.match(message):
        user = re.search(r"^# User (.*@.*)", found[1], re.M)
        return (f"From: {user[1]}\n\n" if user else "") + message[found.end() :]
    return message


def _with_trailers(message: str, trailers: Sequence[Trailer]) -> str:
    own = without_repeats(trailers_in(message))
    added = without_repeats([*own, *trailers])[len(own) :]
    if not added:
        return message
    text = message.rstrip()
    last = _IN_BODY_HEADERS.sub("", text).rpartition("\n\n")[2].strip("\n")
    # Git reads trailers only from the last paragraph, so they join those that are there.
    is_block = _SIGNED.search(last) or all(map(_TRAILER_LINE.match, last.split("\n")))
    gap = "" if not text else "\n" if is_block else "\n\n"
    return text + gap + "".join(f"{each}\n" for each in added)


def _headers(parsed: ParsedMessage, mime: Message) -> Iterator[str]:
    sent = {name.lower(): value for name, value in mime.raw_items()}
    name, address = parsed.sender
    # A commit keeps the capitals of its author's address.
    if as_written := re.search(re.escape(address), sent.get("from", ""), re.I | re.A):
        address = as_written[0]
    is_plain = name.isascii() and "=?" not in name
    shown = f'"{quote(name)}"' if is_plain else Header(name, "utf-8").encode()
    yield f"From: {shown} <{address}>" if name else f"From: {address}"
    date = parsed.date
    with suppress(ValueError, OverflowError):
        local = parsedate_to_datetime(sent.get("date", ""))
        date = local if local == date else date
    if date:
        yield f"Date: {format_datetime(date)}"
    subject = parsed.subject
    is_plain = subject.isascii() and "=?" not in subject
    yield f"Subject: {subject if is_plain else Header(subject, 'utf-8').encode()}"
    if "message-id" in sent:
        yield f"Message-ID: <{parsed.message_id}>"


def _quoted(body: bytes) -> bytes:
    lines = (b2a_qp(line, istext=False) for line in body.split(b"\n"))
    text = b"\n".join(line.replace(b"=\r\n", b"=\n") for line in lines)
    return re.sub(rb"(?m)^(>*)From ", rb"\1=46rom ", text)

"""The messages of an uploaded mbox, gzipped mbox, zipped Maildir or zip of mboxes."""

import codecs
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from gzip import BadGzipFile, GzipFile
from io import BytesIO
from itertools import islice
from typing import IO, cast

from mail_app.mbox import MAX_MESSAGE_BYTES, LineSource, begins_like_mbox, split_mbox
from nexus_site.features.files.mail import looks_like_mail
from nexus_site.features.imports.importers import Upload
from nexus_site.lib.archives import MAX_UNPACKED_BYTES, Archive, ArchiveMember
from nexus_site.lib.errors import InvalidInput, TooLarge

_GZIP = b"\x1f\x8b"
_DAMAGE = (BadGzipFile, EOFError, zlib.error)
_HEAD_BYTES = 64 * 1024
_MBOX_ENDINGS = (".mbox", ".mbx", ".mboxrd", ".gz", "/mbox")
_TRIED_MEMBERS = 5


def is_mailbox(upload: Upload, *, takes_one_message: bool) -> bool:
    """A single message is otherwise left to become a note, unless its file is named as an mbox."""
    if archive := upload.archive:
        return bool(_maildir_members(archive) or _mbox_members(archive))
    name, head = upload.name.lower(), _head_of(upload.original)
    if takes_one_message or f"/{name}".endswith(_MBOX_ENDINGS) or _is_gzip(upload.original):
        return begins_like_mbox(head) or looks_like_mail(head, ".eml")
    return begins_like_mbox(head) and any(islice(UploadedMail(upload).messages(), 1, 2))


class UploadedMail:
    """Reads it once, from its start."""

    def __init__(self, upload: Upload) -> None:
        self._upload = upload
        self.problems: list[str] = []
        # How much of the file has been read.
        self.share_read = 0.0

    def messages(self, skipped: int = 0) -> Iterator[bytes]:
        archive = self._upload.archive
        if archive is None:
            return islice(self._of_mbox(self._upload.original, self._upload.name), skipped, None)
        if members := _maildir_members(archive):
            return self._of_maildir(archive, members, skipped)
        return islice(self._of_mboxes(archive, _mbox_members(archive)), skipped, None)

    def _of_mbox(self, file: IO[bytes], name: str, part: int = 0, of: int = 1) -> Iterator[bytes]:
        size = file.seek(0, os.SEEK_END) or 1
        try:
            for raw in split_mbox(_Unpacked(file)):
                self.share_read = (part + file.tell() / size) / of
                yield raw
        except (*_DAMAGE, UnicodeError):
            self.problems.append(f"“{name}” is damaged or cut off. What came before was read.")

    def _of_mboxes(self, archive: Archive, members: list[ArchiveMember]) -> Iterator[bytes]:
        for number, member in enumerate(members):
            with archive.opened(member, MAX_UNPACKED_BYTES) as file:
                yield from self._of_mbox(file, member.path.name, number, len(members))

    def _of_maildir(
        self, archive: Archive, members: list[ArchiveMember], skipped: int
    ) -> Iterator[bytes]:
        """What cannot be read is empty, so that each member counts as one message."""
        for number, member in enumerate(members[skipped:], skipped + 1):
            self.share_read = number / len(members)
            try:
                yield archive.head(member, MAX_MESSAGE_BYTES + 1).removeprefix(codecs.BOM_UTF8)
            except InvalidInput as refusal:
                self.problems.append(f"“{member.path.name}” was left out. {refusal.message}")
                yield b""


class _Unpacked:
    """The lines of a file that may be gzipped.

    PowerShell redirects git's output as UTF-16, and old Mac programs end lines with CR alone.
    """

    def __init__(self, file: IO[bytes]) -> None:
        source = cast(IO[bytes], GzipFile(fileobj=file, mode="rb")) if _is_gzip(file) else file
        opening = source.readline(1000)
        source.seek(0)
        self._source: LineSource = source
        self._is_cr = False
        if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self._source = codecs.EncodedFile(source, "utf-8", "utf-16")
        elif b"\r" in opening.rstrip():
            self._source, self._is_cr = codecs.EncodedFile(source, "latin-1"), True
        self._size = 0

    def readline(self, size: int) -> bytes:
        line = self._source.readline(size)
        self._size += len(line)
        if self._size > MAX_UNPACKED_BYTES:
            raise TooLarge("Once unpacked, this mailbox is over the limit of 4 GB.", "file")
        return line.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if self._is_cr else line


def _is_gzip(file: IO[bytes]) -> bool:
    file.seek(0)
    opening = file.read(len(_GZIP))
    file.seek(0)
    return opening == _GZIP


def _head_of(file: IO[bytes]) -> bytes:
    head = bytearray()
    with suppress(*_DAMAGE, UnicodeError):
        source = _Unpacked(file)
        while len(head) < _HEAD_BYTES and (line := source.readline(_HEAD_BYTES)):
            head += line
    return bytes(head)


def _maildir_members(archive: Archive) -> list[ArchiveMember]:
    """A Maildir names its files by their time of delivery, so these are oldest first."""
    members = [each for each in archive.members if each.path.parent.name in ("cur", "new")]
    heads = (archive.head(each, _HEAD_BYTES) for each in members[:_TRIED_MEMBERS])
    # A folder of notes or calendars can have a few messages among its attachments.
    is_most = len(members) > len(archive.ending_in(".md", ".ics"))
    if is_most and any(begins_like_mbox(it) or looks_like_mail(it, "") for it in heads):
        return sorted(members, key=lambda each: each.path.name)
    return []


def _mbox_members(archive: Archive) -> list[ArchiveMember]:
    """None unless the zip is mostly those. A Takeout with calendars is not."""
    members = [it for it in archive.members if f"/{it.path}".lower().endswith(_MBOX_ENDINGS)]
    if 2 * len(members) < len(archive.members) or archive.ending_in(".ics"):
        return []
    head = _head_of(BytesIO(archive.head(members[0], _HEAD_BYTES)))
    return members if begins_like_mbox(head) else []

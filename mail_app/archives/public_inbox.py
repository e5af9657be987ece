"""Asks a public-inbox server for mail. Each answer is a gzipped mbox, read as it arrives."""

import gzip
import io
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime
from hashlib import sha256
from urllib.parse import urlencode

from mail_app.archives.addresses import MessageAddress
from mail_app.mbox import split_mbox
from nexus_site.lib.errors import Refusal
from nexus_site.lib.moments import utc_now
from nexus_site.lib.outbound import Client, OutboundError, StreamedReply

MAX_ANSWER_BYTES = 2 * 1024**3
_ANSWER_SECONDS, _SILENT_SECONDS = 3600, 60
_LONGEST_WAIT = timedelta(days=1)
_HEADERS = {"User-Agent": "Nexus/1.0 (follows mailing lists for its users)"}
_GZIP = b"\x1f\x8b"
_MEANINGS = {
    401: "The archive wants a user name and password",
    403: "The archive refuses to give Nexus its mail",
    404: "The archive has nothing at this address",
    429: "The archive is getting too many requests",
    500: "The archive has failed, as it does when it cannot read a search",
    503: "The archive is busy",
}


class ArchiveRefused(Refusal):
    def __init__(self, message: str, wait: timedelta = timedelta()) -> None:
        super().__init__(message)
        # How long the server has asked to be left alone.
        self.wait = wait


class NoArchiveSearch(Refusal):
    """The archive has no Xapian index."""


class AnswerCutOff(Refusal):
    """The messages that came before the cut are whole."""


def search(archive_url: str, query: str) -> Generator[bytes, None, None]:
    """What the archive took in last comes first, whatever its date."""
    return _messages(f"{archive_url}?{urlencode({'q': query, 'x': 'm'})}", body=b"")


def matching_threads(archive_url: str, query: str) -> Generator[bytes, None, None]:
    """Every message of each thread in which one matches."""
    return _messages(f"{archive_url}?{urlencode({'q': query, 'x': 'm', 't': 1})}", body=b"")


def everything(archive_url: str) -> Generator[bytes, None, None]:
    """In the order in which the archive took them in. This needs no search index."""
    return _messages(f"{archive_url}all.mbox.gz")


def thread(address: MessageAddress) -> Generator[bytes, None, None]:
    return _messages(f"{address.url}t.mbox.gz")


def fingerprint(archive_url: str) -> str:
    """It changes with every message, and is empty if the archive does not say."""
    reply = Client(_SILENT_SECONDS).get(f"{archive_url}manifest.js.gz", _HEADERS)
    if reply.status in (429, 503):
        raise _refusal(reply.status, reply.headers.get("Retry-After", ""))
    # The manifest's keys come in any order, so only the digests of its repositories are compared.
    with suppress(zlib.error):
        manifest = zlib.decompressobj(wbits=31).decompress(reply.body, 2**20)
        if digests := re.findall(rb'"fingerprint": ?"(\w+)"', manifest):
            return sha256(b" ".join(sorted(digests))).hexdigest()
    return ""


class _ReplyFile(io.RawIOBase):
    def __init__(self, reply: StreamedReply) -> None:
        self._reply = reply

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        block = self._reply.read(len(buffer))
        buffer[: len(block)] = block
        return len(block)


def _messages(url: str, body: bytes | None = None) -> Generator[bytes, None, None]:
    client = Client(_ANSWER_SECONDS, MAX_ANSWER_BYTES, silent_seconds=_SILENT_SECONDS)
    with client.stream(url, _HEADERS, body) as reply:
        if reply.status == 404 and reply.read(100).startswith(b"No results found"):
            return
        if reply.status == 501:
            raise NoArchiveSearch("This archive cannot be searched. Follow the whole of it.")
        if reply.status != 200:
            raise _refusal(reply.status, reply.headers.get("Retry-After", ""))
        with _noticing_a_cut():
            answer = io.BufferedReader(_ReplyFile(reply))
            if not answer.peek(2).startswith(_GZIP):
                raise ArchiveRefused("This address answers, but not as a public-inbox archive.")
            yield from split_mbox(gzip.GzipFile(fileobj=answer))


@contextmanager
def _noticing_a_cut() -> Iterator[None]:
    try:
        yield
    except OutboundError as error:
        raise AnswerCutOff(error.message) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise AnswerCutOff("The archive’s answer was cut off.") from None


def _refusal(status: int, retry_after: str) -> ArchiveRefused:
    meaning, wait = _MEANINGS.get(status, "The archive did not send its mail"), timedelta()
    if re.fullmatch(r"[0-9]{1,9}", retry_after):
        wait = timedelta(seconds=int(retry_after))
    else:
        with suppress(ValueError, TypeError, OverflowError):
            wait = parsedate_to_datetime(retry_after) - utc_now()
    return ArchiveRefused(f"{meaning} (HTTP {status}).", min(wait, _LONGEST_WAIT))

"""A client's socket, on which every wait has a deadline and is spent without a turn."""

import select
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import IO, TypeVar

from nexus_site.web.concurrency import LimitedRequest

T = TypeVar("T")

HEADER_SECONDS = 10.0
# A body or an answer may fall this far behind the slowest rate that is allowed.
BEHIND_SECONDS = 30.0
SLOWEST_BYTES_A_SECOND = 1024
_LINGER_SECONDS, _LINGER_BYTES = 2.0, 2**16
# The system reports room to send only once there is much of it, which a slow reader can outlast.
_TRY_EVERY_SECONDS = 1.0
_BLOCK_BYTES = 2**18


class ClientGone(BaseException):
    """Not an `Exception`, so that no handler takes half a request for a whole one, or for a bug."""


class ClientSocket:
    """What gunicorn uses of a blocking socket. Only a request's own thread ever waits on it."""

    def __init__(self, raw: socket.socket) -> None:
        raw.setblocking(False)
        self._raw = raw
        self.fileno, self.shutdown, self.close = raw.fileno, raw.shutdown, raw.close
        self.visit: LimitedRequest | None = None
        self._seconds_left = self._most_seconds = 0.0

    def expect_headers(self) -> None:
        self._seconds_left, self._most_seconds = HEADER_SECONDS, 0

    def expect_content(self) -> None:
        self._seconds_left = self._most_seconds = BEHIND_SECONDS

    def recv(self, size: int) -> bytes:
        if self.visit is None:
            return b""
        data = self._when_ready(lambda: self._raw.recv(size), select.POLLIN)
        if not data:
            # gunicorn would pass on a body that stops short as if it were whole.
            raise ClientGone
        self._credit(len(data))
        return data

    def sendall(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            sent = self._when_ready(partial(self._raw.send, rest), select.POLLOUT)
            self._credit(sent)
            rest = rest[sent:]

    def send(self, data: bytes) -> int:
        self.sendall(data)
        return len(data)

    def sendfile(self, file: IO[bytes], offset: int, count: int) -> None:
        file.seek(offset)
        while count and (block := file.read(min(count, _BLOCK_BYTES))):
            self.sendall(block)
            count -= len(block)

    def linger(self) -> None:
        """Closing on unread bytes would reset the connection, and could cut the answer short."""
        self._seconds_left, self._most_seconds, read = _LINGER_SECONDS, 0, 0
        with suppress(OSError, ClientGone):
            self.shutdown(socket.SHUT_WR)
            while read < _LINGER_BYTES:
                read += len(self.recv(_LINGER_BYTES))

    def hang_up(self) -> None:
        with suppress(OSError):
            self.shutdown(socket.SHUT_RDWR)

    def setblocking(self, flag: bool) -> None:
        """The deadlines here take the place of gunicorn's."""

    def settimeout(self, seconds: float | None) -> None:
        pass

    def gettimeout(self) -> None:
        return None

    def _credit(self, size: int) -> None:
        earned = min(self._seconds_left + size / SLOWEST_BYTES_A_SECOND, self._most_seconds)
        self._seconds_left = max(self._seconds_left, earned)

    def _when_ready(self, attempt: Callable[[], T], event: int) -> T:
        try:
            with suppress(BlockingIOError):
                return attempt()
            assert self.visit is not None
            with self.visit.turns.waiting_for_client(self.visit):
                return self._keep_trying(attempt, event)
        except OSError:
            raise ClientGone from None

    def _keep_trying(self, attempt: Callable[[], T], event: int) -> T:
        poller = select.poll()
        poller.register(self._raw, event)
        while self._seconds_left > 0:
            began = time.monotonic()
            poller.poll(1000 * min(self._seconds_left, _TRY_EVERY_SECONDS))
            self._seconds_left -= time.monotonic() - began
            with suppress(BlockingIOError):
                return attempt()
        raise ClientGone

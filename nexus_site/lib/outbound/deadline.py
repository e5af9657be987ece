"""One time limit for a whole request. A socket's own timeout starts again with every byte."""

import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from threading import Thread, Timer
from typing import TypeVar

T = TypeVar("T")


class Deadline:
    """Everything here raises `TimeoutError` once the time is up."""

    def __init__(self, seconds: float) -> None:
        self._ends_at = time.monotonic() + seconds

    def remaining(self) -> float:
        seconds = self._ends_at - time.monotonic()
        if seconds <= 0:
            raise TimeoutError
        return seconds

    def wait_for(self, call: Callable[[], T]) -> T:
        """For a call that cannot be interrupted. A late one is left to end by itself."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(call())
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=run, daemon=True).start()
        return outcome.result(self.remaining())

    @contextmanager
    def watching(self, connection: socket.socket) -> Iterator[None]:
        """Cuts the connection when the time is up, which wakes whatever is waiting on it."""
        # TLS takes the original socket over, and a duplicate still reaches the same connection.
        with connection.dup() as duplicate:
            timer = Timer(self.remaining(), _cut, [duplicate])
            timer.daemon = True
            timer.start()
            try:
                yield
            finally:
                timer.cancel()
                timer.join()
                # A cut can look like any other error, or like the end of the reply.
                self.remaining()


def _cut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)

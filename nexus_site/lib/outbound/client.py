"""Requests that are guarded at every hop, and bounded in time and size."""

import socket
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPException

from django.template.defaultfilters import filesizeformat
from urllib3 import BaseHTTPResponse, HTTPHeaderDict
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError
from urllib3.exceptions import TimeoutError as ReadTimeout

from nexus_site.lib.outbound.deadline import Deadline
from nexus_site.lib.outbound.errors import AddressRefused, OutboundError
from nexus_site.lib.outbound.guard import Address, Guard
from nexus_site.lib.outbound.url import OutboundUrl

MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
# The others would turn a POST into a GET, and so report a delivery that never happened.
_REDIRECTS_OF_A_POST = (307, 308)
_HEADERS = {"User-Agent": "Nexus", "Accept-Encoding": "gzip", "Connection": "close"}
_BLOCK_BYTES = 64 * 1024
# Short enough to leave time for a host's other addresses.
_CONNECT_SECONDS = 5


@dataclass(frozen=True)
class Reply:
    status: int
    headers: HTTPHeaderDict = field(repr=False)
    body: bytes = field(repr=False)


@dataclass(frozen=True)
class StreamedReply:
    status: int
    headers: HTTPHeaderDict = field(repr=False)
    # It gives up to that many bytes of the body, and none at its end.
    read: Callable[[int], bytes] = field(repr=False)


@dataclass(frozen=True)
class Client:
    """A reply of any status is returned. Anything short of one raises `OutboundError`."""

    # For everything together: looking up names, connecting, redirects and reading.
    seconds: float = 10
    # Of the body, once it is decompressed.
    max_bytes: int = 1024 * 1024
    guard: Guard = field(default_factory=Guard)
    follows_redirects: bool = True
    # How long the server may say nothing, if that is less than `seconds`.
    silent_seconds: float | None = None

    def check(self, url: str) -> None:
        """Refuse an address as a request would, without connecting. For forms."""
        target = OutboundUrl.parse(url)
        with self._in_plain_words(target):
            self._addresses(target, Deadline(self.seconds))

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> Reply:
        return self._whole(url, headers, None)

    def post(self, url: str, body: bytes, headers: Mapping[str, str] | None = None) -> Reply:
        return self._whole(url, headers, body)

    @contextmanager
    def stream(
        self, url: str, headers: Mapping[str, str] | None = None, body: bytes | None = None
    ) -> Iterator[StreamedReply]:
        """A GET, or with a body a POST, whose reply is read only as far as the caller wants."""
        replies = ExitStack()
        target, response = self._follow(replies, OutboundUrl.parse(url), headers or {}, body)
        size = 0

        def read(amount: int) -> bytes:
            nonlocal size
            with self._in_plain_words(target):
                block = response.read(amount, decode_content=True)
            size += len(block)
            if size > self.max_bytes:
                limit = filesizeformat(self.max_bytes).replace(".0", "")
                raise OutboundError(f"The reply from {target.host} is over the limit of {limit}.")
            return block

        try:
            yield StreamedReply(response.status, response.headers, read)
        finally:
            with self._in_plain_words(target):
                replies.close()

    def _whole(self, url: str, headers: Mapping[str, str] | None, body: bytes | None) -> Reply:
        with self.stream(url, headers, body) as reply:
            content = b"".join(iter(lambda: reply.read(_BLOCK_BYTES), b""))
            return Reply(reply.status, reply.headers, content)

    def _follow(
        self,
        replies: ExitStack,
        target: OutboundUrl,
        headers: Mapping[str, str],
        body: bytes | None,
    ) -> tuple[OutboundUrl, BaseHTTPResponse]:
        """The last reply is left open, for `replies` to close."""
        deadline, sent = Deadline(self.seconds), HTTPHeaderDict(_HEADERS)
        sent.update(headers)
        redirects = _REDIRECTS if body is None else _REDIRECTS_OF_A_POST
        for _ in range(MAX_REDIRECTS + 1):
            with self._in_plain_words(target):
                reply = replies.enter_context(self._exchange(target, sent, body, deadline))
                location = reply.headers.get("Location")
                if not (self.follows_redirects and location and reply.status in redirects):
                    return target, reply
                replies.close()
            previous, target = target, target.redirected_to(location)
            if (previous.scheme, target.scheme) == ("https", "http"):
                raise AddressRefused(f"{previous.host} redirects from HTTPS to plain HTTP.")
            if not previous.trusts(target):
                sent.discard("Authorization")
        raise OutboundError(f"The address redirects more than {MAX_REDIRECTS} times.")

    @contextmanager
    def _exchange(
        self, target: OutboundUrl, headers: HTTPHeaderDict, body: bytes | None, deadline: Deadline
    ) -> Iterator[BaseHTTPResponse]:
        sent = HTTPHeaderDict(target.headers)
        sent.update(headers)
        with (
            _connect(target, self._addresses(target, deadline), deadline) as plain,
            deadline.watching(plain),
            closing(HTTPConnection(target.host, target.port, timeout=self._patience)) as http,
        ):
            # Given a socket, urllib3 neither looks the name up again nor connects by itself.
            http.sock = _secured(plain, target) if target.scheme == "https" else plain
            method = "GET" if body is None else "POST"
            http.request(method, target.path, body, sent, preload_content=False)
            with closing(http.getresponse()) as response:
                yield response

    @property
    def _patience(self) -> float:
        return self.silent_seconds or self.seconds

    def _addresses(self, target: OutboundUrl, deadline: Deadline) -> list[Address]:
        return deadline.wait_for(lambda: self.guard.addresses_of(target.host))

    @contextmanager
    def _in_plain_words(self, target: OutboundUrl) -> Iterator[None]:
        """The cause is dropped, since a library's message can quote the whole address."""
        host = target.host
        try:
            yield
        except (TimeoutError, ReadTimeout):
            raise OutboundError(f"{host} took over {self._patience:g} seconds to answer.") from None
        except (OSError, HTTPError, HTTPException, ValueError):
            raise OutboundError(f"The reply from {host} was cut off or unreadable.") from None


def _connect(target: OutboundUrl, addresses: list[Address], deadline: Deadline) -> socket.socket:
    for address in addresses:
        patience = min(_CONNECT_SECONDS, deadline.remaining())
        with suppress(OSError):
            return socket.create_connection((str(address), target.port), patience)
    raise OutboundError(f"{target.host} could not be reached.")


def _secured(plain: socket.socket, target: OutboundUrl) -> ssl.SSLSocket:
    name = target.host.rstrip(".")
    try:
        return ssl.create_default_context().wrap_socket(plain, server_hostname=name)
    except ssl.SSLCertVerificationError as error:
        reason = error.verify_message.rstrip(".")
        raise OutboundError(f"The certificate of {name} is not trusted: {reason}.") from None
    except OSError:
        raise OutboundError(f"No secure connection to {name} could be made.") from None

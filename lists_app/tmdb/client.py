"""Requests to version 3 of TMDB's API, through the outbound guard and within TMDB's limits."""

import time
from http import HTTPStatus
from threading import Lock
from typing import TypeVar
from urllib.parse import urlencode

from django.conf import settings
from django.utils.http import parse_http_date_safe
from pydantic import BaseModel, ValidationError

from nexus_site.lib.errors import NotFound
from nexus_site.lib.outbound import Client, OutboundError, Reply

A = TypeVar("A", bound=BaseModel)

# TMDB allows about 40 a second, which the web processes and the worker share.
REQUESTS_A_SECOND = 10
# A request holds one of its process's few turns while it waits.
_SECONDS, _LONGEST_WAIT = 4, 1.0
_DEFAULT_PAUSE, _LONGEST_PAUSE = 10, 3600


class TmdbBusy(OutboundError):
    def __init__(self, seconds: float) -> None:
        super().__init__("TMDB is busy. Try again in a moment, or type it by hand.")
        self.seconds = seconds


class RequestPace:
    """Spaces one process's requests, and holds them all back after a refusal or an outage."""

    def __init__(self) -> None:
        self._lock, self._free_at = Lock(), 0.0

    def wait_for_turn(self) -> None:
        with self._lock:
            now = time.monotonic()
            wait = max(self._free_at - now, 0)
            if wait > _LONGEST_WAIT:
                raise TmdbBusy(wait)
            self._free_at = now + wait + 1 / REQUESTS_A_SECOND
        time.sleep(wait)

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._free_at = max(self._free_at, time.monotonic() + seconds)


pace = RequestPace()


def is_on() -> bool:
    return bool(settings.NEXUS_TMDB_TOKEN)


def ask(path: str, answer: type[A], **query: str | int) -> A:
    """Raises `NotFound` for what TMDB does not have, and `OutboundError` for any other failure."""
    if not is_on():
        raise NotFound("This site does not look titles up.")
    pace.wait_for_turn()
    url = f"{settings.NEXUS_TMDB_URL}/{path}?{urlencode(query)}".removesuffix("?")
    headers = {"Authorization": f"Bearer {settings.NEXUS_TMDB_TOKEN}", "Accept": "application/json"}
    try:
        reply = Client(seconds=_SECONDS).get(url, headers)
    except OutboundError:
        pace.pause(_DEFAULT_PAUSE)
        raise
    _refuse_failure(reply)
    try:
        return answer.model_validate_json(reply.body)
    except ValidationError:
        raise OutboundError("TMDB's answer could not be read.") from None


def _refuse_failure(reply: Reply) -> None:
    match reply.status:
        case HTTPStatus.OK:
            return
        case HTTPStatus.NOT_FOUND:
            raise NotFound("TMDB does not have this title.")
        case HTTPStatus.UNAUTHORIZED:
            raise OutboundError("TMDB refused this site's token. Its admin can set a new one.")
        case HTTPStatus.TOO_MANY_REQUESTS | HTTPStatus.SERVICE_UNAVAILABLE:
            pace.pause(seconds := retry_after(reply))
            raise TmdbBusy(seconds)
    raise OutboundError(f"TMDB answered with status {reply.status}.")


def retry_after(reply: Reply) -> float:
    """The header holds seconds or a date (RFC 9110, 10.2.3). TMDB does not promise to send it."""
    header = reply.headers.get("Retry-After", "").strip()[:40]
    if header.isascii() and header.isdecimal():
        return min(max(int(header), 1), _LONGEST_PAUSE)
    until = parse_http_date_safe(header)
    return min(max(until - time.time(), 1), _LONGEST_PAUSE) if until else _DEFAULT_PAUSE

"""Posts to an address that a user supplied, and reads the answer as a delivery's outcome."""

import json
from collections.abc import Mapping
from datetime import datetime, timedelta
from http import HTTPStatus
from http.client import responses

from django.utils.http import parse_http_date_safe

from nexus_site.lib.moments import utc_now
from nexus_site.lib.outbound import AddressRefused, Client, OutboundError, OutboundUrl
from nexus_site.lib.sending import NotSent, NotSentYet

_PASSING = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_EARLY, HTTPStatus.TOO_MANY_REQUESTS}
_LONGEST_PAUSE_SECONDS = 24 * 3600


class Gone(NotSent):
    """There is nothing at the address."""


def as_json(content: Mapping[str, object]) -> bytes:
    return json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()


def post(url: str, body: bytes, headers: Mapping[str, str]) -> None:
    try:
        reply = Client().post(url, body, headers)
    except AddressRefused as error:
        raise NotSent(error.message) from None
    except OutboundError as error:
        raise NotSentYet(error.message) from None
    if 200 <= reply.status < 300:
        return
    status = f"{reply.status} {responses.get(reply.status, '')}".strip()
    reason = f"{OutboundUrl.parse(url).host} answered “{status}”."
    if reply.status >= 500 or reply.status in _PASSING:
        raise NotSentYet(reason, _retry_after(reply.headers.get("Retry-After", "").strip()))
    raise (Gone if reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE) else NotSent)(reason)


def _retry_after(header: str) -> datetime | None:
    """It holds either seconds or a date (RFC 9110, section 10.2.3)."""
    now = utc_now()
    if header.isdecimal():
        seconds = float(header)
    elif date := parse_http_date_safe(header):
        seconds = date - now.timestamp()
    else:
        return None
    return now + timedelta(seconds=min(seconds, _LONGEST_PAUSE_SECONDS)) if seconds > 0 else None

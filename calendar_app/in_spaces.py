"""The coming events on a space's page."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from calendar_app.event import Event, EventStatus
from nexus_site.core.account import Account
from nexus_site.core.kinds import kind_of
from nexus_site.core.reference import Reference
from nexus_site.core.searchable import Period
from nexus_site.core.spaces.membership import members_of
from nexus_site.core.spaces.space import Space
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import resolve
from nexus_site.web.space_sections import ROWS_SHOWN, SpaceSection


def _context(account: Account, space: Space) -> Mapping[str, Any]:
    coming = sorted(
        _coming(account, space), key=lambda each: resolve(each.at or account.now, account.zone)
    )
    return {"references": coming[:ROWS_SHOWN], "total": len(coming)}


def _coming(account: Account, space: Space) -> Iterator[Reference]:
    """A series shows once, at its next occurrence."""
    for event in members_of(account, Event, space.id, role="event"):
        is_over = not event.is_master and resolve(event.end_utc, account.zone) < account.now
        if not is_over and event.status is not EventStatus.CANCELLED:
            with suppress(NotFound):
                yield kind_of(event).found(account, event, Period(since=account.today)).reference


SECTION = SpaceSection("calendar/in_space.html", 30, _context)

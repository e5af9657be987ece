"""Days as columns of hours, drawn again only when something in them has changed."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from calendar_app.event import Event
from calendar_app.layout.time_grid import time_grid
from calendar_app.views.address import Address
from calendar_app.views.frame import Found, find_among
from calendar_app.views.time_grid import grid_context
from nexus_site.core.account import Account
from nexus_site.core.cache import AccountCache
from nexus_site.core.moments import Window
from nexus_site.core.timeline import Nearby, read_nearby
from nexus_site.core.view_limit import MAX_FREQUENT_DRAWN


@dataclass(frozen=True)
class Hours:
    # As text it would take many times the room.
    packed_grid: bytes
    strip: SafeString
    # Without its entries, which are too many to keep.
    found: Found
    is_empty: bool

    @property
    def grid(self) -> SafeString:
        return SafeString(zlib.decompress(self.packed_grid).decode())

    def __len__(self) -> int:
        return len(self.packed_grid) + len(self.strip)


_drawn: AccountCache[Hours] = AccountCache(capacity=5_000_000)


def hours_of(account: Account, address: Address, days: Sequence[date]) -> Hours:
    nearby = read_nearby(account, Window(days[0], (days[-1] - days[0]).days + 1, account.zone))
    # An entry can show what it reads from elsewhere, such as its calendar's colour, but never an
    # event's details. So an edit to a single event of another week leaves these days as they are.
    marks = frozenset(each for each in account.revision.marks.items() if each[0] != Event.TYPE)
    key = (nearby.digest, marks, account.user_version, account.minute, address, tuple(days))
    return _drawn.get(account, key, lambda: _draw(account, address, days, nearby))


def _draw(account: Account, address: Address, days: Sequence[date], nearby: Nearby) -> Hours:
    found = find_among(account, nearby, address.tag, MAX_FREQUENT_DRAWN)
    grid = time_grid(
        days, found.entries, account, all_hours=address.all_hours, all_rows=address.all_rows
    )
    context = grid_context(account, grid) | {
        "address": address,
        "query": address.query,
        "day": address.day or account.today,
    }
    return Hours(
        packed_grid=zlib.compress(render_to_string("calendar/time_grid.html", context).encode(), 1),
        strip=render_to_string("calendar/week_strip.html", context),
        found=found._replace(entries=()),
        is_empty=not found.entries,
    )

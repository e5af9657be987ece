"""Times as someone with no account reads them: by the zone and the clock in the page's address."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django.http import HttpRequest

from nexus_site.lib.moments import DAY, local_date, resolve, utc_now
from nexus_site.lib.zones import MAX_TZID_LENGTH, iana_name, zone_names
from nexus_site.web.formats import clock_at, long_date, short_date

_SUNDAY = 6


@dataclass(frozen=True)
class GuestClock:
    # None until the browser or the guest has named one. The host's zone is not theirs to know.
    tzid: str | None = None
    uses_24_hours: bool = True
    first_weekday: int = 0

    @classmethod
    def of(cls, request: HttpRequest, usual_tzid: str | None = None) -> "GuestClock":
        asked = request.GET
        tzid = iana_name(asked.get("tz", "")[:MAX_TZID_LENGTH]) or usual_tzid
        return cls(tzid, asked.get("clock") != "12", _SUNDAY if asked.get("week") == "sun" else 0)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.tzid or "UTC")

    def query(self, **more: object) -> str:
        """For a link that keeps this clock."""
        own = {
            "tz": self.zone.key,
            "clock": None if self.uses_24_hours else "12",
            "week": "sun" if self.first_weekday == _SUNDAY else None,
        }
        given = {name: value for name, value in (own | more).items() if value}
        return f"?{urlencode(given, safe='/:')}"

    def date_of(self, instant: datetime) -> date:
        return local_date(instant, self.zone)

    def day(self, instant: datetime) -> str:
        return long_date(self.date_of(instant), weekday=True, year=True)

    def short_day(self, instant: datetime) -> str:
        shown = self.date_of(instant)
        return short_date(shown, weekday=True, year=shown.year != self.date_of(utc_now()).year)

    def time(self, instant: datetime) -> str:
        """An hour that comes twice, as the clocks go back, says which one it is."""
        local = instant.astimezone(self.zone)
        words = clock_at(local.hour * 60 + local.minute, self.uses_24_hours)
        is_repeated = local.replace(fold=1 - local.fold).utcoffset() != local.utcoffset()
        return f"{words} ({self.offset(instant)})" if is_repeated else words

    def span(self, start: datetime, end: datetime) -> str:
        is_overnight = end > resolve(self.date_of(start) + DAY, self.zone)
        last_day = f"{self.short_day(end)}, " if is_overnight else ""
        return f"{self.time(start)}–{last_day}{self.time(end)}"

    def offset(self, instant: datetime) -> str:
        ahead = instant.astimezone(self.zone).utcoffset() or timedelta()
        hours, minutes = divmod(abs(ahead) // timedelta(minutes=1), 60)
        sign = "−" if ahead < timedelta() else "+"
        return f"UTC{sign}{hours}{f':{minutes:02}' if minutes else ''}" if ahead else "UTC"

    @property
    def zone_name(self) -> str:
        """New York time. The names under Etc have their signs the wrong way round."""
        key = self.zone.key
        is_place = "/" in key and not key.startswith("Etc/")
        return f"{_city(key)} time" if is_place else self.offset(utc_now())

    def zone_at(self, instant: datetime) -> str:
        name, offset = self.zone_name, self.offset(instant)
        return offset if name.startswith("UTC") else f"{name} ({offset})"

    @property
    def zone_choices(self) -> tuple[tuple[str, str], ...]:
        return _zone_choices(self.zone.key if self.zone.key not in zone_names() else "UTC")


def _city(tzid: str) -> str:
    return tzid.rpartition("/")[2].replace("_", " ")


@lru_cache(maxsize=2)
def _zone_choices(extra: str) -> tuple[tuple[str, str], ...]:
    """The city comes first, so that typing it finds it."""

    def label(tzid: str) -> str:
        return f"{_city(tzid)} ({tzid.partition('/')[0]})" if "/" in tzid else tzid

    return tuple(sorted(((it, label(it)) for it in {*zone_names(), extra}), key=lambda it: it[1]))

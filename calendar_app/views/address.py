"""The address of a view. Its query string goes along to every other day and view."""

from datetime import date
from typing import NamedTuple, Self
from urllib.parse import urlencode

from django.http import QueryDict

from calendar_app.layout.periods import View
from nexus_site.lib.fields import MAX_TAG_LENGTH
from nexus_site.web.reversing import day_url, url_of

_ALL = "all"
_MAX_ID_LENGTH = 128


class CalendarUrl(NamedTuple):
    view: View
    # None follows today, however long the page stays open.
    day: date | None = None
    tag: str = ""
    all_hours: bool = False
    all_rows: bool = False
    space_id: str = ""

    @classmethod
    def read(cls, view: View, day: date | None, query: QueryDict) -> Self:
        tag = query.get("tag", "").strip()[:MAX_TAG_LENGTH]
        all_hours, all_rows = query.get("hours") == _ALL, query.get("rows") == _ALL
        return cls(view, day, tag, all_hours, all_rows, query.get("space", "")[:_MAX_ID_LENGTH])

    @property
    def query(self) -> str:
        """With its question mark, or empty."""
        if not (self.tag or self.space_id or self.all_hours or self.all_rows):
            return ""
        parts = {"tag": self.tag, "hours": self.all_hours * _ALL, "rows": self.all_rows * _ALL}
        parts["space"] = self.space_id
        return "?" + urlencode({name: value for name, value in parts.items() if value})

    @property
    def url(self) -> str:
        if self.day:
            return day_url(f"calendar:{self.view}", self.day) + self.query
        route = "home" if self.view is View.WEEK else f"this-{self.view}"
        return url_of(f"calendar:{route}") + self.query

    def on(self, day: date | None) -> Self:
        return self._replace(day=day)

    def in_space(self, space_id: str) -> Self:
        return self._replace(space_id=space_id)

    @property
    def with_hours_toggled(self) -> Self:
        return self._replace(all_hours=not self.all_hours)

    @property
    def with_rows_toggled(self) -> Self:
        return self._replace(all_rows=not self.all_rows)

    @property
    def unfolded(self) -> Self:
        return self._replace(all_hours=True, all_rows=True)

    @property
    def unfiltered(self) -> Self:
        return self._replace(tag="")

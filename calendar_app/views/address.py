"""The address of a view. Its query string goes along to every other day and view."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Self
from urllib.parse import urlencode

from django.http import QueryDict

from calendar_app.layout.periods import View
from nexus_site.lib.fields import MAX_TAG_LENGTH
from nexus_site.web.reversing import day_url, url_of

_ALL = "all"


@dataclass(frozen=True)
class Address:
    view: View
    # None follows today, however long the page stays open.
    day: date | None = None
    tag: str = ""
    all_hours: bool = False
    all_rows: bool = False

    @classmethod
    def read(cls, view: View, day: date | None, query: QueryDict) -> Self:
        tag = query.get("tag", "").strip()[:MAX_TAG_LENGTH]
        return cls(view, day, tag, query.get("hours") == _ALL, query.get("rows") == _ALL)

    @cached_property
    def query(self) -> str:
        """With its question mark, or empty."""
        parts = {"tag": self.tag, "hours": self.all_hours * _ALL, "rows": self.all_rows * _ALL}
        query = urlencode({name: value for name, value in parts.items() if value})
        return f"?{query}" if query else ""

    @property
    def url(self) -> str:
        if self.day:
            return day_url(f"calendar:{self.view}", self.day) + self.query
        route = "home" if self.view is View.WEEK else f"this-{self.view}"
        return url_of(f"calendar:{route}") + self.query

    def on(self, day: date | None) -> Self:
        return replace(self, day=day)

    @property
    def with_hours_toggled(self) -> Self:
        return replace(self, all_hours=not self.all_hours)

    @property
    def with_rows_toggled(self) -> Self:
        return replace(self, all_rows=not self.all_rows)

    @property
    def unfolded(self) -> Self:
        return replace(self, all_hours=True, all_rows=True)

    @property
    def unfiltered(self) -> Self:
        return replace(self, tag="")

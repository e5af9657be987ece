"""What the user typed, as words and filters. Whatever is not a filter is text, so none is wrong."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

from nexus_site.core.capabilities import SearchPeriod
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY
from nexus_site.lib.spellings import read_date
from nexus_site.reads.catalogue.folding import fold_title, spaced
from nexus_site.reads.catalogue.texts import searchable_kinds

MAX_QUERY_LENGTH = 500

_PARTS = re.compile(r'(?:#|space:|project:)"[^"]+"|\S+', re.IGNORECASE)
DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}

# The words of one term, which must follow one another. The last may be only a beginning.
Phrase = tuple[str, ...]


@dataclass(frozen=True)
class SearchQuery:
    terms: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    period: SearchPeriod = field(default_factory=SearchPeriod)
    is_titles_only: bool = False
    # Whether one term is enough for a match.
    is_loose: bool = False
    # The titles of the space and of the project to look in.
    space: str = ""
    project: str = ""

    @classmethod
    def parse(cls, text: str, today: date) -> Self:
        query = cls()
        for part in _PARTS.findall(text[:MAX_QUERY_LENGTH]):
            query = query._with(part, today)
        return query

    @property
    def phrases(self) -> list[Phrase]:
        phrases = (tuple(spaced(term).split()) for term in self.terms)
        return list(dict.fromkeys(filter(None, phrases)))

    @property
    def is_empty(self) -> bool:
        return not any((self.terms, self.types, self.tags, self.space, self.project, *self.period))

    def _with(self, part: str, today: date) -> Self:
        name, _, value = part.lower().partition(":")
        if part.startswith("#") and (tag := fold_title(part[1:].strip('"'))):
            return replace(self, tags=(*self.tags, tag))
        if name == "type" and (type_name := _type_named(value)):
            return replace(self, types=(*self.types, type_name))
        if name == "space" and (title := value.strip('"')):
            return replace(self, space=title)
        if name == "project" and (title := value.strip('"')):
            return replace(self, project=title)
        if name == "after" and (day := _day(value, today)):
            return replace(self, period=self.period._replace(since=day))
        if name == "before" and (day := _day(value, today)):
            return replace(self, period=self.period._replace(before=day))
        return replace(self, terms=(*self.terms, part))


def _type_named(word: str) -> str | None:
    names = (kind.type for kind in searchable_kinds())
    return next((name for name in names if name.lower() == word.removesuffix("s")), None)


def _day(text: str, today: date) -> date | None:
    """A month or a year stands for its first day."""
    if text in DAYS_FROM_TODAY:
        return today + DAY * DAYS_FROM_TODAY[text]
    if re.fullmatch(r"\d{4}(-\d\d)?", text):
        text = f"{text}-01-01"[:10]
    try:
        return read_date(text)
    except InvalidInput:
        return None

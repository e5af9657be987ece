"""The YAML at the top of a file. Every value is read as text, so nothing in it is ever run."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from typing import Any

import yaml

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text

MAX_LENGTH = 20_000
MAX_DEPTH = 10

_BLOCK = re.compile(r"\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_PROPERTY = re.compile(r"^[^\s:][^:\n]{0,200}:(?:\s|$)", re.MULTILINE)
# YAML would take `tags: #home` for a comment.
_HASHED_TAG = re.compile(r"^(tags?:.*| *- +#\S+ *)$", re.MULTILINE | re.IGNORECASE)
_TAG_NAMES = ("tags", "tag")
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass
class FrontMatter:
    properties: dict[str, Any] = field(default_factory=dict)
    problem: str = ""

    @property
    def tags(self) -> list[str]:
        """In a list, a tag may have spaces."""
        return [tag.lstrip("#") for tag in self._listed(_TAG_NAMES, r"[,\s]+")]

    @property
    def aliases(self) -> list[str]:
        return [*self._listed(("aliases", "alias"), ","), *self._listed(("title",), "\n")]

    def instant(self, zone: tzinfo, *names: str) -> datetime | None:
        for text in self._listed(names, "\n"):
            with suppress(ValueError, OverflowError):
                moment = datetime.fromisoformat(text)
                if moment.year >= 1970:
                    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
        return None

    def as_markdown(self) -> str:
        """What a note has no field for."""
        shown = (
            (name, _words(value))
            for name, value in self.properties.items()
            if name.lower() not in _TAG_NAMES
        )
        return "\n".join(f"**{_words(name)}:** {words}" for name, words in shown if words)

    def _listed(self, names: tuple[str, ...], separator: str) -> list[str]:
        found: list[Any] = []
        for name, value in self.properties.items():
            if name.lower() in names:
                found += re.split(separator, value) if isinstance(value, str) else value
        return list(filter(None, map(_words, found)))


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """Front matter that cannot be read stays in the text, as code."""
    block = _BLOCK.match(text)
    if not block or (block[1].strip() and not _PROPERTY.search(block[1])):
        return FrontMatter(), text
    rest = text[block.end() :]
    try:
        return FrontMatter(_properties(block[1])), rest
    except InvalidInput as refusal:
        problem = f"Its front matter {refusal.message}, so it was kept as text."
        return FrontMatter(problem=problem), f"````yaml\n{block[1]}````\n\n{rest}"


def _properties(source: str) -> dict[str, Any]:
    if len(source) > MAX_LENGTH:
        raise InvalidInput(f"is over {MAX_LENGTH:,} characters long")
    source = _HASHED_TAG.sub(lambda line: re.sub(r"#(?=\S)", "", line[0]), source.expandtabs(2))
    try:
        _refuse_what_grows(source)
        properties = yaml.load(source, _Loader) or {}
    except yaml.YAMLError:
        raise InvalidInput("is not valid YAML") from None
    if not isinstance(properties, dict):
        raise InvalidInput("is no list of properties")
    return properties


def _refuse_what_grows(source: str) -> None:
    depth = 0
    for event in yaml.parse(source, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise InvalidInput("uses YAML references")
        if depth > MAX_DEPTH:
            raise InvalidInput(f"is nested over {MAX_DEPTH} deep")


def _words(value: Any) -> str:
    match value:
        case [[str(name)]]:  # A [[link]] without quotes.
            return f"[[{_words(name)}]]"
        case list():
            return ", ".join(filter(None, map(_words, value)))
        case dict():
            return "; ".join(f"{_words(name)}: {_words(each)}" for name, each in value.items())
    return " ".join(plain_text(value).split())

"""Components (RFC 5545, 3.4 and 3.6): a name, its properties and the components inside it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from nexus_site.lib.content_lines.lines import Property, folded

# Real files go no deeper than an alarm's location. Anything deeper becomes a sibling.
MAX_DEPTH = 8

_NAME = re.compile(r"[ \t]*[A-Za-z0-9-]+[ \t]*")


@dataclass(slots=True)
class Component:
    name: str
    properties: list[Property] = field(default_factory=list)
    children: list["Component"] = field(default_factory=list)

    @classmethod
    def parse(cls, name: str, lines: Iterable[str]) -> Self:
        """Build a component from the unfolded lines between its BEGIN and its END."""
        root = cls(name)
        opened: list[Component] = [root]
        for line in _properties(lines):
            if line.name == "BEGIN":
                del opened[MAX_DEPTH:]
                # An odd name could pass for VEVENT once it has been tidied and written out.
                is_sound = not line.parameters and _NAME.fullmatch(line.value)
                child = Component(line.token if is_sound else "X-UNKNOWN")
                opened[-1].children.append(child)
                opened.append(child)
            elif line.name != "END":
                opened[-1].properties.append(line)
            elif len(opened) > 1:
                opened.pop()
        return root

    def first(self, name: str) -> Property | None:
        for line in self.properties:
            if line.name == name:
                return line
        return None

    def every(self, name: str) -> list[Property]:
        return [line for line in self.properties if line.name == name]

    def text(self, name: str) -> str:
        line = self.first(name)
        return line.text if line else ""

    def inner_lines(self) -> Iterator[str]:
        yield from map(str, self.properties)
        for child in self.children:
            yield from child.lines()

    def lines(self) -> Iterator[str]:
        yield f"BEGIN:{self.name}"
        yield from self.inner_lines()
        yield f"END:{self.name}"

    def to_bytes(self) -> bytes:
        return b"".join(map(folded, self.lines()))


def _properties(lines: Iterable[str]) -> Iterator[Property]:
    """Some writers break a text without folding it. Such lines rejoin the text they follow."""
    last: Property | None = None
    strays: list[str] = []
    for line in lines:
        if (parsed := Property.parse(line)) is None:
            if last and last.name in ("SUMMARY", "DESCRIPTION", "LOCATION") and line.strip():
                strays.append(line)
            continue
        if last:
            yield _continued(last, strays)
        last, strays = parsed, []
    if last:
        yield _continued(last, strays)


def _continued(line: Property, strays: list[str]) -> Property:
    return line._replace(value="\\n".join([line.value, *strays])) if strays else line

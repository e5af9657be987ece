"""Map properties to fields and back without losing what the fields cannot hold.

A field is often narrower than its property: a title has one line and a length limit, and tags have
no order. So the original lines are kept whenever the field alone would not give them back, and they
are written out again for as long as the field still has the value that was read from them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from nexus_site.lib.content_lines.lines import Property, escaped
from nexus_site.lib.fields import MAX_MARKDOWN_BYTES, MAX_TAG_LENGTH, MAX_TAGS, Color, plain_text
from nexus_site.lib.markdown.links import without_ids
from nexus_site.lib.tags import distinct_tags

# RFC 7986 takes CSS colour names, and three of ours are not among them.
_CSS_NAMES = {Color.SLATE: "slategray", Color.ZINC: "darkgray", Color.AMBER: "goldenrod"}
_COLORS = {_CSS_NAMES.get(color, color.value).upper(): color for color in Color}


@dataclass(frozen=True)
class Facet:
    """One field and its property. `read` is given at least one line, and refuses nothing."""

    field: str
    name: str
    read: Callable[[list[Property]], Any]
    write: Callable[[Any], str]

    def gives_back(self, lines: list[Property], value: object) -> bool:
        """Whether the value, with the line's parameters, is all that the lines say."""
        line, written = lines[0], self.write(value)
        # These parameters describe the very text that came, so they must not outlive an edit.
        is_tied = line.parameters and {"ALTREP", "ENCODING"} & set(line.raw_parameters())
        if len(lines) > 1 or is_tied or not written:
            return False
        return written == line.value or Property(self.name, written).text == line.text

    def lines(self, value: object, kept: list[Property], parameters: str) -> list[Property]:
        if kept and self.read(kept) == value:
            return kept
        written = self.write(value)
        return [Property(self.name, written, parameters)] if written else []


def one_line_facet(field: str, name: str, limit: int) -> Facet:
    return Facet(field, name, lambda lines: clipped(lines[0].text, limit), escaped)


def long_text_facet(field: str, name: str) -> Facet:
    def read(lines: list[Property]) -> str:
        return plain_text(lines[0].text).encode()[:MAX_MARKDOWN_BYTES].decode(errors="ignore")

    return Facet(field, name, read, lambda text: escaped(without_ids(text)))


def keyword_facet(field: str, name: str, meanings: dict[str, Any], default: object) -> Facet:
    """The default is what no line, or an unknown keyword, means."""
    keywords = {meaning: keyword for keyword, meaning in meanings.items()}
    return Facet(
        field,
        name,
        lambda lines: meanings.get(lines[0].token, default),
        lambda value: keywords.get(value, ""),
    )


def color_facet(field: str) -> Facet:
    return Facet(
        field,
        "COLOR",
        lambda lines: _COLORS.get(lines[0].token),
        lambda color: _CSS_NAMES.get(color, color.value) if color else "",
    )


def tags_facet(field: str) -> Facet:
    def read(lines: list[Property]) -> frozenset[str]:
        tags = (clipped(text, MAX_TAG_LENGTH) for line in lines for text in line.texts)
        return distinct_tags(list(dict.fromkeys(filter(None, tags)))[:MAX_TAGS])

    def write(tags: Iterable[str]) -> str:
        return Property.of_texts("CATEGORIES", sorted(tags)).value

    return Facet(field, "CATEGORIES", read, write)


def clipped(text: str, limit: int) -> str:
    """The text on one line, cut to the limit with an ellipsis."""
    text = plain_text(text).replace("\n", " ").strip()
    return text if len(text) <= limit else text[: limit - 1] + "…"

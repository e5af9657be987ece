"""An event's DESCRIPTION, which Google Calendar fills with HTML although it is meant as text."""

import re
from functools import lru_cache

from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.fields import MAX_MARKDOWN_BYTES, plain_text
from nexus_site.lib.ical.facets import Facet
from nexus_site.lib.markdown.links import without_ids

# Marks a text from Nexus that only looks like HTML, so that it is read back as it was typed.
AS_TYPED = "X-NEXUS-AS-TYPED"

# Past this only the words are kept, since a parser's time grows with the square of the depth.
MAX_TAGS = 4000

_BLOCKS = "p|div|ul|ol|li|h[1-6]|blockquote|pre|table|thead|tbody|tr|td|th|html|head|body"
_PAIRED = f"{_BLOCKS}|a|b|i|u|em|strong|span|font|html-blob"
_TAGS = f"{_PAIRED}|br|hr|wbr|img|s|sub|sup|small|code|center|meta|title|style|script|o:p"
_SIGN_OF_HTML = re.compile(rf"<br ?/?>|</(?:{_PAIRED})>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>")
_ENDS_A_LINE = re.compile(rf"<br|</(?:{_BLOCKS})>", re.IGNORECASE)
_CODE = re.compile(r"`[^`]*+`")
# As in "Sam <sam@example.org>", which a parser would take for a tag and drop.
_NO_TAG = re.compile(rf"<(?!/?(?:{_TAGS})[\s/>]|!--|!doctype)", re.IGNORECASE)
# Google shows a line break as one, unless it is only the layout of the HTML itself.
_LINE_BREAK = re.compile(
    rf"(\n?(?:</?(?:{_BLOCKS})\b[^<>]*+>\s*+)|<br ?/?>\n|<[^<>]*+>)|\n", re.IGNORECASE
)


class DescriptionFacet(Facet):
    def lines(self, value: object, kept: list[Property], parameters: str) -> list[Property]:
        lines = super().lines(value, kept, parameters)
        if lines is not kept and lines and is_html(lines[0]):
            return [lines[0].with_parameter(AS_TYPED, "TRUE")]
        return lines


def is_html(line: Property) -> bool:
    return _looks_like_html(line.value) and not line.parameter(AS_TYPED)


def as_markdown(text: str) -> str:
    """Text that is no HTML stays as it is."""
    return _converted(text) if _looks_like_html(text) else text


def _looks_like_html(text: str) -> bool:
    return "<" in text and bool(_SIGN_OF_HTML.search(_CODE.sub("", text)))


# Reading or writing one event asks for this several times.
@lru_cache(maxsize=4)
def _converted(html: str) -> str:
    # Imported here because its parsers would cost every web worker 8 MB.
    from nexus_site.lib.markdown.from_html import from_html

    html = _NO_TAG.sub("&lt;", html)
    if html.count("<") > MAX_TAGS:
        html = _TAG.sub(lambda tag: "\n" if _ENDS_A_LINE.match(tag[0]) else "", html)
    return from_html(_LINE_BREAK.sub(lambda found: found[1] or "<br>", html))


def _read(lines: list[Property]) -> str:
    text = plain_text(lines[0].text)
    text = _converted(text) if is_html(lines[0]) else text
    return text.encode()[:MAX_MARKDOWN_BYTES].decode(errors="ignore")


EVENT_DESCRIPTION = DescriptionFacet(
    "description", "DESCRIPTION", _read, lambda text: Property.of_text("", without_ids(text)).value
)

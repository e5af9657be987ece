"""HTML as Markdown that shows the same, and loads nothing from outside."""

import re
from collections.abc import Callable
from html import unescape
from typing import Any
from urllib.parse import unquote

import nh3
from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from nexus_site.lib.fields import plain_text
from nexus_site.lib.markdown.escaping import escaped, link_to, trimmed

# Beyond this many tags only the words are kept, since converting them takes seconds.
MAX_TAGS = 20_000

_INVISIBLE = re.compile("[\u034f\u00ad\u200b\ufeff]|(?<=\\s)\u200c")
_cleaner = nh3.Cleaner(
    clean_content_tags={"script", "style", "title"},
    attributes={"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto", "tel", "cid"},
    url_relative="deny",
)


def from_html(html: str, show_image: Callable[[str], str] = lambda _: "") -> str:
    """`show_image` gives the Markdown for a Content-ID. Other pictures leave their alt text."""
    cleaned = _INVISIBLE.sub("", plain_text(_cleaner.clean(html)))
    try:
        is_small = cleaned.count("<") <= MAX_TAGS
        text = (
            _Converter(show_image).convert_soup(_tidied(cleaned)) if is_small else _words(cleaned)
        )
    except RecursionError:
        text = _words(cleaned)
    return trimmed(text).strip()


def _words(cleaned: str) -> str:
    broken = re.sub(r"<(?:br|/p|/div|/td|/li|/h\d)>", "\n", cleaned)
    return escaped(unescape(nh3.clean(broken, tags=set())))


def _tidied(cleaned: str) -> BeautifulSoup:
    """Mail is laid out with tables. Only one with headings is taken to hold data."""
    soup = BeautifulSoup(cleaned, "html.parser")
    cells = soup.find_all(["table", "tbody", "thead", "tfoot", "tr", "td", "th"])
    tables = [(cell, cell if cell.name == "table" else cell.find_parent("table")) for cell in cells]
    with_headings = {id(table) for cell, table in tables if cell.name == "th"}
    holding_more = {id(cell.find_parent("table")) for cell in cells if cell.name == "table"}
    for cell, table in tables:
        if id(table) not in with_headings or id(table) in holding_more:
            if cell.name in ("td", "th"):
                cell.append(" ")
            cell.name = "span" if cell.name in ("td", "th") else "div"
    return soup


class _Converter(MarkdownConverter):
    def __init__(self, show_image: Callable[[str], str]) -> None:
        super().__init__(heading_style="atx", bullets="-", autolinks=False)
        self._show_image = show_image

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escaped(text).replace("|", "\\|") if "table" in parent_tags else escaped(text)

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address, label = str(el.get("href", "")), " ".join(text.split())
        if not (address and label) or label == address or "![" in label or "pre" in parent_tags:
            return text
        before, after = (" " if edge.isspace() else "" for edge in (text[0], text[-1]))
        return f"{before}{link_to(address, label)}{after}"

    def convert_img(self, el: Tag, *_: Any, **__: Any) -> str:
        scheme, _colon, content_id = str(el.get("src", "")).partition(":")
        shown = self._show_image(unquote(content_id)) if scheme.lower() == "cid" else ""
        return shown or escaped(str(el.get("alt", "")))

"""The words of an HTML page, with a line for each block and two spaces between a row's cells."""

import re
from contextlib import suppress
from html.parser import HTMLParser

_BLOCKS = {"br", "p", "div", "tr", "li", "dt", "table", "hr", *(f"h{n}" for n in range(1, 7))}
_BREAKS = dict.fromkeys(_BLOCKS, "\n") | dict.fromkeys(("td", "th", "dd"), "\t")
_UNSHOWN = {"script", "style", "title"}
_INVISIBLE = re.compile("[\u034f\u00ad\u200b\u200c\ufeff]")
_SPACE = re.compile(r"\s+")
_MAX_QUOTE_DEPTH = 10


class _WordsParser(HTMLParser):
    """It builds no tree, which would take time by the square of the nesting."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._is_shown = True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.pieces.append(_BREAKS.get(tag, ""))
        self._is_shown = tag not in _UNSHOWN

    def handle_endtag(self, tag: str) -> None:
        self.pieces.append(_BREAKS.get(tag, ""))
        self._is_shown = True

    def handle_data(self, data: str) -> None:
        if self._is_shown:
            self.pieces.append(_SPACE.sub(" ", _INVISIBLE.sub("", data)))


class _QuotingParser(_WordsParser):
    """Writes what a plain-text mail would have: "> " before quotes, and `pre` as it stands."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._depths = {"blockquote": 0, "pre": 0}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._pass(tag, 1)
        self._is_shown = tag not in _UNSHOWN

    def handle_endtag(self, tag: str) -> None:
        if tag != "br":
            self._pass(tag, -1)
        self._is_shown = True

    def handle_data(self, data: str) -> None:
        if not self._depths["pre"]:
            super().handle_data(data)
            return
        first, *rest = data.split("\n")
        self.pieces.append(first)
        for line in rest:
            self._end_line(even_if_empty=True)
            self.pieces.append(line)

    def _pass(self, tag: str, step: int) -> None:
        if tag in _BLOCKS or tag in self._depths:
            self._end_line(even_if_empty=tag == "br")
            if tag == "p" and step < 0:
                self._end_line(even_if_empty=True)
        elif tag in _BREAKS:
            self.pieces.append(" ")
        if tag in self._depths:
            self._depths[tag] = max(0, self._depths[tag] + step)

    def _end_line(self, *, even_if_empty: bool) -> None:
        line, self.pieces = "".join(self.pieces), []
        line = line if self._depths["pre"] else line.strip()
        if line or even_if_empty:
            self.lines.append("> " * min(self._depths["blockquote"], _MAX_QUOTE_DEPTH) + line)


def mail_text_of_html(html: str) -> str:
    parser = _QuotingParser()
    _feed(parser, html)
    return "\n".join(parser.lines).strip("\n")


def _feed(parser: HTMLParser, html: str) -> None:
    # The standard parser asserts on some malformed declarations. A last tag flushes its text.
    with suppress(AssertionError):
        parser.feed(f"{html}<br>")


def text_of_html(html: str) -> str:
    parser = _WordsParser()
    _feed(parser, html)
    text = "".join(parser.pieces)
    rows = ((" ".join(cell.split()) for cell in line.split("\t")) for line in text.split("\n"))
    return "\n".join(filter(None, ("  ".join(filter(None, cells)) for cells in rows)))

"""Makes links of bare addresses, also among the punctuation of other languages."""

import re
import unicodedata
from typing import Any

from markdown import Markdown
from pymdownx.magiclink import MagiclinkPattern  # type: ignore[import-untyped]

# After a space, an opening mark, other markup, or anything that is not ASCII.
_OPENING = r"""(?<![^\s*_~^[('"\x03\x80-\U0010ffff])(?i:(?:ht|f)tps?://|(?P<www>www\.))"""
_WORD = re.compile(r"[^\s<]*")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# Hyphens, an en dash, an apostrophe and middle dots, as in the names of Wikipedia's pages.
_JOINER = re.compile(r"(?<=\w)[\u2010\u2011\u2013\u2019\u00b7\u30fb](?=\w)")


class BareAddresses(MagiclinkPattern):  # type: ignore[misc]
    def __init__(self, md: Markdown) -> None:
        super().__init__(_OPENING, md)
        self.config = {"hide_protocol": False}

    def handleMatch(self, m: re.Match[str], data: str) -> Any:  # noqa: N802
        return super().handleMatch(m, data[: _end_of_address(data, m.end())])


def _end_of_address(text: str, host_start: int) -> int:
    word = _WORD.match(text, host_start)
    end = word.end() if word else host_start
    path_start = text.find("/", host_start, end)
    for found in _NOT_ASCII.finditer(text, host_start, end):
        place = found.start()
        is_joiner = 0 <= path_start < place and _JOINER.match(text, place)
        if unicodedata.category(found[0]).startswith("P") and not is_joiner:
            return place
    return end

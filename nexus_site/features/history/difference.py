"""The difference between two texts, word by word."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from diff_match_patch import diff_match_patch

# Past this the difference is still right, but marks longer stretches than it must.
_SEARCH_SECONDS = 0.3
_CONTEXT_LENGTH = 160
# A word, or one character. Scripts from Chinese on have no spaces to end a word.
WORD = re.compile(r"[^\W\u2e80-\U0010ffff]+|.", re.DOTALL)
# A deletion is large from about a line on, or if it is half of a text and more than a word.
_LARGE_LENGTH, _WORD_LENGTH = 60, 8

Mark = Literal["same", "added", "removed", "skipped"]
_MARKS: dict[int, Mark] = {0: "same", 1: "added", -1: "removed"}


class DiffPart(NamedTuple):
    mark: Mark
    text: str


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


def difference(before: str, after: str) -> list[DiffPart]:
    """Long stretches that are the same keep only their ends. Empty if nothing differs."""
    if before == after:
        return []
    return [piece for stretch in whole_difference(before, after) for piece in _folded(stretch)]


def whole_difference(before: str, after: str) -> list[DiffPart]:
    return _stretches(before, after, WORD, time.time() + _SEARCH_SECONDS)


def replacements(
    before: str, after: str, unit: re.Pattern[str], deadline: float
) -> list[Replacement]:
    """What makes `after` of `before`. A space between two changed words is part of the change."""
    found: list[Replacement] = []
    position = 0
    for mark, text in _stretches(before, after, unit, deadline):
        end = position + len(text) * (mark != "added")
        if mark != "same":
            start, added = position, text * (mark == "added")
            if found and before[found[-1].end : position] in ("", " "):
                last = found.pop()
                start, added = last.start, last.text + before[last.end : position] + added
            found.append(Replacement(start, end, added))
        position = end
    return found


def is_large_deletion(before: str, after: str) -> bool:
    """Words that were typed over count too, and words that only moved do not."""
    if before in after:
        return False
    gone = Counter(WORD.findall(before)) - Counter(WORD.findall(after))
    length = sum(len(word) * count for word, count in gone.items())
    return length >= min(_LARGE_LENGTH, max(len(before) / 2, _WORD_LENGTH))


def _stretches(before: str, after: str, unit: re.Pattern[str], deadline: float) -> list[DiffPart]:
    # The library compares characters, so each distinct word or line stands in as one.
    codes: dict[str, str] = {}
    old, new = (
        "".join(codes.setdefault(token, chr(len(codes))) for token in unit.findall(text))
        for text in (before, after)
    )
    tokens = list(codes)
    return [
        DiffPart(_MARKS[sign], "".join(tokens[ord(code)] for code in coded))
        for sign, coded in diff_match_patch().diff_main(old, new, False, deadline)
    ]


def _folded(stretch: DiffPart) -> Iterator[DiffPart]:
    if stretch.mark != "same" or len(stretch.text) <= 3 * _CONTEXT_LENGTH:
        yield stretch
        return
    yield DiffPart("same", stretch.text[:_CONTEXT_LENGTH])
    yield DiffPart("skipped", "")
    yield DiffPart("same", stretch.text[-_CONTEXT_LENGTH:])

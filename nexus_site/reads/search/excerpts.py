"""Shows where words matched. The parts stay plain text, for a template to escape."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from nexus_site.reads.catalogue.folding import spaced, spaced_lengths
from nexus_site.reads.search.query import Phrase

_LENGTH = 160
_LEAD = 30
_STRIDE = 1000
# As long as a note can be. Only the text of a file is longer.
_LONGEST_FOLDED = 205_000
# What Markdown puts at the start of a line, and round words.
_MARKUP = re.compile(
    r"^[ \t]{0,12}(?:#+ |> |[-*+] (?:\[[ xX]\] )?)|\*\*|`|(?<!\S)(?:==|~~)(?=\w)"
    r"|(?<=[^\s=~])(?:==|~~)(?![\w=~])",
    re.M,
)


class ExcerptPart(NamedTuple):
    text: str
    is_marked: bool = False


def marked(text: str, spans: Iterable[tuple[int, int]]) -> list[ExcerptPart]:
    parts, done = [], 0
    for start, end in sorted(spans):
        parts += [
            ExcerptPart(text[done:start]),
            ExcerptPart(text[max(start, done) : end], is_marked=True),
        ]
        done = max(done, end)
    return [part for part in (*parts, ExcerptPart(text[done:])) if part.text]


class Highlighter:
    def __init__(self, phrases: Sequence[Phrase]) -> None:
        longest_first = sorted(phrases, key=lambda phrase: -len("".join(phrase)))
        choices = "|".join(" +".join(map(re.escape, phrase)) for phrase in longest_first)
        self._pattern = re.compile(f"(?<![^ ])(?:{choices})") if phrases else None
        self._as_typed = re.compile(choices, re.IGNORECASE)

    def whole(self, text: str) -> list[ExcerptPart]:
        return marked(text, self._spans(text))

    def excerpt(self, text: str) -> str:
        """A line's worth round the first match, or else the beginning."""
        text = " ".join(_MARKUP.sub("", self._narrowed(text)).split())
        first = self._first_match(text)
        start = max(0, first - _LEAD)
        if start:
            start = text.find(" ", start, first) + 1 or start
        end = start + _LENGTH
        return f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}"

    def _narrowed(self, text: str) -> str:
        """Folding a book is slow, and most matches in one can be found without it."""
        if len(text) > _LONGEST_FOLDED and (likely := self._as_typed.search(text)):
            near = text[max(0, likely.start() - _STRIDE) : likely.end() + _STRIDE]
            if any(self._spans(near)):
                return near
        return text[:_LONGEST_FOLDED]

    def _first_match(self, text: str) -> int:
        """Placing a match is slow, so it is only done in a stretch that has one."""
        for offset in range(0, len(text), _STRIDE):
            start = text.rfind(" ", max(0, offset - _LEAD), offset) + 1 or offset
            for found, _ in self._spans(text[start : offset + _STRIDE + _LENGTH]):
                return start + found
        return 0

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        matches = list(self._pattern.finditer(spaced(text))) if self._pattern else []
        if not matches:
            return
        # Where each character ends once folded, since folding changes lengths.
        ends = list(accumulate(spaced_lengths(text)))
        for match in matches:
            last = bisect_left(ends, match.end())
            # Accents that follow the last letter fold to nothing, and belong with it.
            yield bisect_right(ends, match.start()), bisect_right(ends, ends[last])

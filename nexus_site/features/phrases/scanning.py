"""Finds the runs of words that say something about an item."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from nexus_site.features.phrases import days, marks, repeats, times
from nexus_site.features.phrases.facts import FLAGS, Facts, Needs, Present

_WORDINGS = [*marks.WORDINGS, *repeats.WORDINGS, *days.WORDINGS, *times.WORDINGS]
_QUOTED = re.compile(
    r"""(?<!\w)(?:"[^"]*"|“[^”]*”|['\u2018].*?['\u2019](?!\w))|`[^`]*`|\[\[.*?\]\]"""
)
_QUALIFIED = re.compile(
    r"\b(?:the|an?|my|our|last|of|about|since|from|black|good|cyber|easter)\s+$", FLAGS
)
_PAUSE = re.compile(r"[,.;!?]|\s*$|\s+(?:with|to|at|in|about|that)\s", FLAGS)
_GAP = re.compile(r"[\s,;]*")


class Clause(NamedTuple):
    start: int
    end: int
    facts: Facts


def clauses_in(text: str, present: Present) -> list[Clause]:
    """From left to right, taking the longest wording at each word."""
    scanner = _Scanner(text, present)
    found: list[Clause] = []
    for start in scanner.matches:
        previous = found[-1] if found else None
        if previous is None or previous.end <= start:
            found += scanner.clause_at(start, previous)
    return found


class _Scanner:
    def __init__(self, text: str, present: Present) -> None:
        # Every character keeps its place, so that offsets hold for what was typed.
        self.text = _QUOTED.sub(lambda quote: "\0" * len(quote[0]), re.sub(r"\s", " ", text))
        starts = [word.start() for word in re.finditer(r"\S+", self.text)]
        self.first = min(starts, default=0)
        self.matches = {start: list(self._matches_at(start, present)) for start in starts}

    def clause_at(self, start: int, previous: Clause | None) -> list[Clause]:
        matches = self.matches[start]
        sound = [clause for clause, needs in matches if self._has(needs, clause, previous)]
        return sorted(sound, key=lambda clause: -clause.end)[:1]

    def _matches_at(self, start: int, present: Present) -> Iterator[tuple[Clause, Needs]]:
        openings = marks.OPENINGS if start == self.first else []
        for pattern, read, needs in (*openings, *_WORDINGS):
            if found := pattern.match(self.text, start):
                with suppress(ValueError):
                    if facts := read(found, present):
                        yield Clause(start, found.end(), facts), needs

    def _has(self, needs: Needs, clause: Clause, previous: Clause | None) -> bool:
        is_led = previous is not None and _GAP.fullmatch(self.text, previous.end, clause.start)
        is_qualified = _QUALIFIED.search(self.text, 0, clause.start)
        match needs:
            case Needs.NOTHING:
                return True
            case Needs.NO_QUALIFIER:
                return not is_qualified
            case Needs.PAUSE:
                return not is_qualified and self._pauses_after(clause)
            case Needs.LEAD:
                is_scheduled = previous and (previous.facts.day or previous.facts.rule)
                return bool(is_led and is_scheduled and self._pauses_after(clause))

    def _pauses_after(self, clause: Clause) -> bool:
        following = len(self.text) - len(self.text[clause.end :].lstrip(" ,;"))
        if any(needs is not Needs.LEAD for _, needs in self.matches.get(following, ())):
            return True
        rest = self.text[clause.end :]
        if re.match(rf"\s+{times.PART_OF_DAY}\b", rest, FLAGS):
            return True
        # "Sat with Gran" is a sentence, and only "Sat" alone is a day.
        is_opening = clause.start == self.first and rest.strip()
        return not is_opening and _PAUSE.match(rest) is not None

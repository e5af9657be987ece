"""Merges two versions of a text that were both edited from one base."""

import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from nexus_site.features.history.difference import WORD, Replacement, replacements

# Past this, what differs is marked in longer stretches, which can only make more clashes.
_SEARCH_SECONDS = 2
_LINE = re.compile(r".*\n")
_BOX = re.compile(r"(?P<lead>[-+*>.\d \t]*\[)(?P<state>[ xX])(?P<rest>\][ \t].*)")


class Keep(StrEnum):
    MINE = "mine"
    THEIRS = "theirs"
    BOTH = "both"


class Clash(NamedTuple):
    """Whole lines, in which both sides changed the same words."""

    mine: str
    theirs: str

    def resolved(self, keep: Keep) -> str:
        return {Keep.MINE: self.mine, Keep.THEIRS: self.theirs}.get(keep, self.mine + self.theirs)


class TextMerge(NamedTuple):
    # In order. Each ends with a line end, which the text as a whole is not given.
    pieces: Sequence[str | Clash]

    @property
    def clashes(self) -> list[Clash]:
        return [piece for piece in self.pieces if isinstance(piece, Clash)]

    def text(self, keep: Keep) -> str:
        """`keep` decides the clashes alone. Every other change of both sides is in the text."""
        match self.pieces:
            case [Clash(mine, theirs)] if keep is Keep.BOTH and mine.strip() and theirs.strip():
                # Two texts with nothing in common would otherwise run into each other.
                return f"{mine}\n---\n\n{theirs}"[:-1]
        parts = (it.resolved(keep) if isinstance(it, Clash) else it for it in self.pieces)
        return "".join(parts)[:-1]


class _Edit(NamedTuple):
    # The whole lines of the base that it touches. Lines that are only added touch none.
    low: int
    high: int
    is_mine: bool
    change: Replacement


def merge(base: str | None, mine: str, theirs: str) -> TextMerge:
    """With no base to tell who changed what, all lines that differ clash."""
    deadline = time.time() + _SEARCH_SECONDS
    if not base or base.isspace():
        return _compared(f"{mine}\n", f"{theirs}\n", deadline)
    base, mine = _with_ticks(base, mine, ticked_in=theirs)
    base, theirs = _with_ticks(base, theirs, ticked_in=mine)
    base += "\n"
    edits = [
        _Edit(*_lines_touched(base, change), is_mine, change)
        for is_mine, text in ((True, mine), (False, theirs))
        for change in _changes(base, f"{text}\n", deadline)
    ]
    pieces: list[str | Clash] = []
    done = 0
    for low, high, group in _by_lines(edits):
        pieces += [base[done:low], _merged(base, low, high, group)]
        done = high
    return TextMerge([piece for piece in (*pieces, base[done:]) if piece])


def _compared(mine: str, theirs: str, deadline: float) -> TextMerge:
    pieces: list[str | Clash] = []
    done = 0
    for start, end, text in replacements(mine, theirs, _LINE, deadline):
        pieces += [mine[done:start], Clash(mine[start:end], text)]
        done = end
    return TextMerge([piece for piece in (*pieces, mine[done:]) if piece])


def _with_ticks(base: str, other: str, ticked_in: str) -> tuple[str, str]:
    """Makes one side's ticks in the base and the other side, so that they follow a moved line."""
    after, untouched = _boxes(ticked_in), _boxes(base).items() & _boxes(other).items()
    ticked = {old: after[words] for words, old in untouched if words in after}

    def with_them(text: str) -> str:
        return "\n".join(ticked.get(line, line) for line in text.split("\n"))

    return with_them(base), with_them(other)


def _boxes(text: str) -> dict[str, str]:
    """The checklist lines that have no twin, by all but their tick."""
    found = filter(None, map(_BOX.fullmatch, text.split("\n")))
    lines = [(box["lead"] + box["rest"], box[0]) for box in found]
    uses = Counter(words for words, _ in lines)
    return {words: line for words, line in lines if uses[words] == 1}


def _changes(base: str, text: str, deadline: float) -> Iterator[Replacement]:
    """By lines, and by words within lines that were replaced."""
    for lines in replacements(base, text, _LINE, deadline):
        old = base[lines.start : lines.end]
        if not old:
            yield lines
        elif not lines.text:
            # One by one, so that two deletions which overlap agree.
            yield from (Replacement(*it.span(), "") for it in _LINE.finditer(base, *lines[:2]))
        else:
            # Without the last line end, so that no change of words reaches into the next line.
            for start, end, words in replacements(old[:-1], lines.text[:-1], WORD, deadline):
                change = Replacement(lines.start + start, lines.start + end, words)
                yield from _with_added_lines_apart(base, change)


def _with_added_lines_apart(base: str, change: Replacement) -> list[Replacement]:
    """What is added at the end of a line may go on with lines of its own."""
    start, end, text = change
    words, line_end, lines = text.partition("\n")
    if not (start == end and line_end and base[end] == "\n"):
        return [change]
    added = Replacement(end + 1, end + 1, f"{lines}\n")
    return [Replacement(end, end, words), added] if words else [added]


def _is_whole_lines(base: str, change: Replacement) -> bool:
    at_starts = all(place == 0 or base[place - 1] == "\n" for place in change[:2])
    return at_starts and change.text[-1:] in ("", "\n")


def _lines_touched(base: str, change: Replacement) -> tuple[int, int]:
    if _is_whole_lines(base, change):
        return change.start, change.end
    return base.rfind("\n", 0, change.start) + 1, base.index("\n", change.end) + 1


def _by_lines(edits: Iterable[_Edit]) -> list[tuple[int, int, list[_Edit]]]:
    """Edits that share a line, or that add lines at one place, are one group."""
    groups: list[tuple[int, int, list[_Edit]]] = []
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if groups and (edit.low < groups[-1][1] or edit[:2] == groups[-1][:2]):
            low, high, group = groups[-1]
            group.append(edit)
            groups[-1] = low, max(high, edit.high), group
        else:
            groups.append((edit.low, edit.high, [edit]))
    return groups


def _merged(base: str, low: int, high: int, group: list[_Edit]) -> str | Clash:
    def applied(changes: Iterable[Replacement]) -> str:
        parts, done = [], low
        for start, end, text in sorted(changes, key=lambda change: change[:2]):
            parts += [base[done:start], text]
            done = end
        return "".join([*parts, base[done:high]])

    my_changes = [edit.change for edit in group if edit.is_mine]
    their_changes = [edit.change for edit in group if not edit.is_mine]
    mine, theirs = applied(my_changes), applied(their_changes)
    if mine == theirs or not their_changes:
        return mine
    if not my_changes:
        return theirs
    if not base[low:high].strip():
        return _both_added(mine, theirs)
    together = sorted({*my_changes, *their_changes})
    # Words that touch may be one phrase.
    if all(first.end < second.start for first, second in pairwise(together)):
        return applied(together)
    return Clash(mine, theirs)


def _both_added(mine: str, theirs: str) -> str:
    """Where there was no text, neither side overwrites anything."""
    if f"\n{mine}" in f"\n{theirs}" or not mine:
        return theirs
    return mine if f"\n{theirs}" in f"\n{mine}" else theirs + mine

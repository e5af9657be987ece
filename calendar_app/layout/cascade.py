"""Lays the overlapping blocks of a day over one another, so that every title keeps a line.

Each block lies over those before it, a step further in. If it would hide a title, it is drawn
lower, and only its bar reaches up to the true start. All lengths are minutes of the time axis.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

# What a line of text needs at the least, and what it takes if it can.
SHORTEST, ONE_LINE = 15, 26
# Eight titles fit in this. A block that would be drawn later still goes into another column.
MOST_DELAYED = 7 * SHORTEST


@dataclass(slots=True)
class Box:
    """A stretch of a day. `cascade` gives it a card only if it meets another."""

    top: int
    bottom: int
    has_bar: bool
    card: "CascadeCard | None"


@dataclass(slots=True)
class CascadeCard:
    """Where a box is drawn."""

    top: int
    bottom: int
    # Its text ends here, where the next card begins to cover it.
    text_bottom: int
    # How many steps it is set in, and its text. The text keeps clear of bars that cross it.
    depth: int
    text_depth: int
    column: int
    # These two are the same throughout a cluster.
    columns: int = 1
    deepest: int = 0


class _Column:
    def __init__(self, number: int) -> None:
        self.number = number
        self.cards: list[CascadeCard] = []
        # The cards that a new one would lie over, from the lowest up.
        self.pile: list[CascadeCard] = []
        self.bottom = 0

    @property
    def first_free_line(self) -> int:
        return self.cards[-1].top + SHORTEST

    def add(self, box: Box, tops: Sequence[int], index: int, lowest: int) -> None:
        top, pile = box.top, self.pile
        if self.cards and top < self.first_free_line:
            # The titles that are waiting share what time there is.
            above = self.cards[-1].top
            waiting = bisect_left(tops, above + ONE_LINE, index) - index
            line = (box.bottom - above) // (waiting + 1)
            top = min(above + min(max(line, SHORTEST), ONE_LINE), lowest - SHORTEST)
        while pile and pile[-1].bottom <= box.top:
            pile.pop()
        bottom, depth = max(box.bottom, top + SHORTEST), len(pile)
        for earlier in reversed(self.cards):
            if earlier.text_bottom <= box.top:
                break
            earlier.text_bottom = min(earlier.text_bottom, top)
            if box.has_bar and box.top < top:
                earlier.text_depth = depth
        box.card = CascadeCard(top, bottom, bottom, depth, depth, self.number)
        self.cards.append(box.card)
        # A pill shrinks to its own line, so nothing lies over it.
        if box.has_bar:
            pile.append(box.card)
        self.bottom = max(self.bottom, bottom)


def cascade(boxes: Sequence[Box], lowest: int, abreast: int) -> None:
    """The boxes are in order of their tops. Up to `abreast` stand side by side first."""
    tops, index = [box.top for box in boxes], 0
    while index < len(boxes) - 1:
        if tops[index + 1] < boxes[index].bottom:
            index = _lay_cluster(boxes, tops, index, lowest, abreast)
        else:
            index += 1


def _lay_cluster(
    boxes: Sequence[Box], tops: Sequence[int], first: int, lowest: int, abreast: int
) -> int:
    """Gives the index of the first box that is clear of the cluster."""
    columns: list[_Column] = []
    index, reach = first, boxes[first].bottom
    while index < len(boxes) and tops[index] < reach:
        box = boxes[index]
        column = _column_for(box, columns, index - first, lowest, abreast)
        if column is None:
            columns.append(column := _Column(len(columns)))
        column.add(box, tops, index, lowest)
        index, reach = index + 1, max(reach, column.bottom)
    cards = [card for column in columns for card in column.cards]
    deepest = max(card.depth for card in cards)
    for card in cards:
        card.columns, card.deepest = len(columns), deepest
    return index


def _column_for(
    box: Box, columns: Sequence[_Column], turn: int, lowest: int, abreast: int
) -> _Column | None:
    """None if the box needs a new one. Columns take turns, so a box tries only a few."""
    for column in columns[:abreast]:
        if column.bottom <= box.top:
            return column
    if len(columns) < abreast:
        return None
    latest = min(box.top + MOST_DELAYED, lowest - SHORTEST)
    tried = (columns[turn % len(columns)], columns[-1])
    return next((column for column in tried if column.first_free_line <= latest), None)

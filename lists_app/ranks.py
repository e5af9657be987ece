"""Ranks keep a list's order. Each is a path of numbers, written so that it sorts as text.

A level has no bounds, so moving to either end of one gap again and again never makes a rank
longer. Only halving a gap from both sides in turn does, by one number in every 24 moves.
"""

from typing import Annotated

from pydantic import StringConstraints

_WIDTH = 12
_END: int = 16**_WIDTH
_STEP = 2**24
# With the item's id it is an index key, which holds 1,024 bytes, and a cursor, which holds 1,000.
MAX_LENGTH = 75 * _WIDTH

ItemRank = Annotated[
    str, StringConstraints(pattern=f"^([0-9a-f]{{{_WIDTH}}})+$", max_length=MAX_LENGTH)
]


def between(low: str | None, high: str | None) -> str | None:
    """None as a bound is an end of the list. The answer is None if nothing fits."""
    if low is not None and high is not None and low >= high:
        return None
    for start in range(0, MAX_LENGTH, _WIDTH):
        floor, ceiling = _number(low, start), _number(high, start)
        if (number := _number_between(floor, ceiling)) is not None:
            return (low or "")[:start].ljust(start, "0") + _digits(number)
        if ceiling is not None and (floor or 0) != ceiling:
            high = None
        elif high is not None and len(high) <= start + _WIDTH:
            return None
    return None


def spread(prefix: str, count: int) -> list[str]:
    """New ranks with room between them, which all begin with the prefix."""
    return [prefix + _digits(_END // 2 + place * _STEP) for place in range(count)]


def crowded_prefix(rank: str) -> str:
    """What the ranks that must be spread again have in common, when nothing fits after this."""
    return rank[: MAX_LENGTH // _WIDTH // 2 * _WIDTH]


def _number_between(floor: int | None, ceiling: int | None) -> int | None:
    if floor is None and ceiling is None:
        return _END // 2
    if ceiling is None and floor is not None and floor + _STEP < _END:
        return floor + _STEP
    if floor is None and ceiling is not None and ceiling > _STEP:
        return ceiling - _STEP
    least, most = floor or 0, _END if ceiling is None else ceiling
    return (least + most) // 2 if most - least > 1 else None


def _number(rank: str | None, start: int) -> int | None:
    return int(rank[start : start + _WIDTH], 16) if rank and len(rank) > start else None


def _digits(number: int) -> str:
    return f"{number:0{_WIDTH}x}"

"""The bytes that DynamoDB counts for a value, and the values that it cannot hold."""

from collections.abc import Mapping, Set
from typing import Any

from nexus_site.store.errors import RuleBroken

MAX_NESTING = 32
MAX_DIGITS = 38


def item_size(item: Mapping[str, Any]) -> int:
    """The bytes that DynamoDB counts for an item. A value that it cannot hold is `RuleBroken`."""
    return _attributes_size(item, depth=0)


def _attributes_size(attributes: Mapping[str, Any], depth: int) -> int:
    size = 0
    for name, value in attributes.items():
        if not name or not isinstance(name, str):
            raise RuleBroken("An attribute's name must be a string that is not empty")
        # Nearly every attribute is plain text.
        if type(value) is str and value.isascii() and name.isascii():
            size += len(name) + len(value)
        else:
            size += _text_size(name) + _value_size(value, depth)
    return size


def _value_size(value: object, depth: int) -> int:
    if isinstance(value, str):
        return _text_size(value)
    if value is None or isinstance(value, bool):
        return 1
    if isinstance(value, int | float):
        return _number_size(value)
    if isinstance(value, bytes):
        return len(value)
    if isinstance(value, set | frozenset):
        return _set_size(value)
    if depth + 1 >= MAX_NESTING:
        raise RuleBroken(f"Values nest at most {MAX_NESTING} deep")
    if isinstance(value, dict):
        return 3 + len(value) + _attributes_size(value, depth + 1)
    if isinstance(value, list | tuple):
        return 3 + len(value) + sum(_value_size(element, depth + 1) for element in value)
    raise RuleBroken(f"The table cannot hold a {type(value).__name__}")


def _text_size(text: str) -> int:
    try:
        return len(text) if text.isascii() else len(text.encode())
    except UnicodeEncodeError:
        raise RuleBroken("Text must be valid Unicode") from None


def _number_size(number: float) -> int:
    # NaN fails both comparisons.
    if number != 0 and not 1e-130 <= abs(number) < 1e126:
        raise RuleBroken("A number is out of range")
    mantissa = str(abs(number)).partition("e")[0]
    digits = len(mantissa.replace(".", "").strip("0"))
    if digits > MAX_DIGITS:
        raise RuleBroken(f"A number has at most {MAX_DIGITS} digits")
    return (digits + 1) // 2 + 1


def _set_size(members: Set[Any]) -> int:
    if not members:
        raise RuleBroken("A set cannot be empty")
    if all(isinstance(member, str) for member in members):
        return sum(map(_text_size, members))
    if all(isinstance(member, int) and not isinstance(member, bool) for member in members):
        return sum(map(_number_size, members))
    raise RuleBroken("A set holds either strings or whole numbers")

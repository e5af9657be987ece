"""Words pydantic's errors as plain sentences that name the field and its limit."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, get_args

from pydantic.alias_generators import to_camel, to_snake
from pydantic_core.core_schema import ErrorType

from nexus_site.lib.errors import InvalidInput, TooLarge

# By pydantic's type of error. The values come from the error's context.
_SENTENCES = {
    "missing": "{field} must be given.",
    "extra_forbidden": "{field} cannot be set here.",
    "too_long": "{field} can have at most {max_length} entries.",
    "too_short": "{field} must have {min_length} or more entries.",
    "string_too_long": "{field} can have at most {max_length} characters.",
    "string_too_short": "{field} must have {min_length} or more characters.",
    "string_pattern_mismatch": "{field} cannot have those characters.",
    "greater_than": "{field} must be more than {gt}.",
    "greater_than_equal": "{field} must be at least {ge}.",
    "less_than": "{field} must be less than {lt}.",
    "less_than_equal": "{field} can be at most {le}.",
    "decimal_max_places": "{field} can have at most {decimal_places} decimal places.",
    "enum": "{field} must be {expected}.",
    "literal_error": "{field} must be {expected}.",
}
# The other types of error are named after what was wanted, as "int_parsing" is.
_WANTED = {
    "string": "text",
    "int": "a whole number",
    "bool": "true or false",
    "date": "a date, like 2027-03-22",
    "datetime": "a time, like 2027-03-22T09:00:00Z",
    **dict.fromkeys(("decimal", "float", "finite"), "a number"),
    **dict.fromkeys(("list", "tuple", "set", "frozen"), "a list"),
    **dict.fromkeys(("dict", "model", "dataclass"), "an object with named fields"),
}
_SPOKEN = {
    "q": "search",
    "from": "first day",
    "days": "number of days",
    "since": "revision",
    "uid": "UID",
    "rrule": "repeat",
    "rdates": "extra dates",
    "exdates": "skipped dates",
    "depends_on": "dependencies",
}
# A location also holds places in lists, and the branches of unions.
_FIELD_NAME = re.compile(r"(?!(?:str|int|bool|float|date)$)[a-z]\w{0,40}", re.ASCII)
_PYDANTICS_OWN = set(get_args(ErrorType)) - {"value_error"}


def refusal_from(error: Mapping[str, Any]) -> InvalidInput:
    """One of pydantic's errors as a refusal. What our own validators say is kept."""
    kind, location = error["type"], error["loc"]
    if kind in _PYDANTICS_OWN:
        limits = {name: _shown(value) for name, value in error.get("ctx", {}).items()}
        message = _sentence(kind).format(field=_subject(location), **limits)
    else:
        message = error["msg"].removeprefix("Value error, ").rstrip(".") + "."
    field = to_snake(str(location[0])) if location else None
    return (TooLarge if kind == "too_large" else InvalidInput)(message, field)


def _sentence(kind: str) -> str:
    wanted = _WANTED.get(kind.partition("_")[0])
    return _SENTENCES.get(kind, f"{{field}} must be {wanted}." if wanted else "{field} is wrong.")


def _subject(location: Sequence[str | int]) -> str:
    """Such as "The title", "Each of the alarms" or "The amount in the budget"."""
    names = [_spoken(part) for part in map(str, location) if _FIELD_NAME.fullmatch(part)]
    if not names:
        return "The input"
    start = "Each of the" if isinstance(location[-1], int) else "The"
    return f"{start} {' in the '.join(reversed(names))}"


def _spoken(name: str) -> str:
    name = to_snake(name).removesuffix("_utc")
    # The name of a switch reads as a sentence, which no "The" can stand before.
    if name.startswith(("is_", "has_", "uses_", "shows_", "blocks_", "repeats_", "moves_")):
        return f"switch “{to_camel(name)}”"
    return _SPOKEN.get(name) or name.replace("_minutes", " in minutes").replace("_", " ")


def _shown(limit: object) -> str:
    return f"{limit:,}" if isinstance(limit, int) else str(limit).replace("'", "")

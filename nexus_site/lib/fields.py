"""Field types that entities share, each with its limit."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator
from pydantic_core import PydanticCustomError

from nexus_site.lib.moments import (
    Moment,
    format_moment,
    is_instant,
    normalised,
    parse_moment,
)
from nexus_site.lib.tags import distinct_tags

MAX_TITLE_LENGTH = 500
MAX_MARKDOWN_BYTES = 200 * 1024
MAX_TAGS = 50
MAX_TAG_LENGTH = 60

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


class Color(StrEnum):
    SLATE = "slate"
    GRAY = "gray"
    ZINC = "zinc"
    RED = "red"
    ORANGE = "orange"
    AMBER = "amber"
    YELLOW = "yellow"
    LIME = "lime"
    GREEN = "green"
    CYAN = "cyan"
    BLUE = "blue"
    VIOLET = "violet"


# The order in which new items take colours, so that neighbours differ clearly.
_IN_TURN = (Color.BLUE, Color.GREEN, Color.VIOLET, Color.ORANGE, Color.CYAN, Color.RED, Color.AMBER)


def least_used_color(used: list[Color]) -> Color:
    return min(_IN_TURN, key=used.count)


def plain_text(text: str) -> str:
    """Text with one kind of line end, and nothing that XML or iCalendar cannot carry."""
    if text.isprintable():
        return text
    return _CONTROL_CHARACTERS.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def one_line(limit: int) -> Callable[[str], str]:
    def check(text: str) -> str:
        text = plain_text(text).replace("\n", " ").strip()
        if len(text) > limit:
            raise ValueError(f"Use at most {limit:,} characters. This has {len(text):,}.")
        return text

    return check


def _required(text: str) -> str:
    if not text:
        raise ValueError("This cannot be empty.")
    return text


def _markdown(text: str) -> str:
    text = plain_text(text)
    if len(text.encode()) > MAX_MARKDOWN_BYTES:
        raise PydanticCustomError("too_large", "This text is over the limit of 200 KB.")
    return text


def _tags(tags: Iterable[str]) -> frozenset[str]:
    tidy = one_line(MAX_TAG_LENGTH)
    kept = distinct_tags(map(tidy, tags)) - {""}
    if len(kept) > MAX_TAGS:
        raise PydanticCustomError("too_long", "Too many.", {"max_length": MAX_TAGS})
    return kept


def _moment(value: object) -> Moment:
    if isinstance(value, str):
        return parse_moment(value)
    if isinstance(value, date):
        return normalised(value)
    raise ValueError("Use a date or a time, written as text.")


def _instant(value: object) -> Moment:
    moment = _moment(value)
    if not is_instant(moment):
        raise ValueError("Use a time with an offset, like 2027-03-22T09:00:00Z.")
    return moment


_as_text = PlainSerializer(format_moment, return_type=str, when_used="json")

Line = Annotated[str, AfterValidator(one_line(MAX_TITLE_LENGTH))]
Title = Annotated[Line, AfterValidator(_required)]
MarkdownText = Annotated[str, AfterValidator(_markdown)]
Tags = Annotated[
    frozenset[str],
    AfterValidator(_tags),
    PlainSerializer(sorted, return_type=list[str], when_used="json"),
]
AnyMoment = Annotated[Moment, PlainValidator(_moment, json_schema_input_type=str), _as_text]
Instant = Annotated[datetime, PlainValidator(_instant, json_schema_input_type=str), _as_text]

ExpiryDate = Annotated[date, AfterValidator(normalised)] | None
# How many days ahead an expiry date is told. None is never.
NoticeDays = Annotated[int, Field(strict=True, ge=0, le=3660)] | None
DEFAULT_NOTICE_DAYS = 30

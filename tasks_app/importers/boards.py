"""What the JSON of Trello's and Wekan's boards have in common, read within bounds."""

import json
import re
from codecs import BOM_UTF8
from contextlib import suppress
from datetime import tzinfo
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from nexus_site.features.imports.importers import Upload
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.fields import plain_text
from nexus_site.lib.moments import Moment, parse_moment
from nexus_site.lib.spellings import folded
from nexus_site.lib.text_files import read_text
from tasks_app.importers.markdown import in_words
from tasks_app.models.task import Status

MAX_BYTES = 50 * 2**20
MAX_VALUES = 3_000_000
MAX_NESTING = 100
MAX_CARDS = 50_000
WEKAN_MARK = re.compile(rb'"_format"\s*:\s*"wekan-board')

_HEAD_BYTES, _SEARCHED_BYTES = 1024, MAX_BYTES
_TOO_DEEP = f"This JSON is nested over the limit of {MAX_NESTING} levels."

# How the name begins, so that "Done this week" counts and "To be done" does not.
_OPENINGS = {
    Status.COMPLETED: (
        "done, complete, completed, finished, closed, shipped, released, resolved, erledigt, "
        "fertig, termine, fait, hecho, terminado, klaar, gereed, fatto, feito, concluido"
    ),
    Status.IN_PROGRESS: (
        "doing, in progress, work in progress, wip, started, ongoing, working on, in development, "
        "review, in review, code review, testing, in arbeit, in bearbeitung, en cours, en curso, "
        "en proceso, en progreso, bezig, in corso, fazendo, em andamento"
    ),
}


def _text(value: object) -> object:
    # JSON can hold half of an emoji, which cannot be stored.
    return plain_text(value) if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_text)]


class BoardJson(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)

    id: Text = ""
    name: Text = ""
    pos: float = 0

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}


P = TypeVar("P", bound=BoardJson)


def board_json(upload: Upload) -> bytes:
    """Nothing, unless it is a JSON object. Megabytes of history can come before what marks it."""
    if not upload.rewound().file.read(_HEAD_BYTES).removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
        return b""
    return upload.rewound().file.read(_SEARCHED_BYTES)


def read_board(kind: type[P], product: str, data: bytes) -> P:
    try:
        board = kind.model_validate(_parsed(data))
    except ValidationError as error:
        message = f"This is not a whole {product} board: {_fault(error)}. Export the board as JSON."
        raise InvalidInput(message, "file") from None
    if len(dict(board)["cards"]) > MAX_CARDS:
        raise TooLarge(f"This board is over the limit of {MAX_CARDS:,} cards.", "file")
    return board


def moment_in(text: str) -> Moment | None:
    with suppress(ValueError, OverflowError):
        return parse_moment(text.strip())
    return None


def shown_moment(text: str, zone: tzinfo) -> str:
    moment = moment_in(text)
    return in_words(moment, zone) if moment else text


def each_of(kind: type[P], noun: str, given: list[Any], problems: list[str]) -> list[P]:
    """They come in the board's order."""
    parts = []
    for number, each in enumerate(given, 1):
        try:
            parts.append(kind.model_validate(each))
        except ValidationError as error:
            name = each.get("name", each.get("title")) if isinstance(each, dict) else None
            called = f" (“{plain_text(name)[:60]}”)" if isinstance(name, str) else ""
            problems.append(f"{noun} {number:,}{called} was left out: {_fault(error)}.")
    return in_order(parts)


def in_order(parts: list[P]) -> list[P]:
    return sorted(parts, key=lambda part: part.pos)


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    place = f"“{'.'.join(map(str, first['loc']))}”" if first["loc"] else "it"
    return f"{place} is missing" if first["type"] == "missing" else f"{place} cannot be read"


def _parsed(data: bytes) -> object:
    if len(data) > MAX_BYTES:
        raise TooLarge("This board is over the limit of 50 MB.", "file")
    # Parsed, a value takes far more memory than its few bytes here.
    if sum(map(data.count, (b",", b"[", b"{"))) > MAX_VALUES:
        raise TooLarge(f"This board is over the limit of {MAX_VALUES:,} values.", "file")
    try:
        document = json.loads(read_text(data), strict=False)
    except RecursionError:
        raise TooLarge(_TOO_DEEP, "file") from None
    except ValueError as error:
        place = ""
        if isinstance(error, json.JSONDecodeError):
            place = f" at line {error.lineno:,}, column {error.colno:,}"
        message = f"This JSON is damaged or cut off{place}. Export the board again."
        raise InvalidInput(message, "file") from None
    _refuse_deep_nesting(document)
    return document


def _refuse_deep_nesting(document: object) -> None:
    level = [document]
    for _ in range(MAX_NESTING + 1):
        holders = [each for each in level if isinstance(each, dict | list)]
        if not holders:
            return
        level = [
            it for each in holders for it in (each.values() if isinstance(each, dict) else each)
        ]
    raise TooLarge(_TOO_DEEP, "file")


def status_of_list(name: str) -> Status:
    words = " ".join(map(folded, re.findall(r"[^\W\d_]+", name))) + " "
    for status, openings in _OPENINGS.items():
        if words.startswith(tuple(f"{opening} " for opening in openings.split(", "))):
            return status
    return Status.BACKLOG


def status_notes(list_names: list[str]) -> list[str]:
    """The preview shows these."""
    notes = []
    for status in (Status.IN_PROGRESS, Status.COMPLETED):
        if names := ", ".join(f"“{each}”" for each in list_names if status_of_list(each) is status):
            notes.append(f"Cards in {names} count as {status.label.lower()}.")
    return notes

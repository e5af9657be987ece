"""The JSON file that a Takeout has for each note."""

import json
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic import model_validator

from nexus_site.core.entity import Value
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.text_files import read_text

_MARKS = ("istrashed", "isarchived", "ispinned", "timestampusec", "textcontent", "listcontent")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_MICROSECOND = 10**17


class _Part(Value):
    @model_validator(mode="before")
    @classmethod
    def _in_any_case_and_without_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        names = {name.replace("_", ""): name for name in cls.model_fields}
        return {names.get(key.lower(), key): it for key, it in data.items() if it is not None}


class ListItem(_Part):
    text: str = ""
    is_checked: bool = False


class Label(_Part):
    name: str = ""


class Attachment(_Part):
    file_path: str = ""


class Annotation(_Part):
    title: str = ""
    description: str = ""
    url: str = ""


class KeepNote(_Part):
    title: str = ""
    text_content: str = ""
    list_content: tuple[ListItem, ...] = ()
    labels: tuple[Label, ...] = ()
    color: str = ""
    is_pinned: bool = False
    is_archived: bool = False
    is_trashed: bool = False
    attachments: tuple[Attachment, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    sharees: tuple[Any, ...] = ()
    created_timestamp_usec: int = 0
    user_edited_timestamp_usec: int = 0


def looks_like_a_note(head: bytes) -> bool:
    text = read_text(head).lower().lstrip()
    return text.startswith("{") and sum(f'{mark}"' in text for mark in _MARKS) >= 2


def read_note(data: bytes) -> KeepNote:
    try:
        fields = json.loads(read_text(data), strict=False)
    except (ValueError, RecursionError):
        raise InvalidInput("Its JSON is damaged or incomplete.", "file") from None
    if not (isinstance(fields, dict) and any(key.lower().endswith(_MARKS) for key in fields)):
        raise InvalidInput("It is not a note from Keep.", "file")
    try:
        return KeepNote.checked(**fields)
    except InvalidInput as refusal:
        raise InvalidInput(f"Its {refusal.field} cannot be read.", "file") from None


def instant_of(microseconds: int) -> datetime | None:
    """Keep writes 0 for a time that it does not know."""
    is_known = 0 < microseconds < _LAST_MICROSECOND
    return _EPOCH + timedelta(microseconds=microseconds) if is_known else None

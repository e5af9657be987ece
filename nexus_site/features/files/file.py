"""A file as the user sees it. Its bytes never change."""

import datetime
import re
from enum import StrEnum
from typing import Annotated, ClassVar

from pydantic import AfterValidator

from nexus_site.core.linkable import Linkable
from nexus_site.core.reference import Target
from nexus_site.lib.fields import (
    DEFAULT_NOTICE_DAYS,
    ExpiryDate,
    NoticeDays,
    Tags,
    Title,
    plain_text,
)
from nexus_site.lib.moments import normalised

MAX_FILE_BYTES = 50 * 2**20
MAX_ATTACHMENTS = 200
MAX_NAME_LENGTH = 255

# These reverse the text after them, so that a name can seem to end in another extension.
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_LONGEST_EXTENSION = 16


class FileSource(StrEnum):
    UPLOAD = "UPLOAD"
    CAMERA = "CAMERA"
    SHARE = "SHARE"
    EMAIL = "EMAIL"
    IMPORT = "IMPORT"


def tidy_name(name: str) -> str:
    """One line with no folders. A long name is cut before its extension."""
    name = _DIRECTION_MARKS.sub("", plain_text(name)).replace("\\", "/").rpartition("/")[2]
    name = re.sub("[\n\t]", " ", name).strip()
    if len(name) > MAX_NAME_LENGTH:
        _, dot, extension = name[-_LONGEST_EXTENSION:].rpartition(".")
        ending = dot + extension if dot else ""
        name = name[: MAX_NAME_LENGTH - len(ending)] + ending
    return name if name.strip(".") else "file"


def _whole_items(targets: tuple[Target, ...]) -> tuple[Target, ...]:
    """A file belongs to a series, and not to one occurrence."""
    items = tuple(dict.fromkeys(Target(type=each.type, id=each.id) for each in targets))
    if len(items) > MAX_ATTACHMENTS:
        raise ValueError(f"A file can belong to at most {MAX_ATTACHMENTS} items.")
    return items


class File(Linkable):
    TYPE: ClassVar[str] = "FILE"

    title: Title
    file_name: Annotated[str, AfterValidator(tidy_name)]
    # Judged from the bytes, whatever the sender called them.
    content_type: str
    size: int
    sha256: str
    # In pixels, as shown. Only an image that can have a thumbnail has them.
    width: int | None = None
    height: int | None = None
    tags: Tags = frozenset()
    date: Annotated[datetime.date, AfterValidator(normalised)]
    expires_on: ExpiryDate = None
    notice_days: NoticeDays = DEFAULT_NOTICE_DAYS
    source: FileSource = FileSource.UPLOAD
    # The items, projects and spaces that it belongs to. Some may have been deleted since.
    attached_to: Annotated[tuple[Target, ...], AfterValidator(_whole_items)] = ()

    @property
    def is_image(self) -> bool:
        """Whether it has a thumbnail, and browsers show its content in an `<img>`."""
        return self.width is not None

    @property
    def category(self) -> str:
        """One of `image`, `pdf`, `text`, `audio`, `video` and `other`."""
        if self.content_type == "application/pdf":
            return "pdf"
        family = self.content_type.partition("/")[0]
        return family if family in ("image", "text", "audio", "video") else "other"

    # Users' Markdown holds these addresses, so they are part of the stored format.

    @property
    def url(self) -> str:
        return f"/files/{self.id}/"

    @property
    def content_url(self) -> str:
        """Add `?download` to have it saved even if the browser could show it."""
        return f"{self.url}content"

    @property
    def thumbnail_url(self) -> str:
        return f"{self.url}thumbnail"

    @property
    def markdown(self) -> str:
        """What shows an image in a text, or links to any other file."""
        label = re.sub(r"([\\`*_\[\]])", r"\\\1", self.title).replace("<", "&lt;")
        return f"![{label}]({self.content_url})" if self.is_image else f"[{label}]({self.url})"

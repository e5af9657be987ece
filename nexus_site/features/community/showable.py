"""The base of the items that can be shown beyond their partition."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Generic, TypeVar

from pydantic import Field

from nexus_site.core.kinds import kind_of
from nexus_site.core.space import SpaceMember
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.markdown.public_text import public_text


class Visibility(StrEnum):
    # Its owner, and the members of its space if that is shared.
    PRIVATE = "PRIVATE"
    # Everyone who is signed in.
    SITE = "SITE"
    PUBLIC = "PUBLIC"

    @property
    def label(self) -> str:
        return {
            "PRIVATE": "Private",
            "SITE": "Everyone on this site",
            "PUBLIC": "Everyone on the web",
        }[self]


class Showable(SpaceMember):
    """One that is not `IS_SHAREABLE` stays with its owner, and is shown to its shared space."""

    visibility: Visibility = Visibility.PRIVATE
    # Saving sets it: whose partition the item is in, or in a shared space who brought it.
    owner_id: str = Field(default="", max_length=128)


S = TypeVar("S", bound=Showable)


def _no_parts(item: Showable, part: str) -> str:
    raise InvalidInput("This item takes comments only as a whole.", "part")


@dataclass(frozen=True)
class Showing(Generic[S]):
    type: str
    # A copy with the fields that others may read, and no others.
    public: Callable[[S], S]
    # The marks that its pages can give through `community:mark`.
    marks: tuple[str, ...] = ()
    # Words for a part that takes comments, such as a day. It raises `InvalidInput` for any other.
    part_label: Callable[[S, str], str] = _no_parts


showings: dict[str, Showing[Any]] = {}


def add_showing(showing: Showing[Any]) -> None:
    showings[showing.type] = showing


def public_copy(item: S) -> S:
    """Its public fields. Their texts name none of the owner's other items or files."""
    copy: S = showings[item.TYPE].public(item)
    texts = {name: public_text(getattr(copy, name)) for name in kind_of(item).markdown_fields}
    return copy.model_copy(update=texts)

"""A comment, as the API and exports show it."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from nexus_site.core.entity import Entity, Value
from nexus_site.core.history_words import Author
from nexus_site.lib.emoji import is_emoji
from nexus_site.lib.fields import Instant, plain_text

MAX_LENGTH = 10_000
MAX_EMOJIS = 20
MAX_PICTURES = 10
PART_PATTERN = r"^[0-9A-Za-z_-]{0,40}$"
SITE = "SITE"


def _checked_body(text: str) -> str:
    text = plain_text(text)
    if not text.strip():
        raise ValueError("Write something first.")
    if len(text) > MAX_LENGTH:
        raise ValueError(f"Use at most {MAX_LENGTH:,} characters. This has {len(text):,}.")
    return text


def _checked_reactions(counts: dict[str, int]) -> dict[str, int]:
    if not all(map(is_emoji, counts)):
        raise ValueError("A reaction is one emoji.")
    if len(counts) > MAX_EMOJIS:
        raise ValueError(f"A comment can have at most {MAX_EMOJIS} different reactions.")
    return counts


class CommentedItem(Value):
    type: str = Field(max_length=40)
    id: str = Field(max_length=128)


class Comment(Entity):
    """It has no `Kind`, since it lies in no user's or space's partition, and in no log."""

    TYPE: ClassVar[str] = "COMMENT"

    about: CommentedItem
    # It has no id in a comment that an export brought from someone else's account.
    author: Author
    body: Annotated[str, AfterValidator(_checked_body)]
    # The part of the item that it is about, such as a day.
    part: str = Field(default="", pattern=PART_PATTERN)
    # Whom a showable item was shown to when it was written: `SITE`, or a shared space's id.
    audience: str = Field(default="", max_length=128)
    # The author's files that it shows to that audience, who cannot open them otherwise.
    picture_ids: tuple[str, ...] = Field(default=(), max_length=MAX_PICTURES)
    edited_at: Instant | None = None
    # A reaction does not change the version, so it never makes an author's edit stale.
    reactions: Annotated[
        dict[str, Annotated[int, Field(ge=1, le=10**9)]], AfterValidator(_checked_reactions)
    ] = Field(default_factory=dict)

"""A list, its items, and how far one person is with a title."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from lists_app.films import MAX_EPISODES, MAX_SEASONS, Film, ShowEnd, end_of
from lists_app.ranks import ItemRank
from nexus_site.core.entity import Entity, Shareable, Value
from nexus_site.features.community.showable import Showable
from nexus_site.features.community.showing import Shown
from nexus_site.lib.fields import Line, MarkdownText, Tags, Title, plain_text
from nexus_site.lib.markdown.public_text import public_text

MAX_ITEMS = 10_000
MAX_NOTE_LENGTH = 10_000
MAX_TITLE_KEYS = 8


class ListLayout(StrEnum):
    POSTERS = "POSTERS"
    ROWS = "ROWS"


class CuratedList(Showable):
    TYPE: ClassVar[str] = "LIST"

    title: Title
    description: MarkdownText = ""
    tags: Tags = frozenset()
    is_ranked: bool = False
    layout: ListLayout = ListLayout.POSTERS

    def public_fields(self) -> "CuratedList":
        """Links, mentions and the space would tell of items that the reader cannot see."""
        names = {*Entity.model_fields, "title", "description", "tags", "is_ranked", "layout"}
        return CuratedList.model_construct(**{name: getattr(self, name) for name in names})


def _note(text: str) -> str:
    text = plain_text(text).strip()
    if len(text) > MAX_NOTE_LENGTH:
        raise ValueError(f"Use at most {MAX_NOTE_LENGTH:,} characters. This has {len(text):,}.")
    return text


class ListItem(Film, Shareable):
    """Its id begins with its list's, so that a key prefix gives a list's items."""

    TYPE: ClassVar[str] = "LIST_ITEM"

    list_id: Annotated[str, Field(pattern=r"^[0-9A-Za-z_-]{1,64}$")]
    rank: ItemRank
    curator_note: Annotated[str, AfterValidator(_note)] = ""

    @property
    def holders(self) -> Sequence[tuple[str, str]]:
        return [(CuratedList.TYPE, self.list_id)]

    @property
    def place(self) -> str:
        """What it sorts by in its list."""
        return f"{self.rank}#{self.id}"

    def as_seen(self, found: Shown[CuratedList]) -> Self:
        """An outsider learns neither the list's space, nor the titles that a note links to."""
        if found.is_insider:
            return self
        note = public_text(self.curator_note)
        return self.model_copy(update={"curator_note": note, "shared_space_id": None})


def _stars(rating: float) -> float:
    if rating * 2 not in range(1, 11):
        raise ValueError("A rating is from 0.5 to 5 stars, in halves.")
    return rating


Rating = Annotated[float, AfterValidator(_stars)] | None


class Episode(Value):
    season: Annotated[int, Field(ge=1, le=MAX_SEASONS + 1)] = 1
    number: Annotated[int, Field(ge=1, le=MAX_EPISODES)] = 1

    def __str__(self) -> str:
        return f"S{self.season} E{self.number}"

    def following(self, seasons: Sequence[int]) -> "Episode | None":
        """None after the last. In a season of unknown length the numbers simply go on."""
        if self.season > len(seasons) or self.number < seasons[self.season - 1]:
            return self.changed(number=self.number + 1)
        return Episode(season=self.season + 1) if self.season < len(seasons) else None


class TitleProgress(Entity):
    """One person's own, for a title in whichever list it stands."""

    TYPE: ClassVar[str] = "TITLE_PROGRESS"

    title: Line = ""
    # The keys of `films.title_keys` that lead here. No two records have one in common.
    keys: Annotated[
        tuple[Annotated[str, Field(pattern=r"^(tmdb|imdb|name):[0-9A-Za-z]{1,32}$")], ...],
        Field(max_length=MAX_TITLE_KEYS),
    ] = ()
    is_done: bool = False
    rating: Rating = None
    next_episode: Episode | None = None
    # Of a show that is done: the last episode that it had then.
    last_episode: Episode | None = None

    @model_validator(mode="after")
    def _has_keys_once(self) -> Self:
        if len(set(self.keys)) < len(self.keys):
            raise ValueError("A title has each of its keys once.")
        return self

    @property
    def done_until(self) -> ShowEnd:
        """It counts as watched in each list that knows of no later episode."""
        if not self.is_done:
            return -1, 0
        last = self.last_episode
        return (last.season, last.number) if last else (MAX_SEASONS + 1, 0)

    def in_view_of(self, film: Film) -> Self:
        """A finished show that has gained episodes goes on with the first of them."""
        if not (self.is_done and self.last_episode) or end_of(film.seasons) <= self.done_until:
            return self
        following = self.last_episode.following(film.seasons)
        return self.changed(is_done=False, next_episode=following, last_episode=None)

    @property
    def own_values(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in PROGRESS_FIELDS}


PROGRESS_FIELDS = ("is_done", "rating", "next_episode")

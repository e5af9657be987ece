"""What is known about a film, a show or anything else, and when two of them are the same."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field

from nexus_site.core.entity import Value
from nexus_site.core.linkable import digest_of
from nexus_site.lib.fields import Title, one_line
from nexus_site.lib.tags import tag_key
from nexus_site.reads.catalogue import fold_title

T = TypeVar("T")

MAX_GENRES = 12
MAX_SEASONS = 200
MAX_EPISODES = 20_000
# Sources disagree about these, as in "WALL·E" and "Wall-E".
_PUNCTUATION = str.maketrans("", "", " :;,.-\u2013\u2014·'\"!?")
_BY_NAME = "name"


class FilmKind(StrEnum):
    MOVIE = "MOVIE"
    SHOW = "SHOW"
    OTHER = "OTHER"

    @property
    def label(self) -> str:
        return {"MOVIE": "Film", "SHOW": "Show", "OTHER": "Other"}[self]


def _distinct(genres: tuple[str, ...]) -> tuple[str, ...]:
    tidy = filter(None, map(one_line(60), genres))
    return tuple({tag_key(genre): genre for genre in tidy}.values())


Genres = Annotated[tuple[str, ...], Field(max_length=MAX_GENRES), AfterValidator(_distinct)]
# How many episodes each season has, from the first.
Seasons = Annotated[
    tuple[Annotated[int, Field(ge=1, le=MAX_EPISODES)], ...], Field(max_length=MAX_SEASONS)
]
# The season and the number of a show's last episode. Both are 0 if its seasons are unknown.
ShowEnd = tuple[int, int]


class Film(Value):
    """Each item holds a copy, so that one query reads a list."""

    kind: FilmKind = FilmKind.MOVIE
    title: Title
    year: Annotated[int, Field(ge=1, le=9999)] | None = None
    # Of one episode, for a show.
    minutes: Annotated[int, Field(ge=1, le=100_000)] | None = None
    genres: Genres = ()
    seasons: Seasons = ()
    tmdb_id: Annotated[int, Field(ge=1, lt=10**12)] | None = None
    imdb_id: Annotated[str, Field(pattern=r"^tt[0-9]{1,12}$")] | None = None
    letterboxd_uri: Annotated[str, AfterValidator(one_line(300))] = ""
    # TMDB's name for the picture.
    poster_path: Annotated[str, Field(pattern=r"^(/[0-9A-Za-z_-]{1,80}\.[a-z]{3,4})?$")] = ""

    @property
    def facts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Film.model_fields}

    @property
    def title_keys(self) -> tuple[str, ...]:
        return title_keys(self.kind, self.title, self.year, self.tmdb_id, self.imdb_id)

    @property
    def full_title(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title


def end_of(seasons: Sequence[int]) -> ShowEnd:
    return len(seasons), seasons[-1] if seasons else 0


def title_keys(
    kind: str, title: str, year: int | None, tmdb_id: int | None, imdb_id: str | None
) -> tuple[str, ...]:
    """What it goes by, the surest first. TMDB numbers films and shows separately."""
    ids = [f"tmdb:{kind}{tmdb_id}"] * bool(tmdb_id) + [f"imdb:{imdb_id}"] * bool(imdb_id)
    if ids and not year:
        return tuple(ids)
    folded = fold_title(title)
    name = f"{kind} {year or ''} {folded.translate(_PUNCTUATION) or folded}"
    return *ids, f"{_BY_NAME}:{digest_of(name)[:20]}"


def is_same_title(keys: Sequence[str], others: Sequence[str]) -> bool:
    """A common id decides. A common name and year does too, unless one source tells them apart."""
    common = set(keys).intersection(others)
    if any(not key.startswith(_BY_NAME) for key in common):
        return True
    return bool(common) and _sources(keys).isdisjoint(_sources(others))


def matches(
    keys: Sequence[str], holder_of: Callable[[str], T | None], keys_of: Callable[[T], Sequence[str]]
) -> list[T]:
    """Those holders of the keys that are about the same title, the surest first."""
    holders = (holder for key in keys if (holder := holder_of(key)) is not None)
    return [holder for holder in holders if is_same_title(keys, keys_of(holder))]


def _sources(keys: Sequence[str]) -> set[str]:
    return {key.partition(":")[0] for key in keys} - {_BY_NAME}

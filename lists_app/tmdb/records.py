"""What TMDB says of a title. The records belong to the site, and only TMDB's answers make them."""

import re
from collections.abc import Iterator
from datetime import timedelta
from threading import Lock
from typing import NamedTuple

from cachetools import TTLCache, cached

from lists_app.films import MAX_EPISODES, MAX_GENRES, MAX_SEASONS, Film, FilmKind
from lists_app.tmdb.answers import TmdbDetails, TmdbFinding, TmdbResult, TmdbResults
from lists_app.tmdb.client import ask
from lists_app.tmdb.pictures import PICTURE_NAME
from nexus_site.core.connection import table
from nexus_site.core.entity import attributes_of
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.moments import utc_now
from nexus_site.lib.spellings import folded
from nexus_site.store import Key

KEPT_FOR = timedelta(days=25)
# TMDB refuses a later page.
LAST_PAGE = 500
_PAGES_SEARCHED = 3
_PATHS = {FilmKind.MOVIE: "movie", FilmKind.SHOW: "tv"}
_KINDS = {path: kind for kind, path in _PATHS.items()}


class FilmSuggestions(NamedTuple):
    # With no more than a search gives: the title, the year and the poster.
    films: list[Film]
    next_page: int | None


@cached(TTLCache(200, 600), lock=Lock())
def suggestions_for(text: str, page: int = 1) -> FilmSuggestions:
    found = ask("search/multi", TmdbResults, query=text, page=page, include_adult="false")
    titles = (each for each in found.results if each.media_type in _KINDS and each.title.strip())
    films = [_film(_KINDS[each.media_type], each) for each in titles]
    return FilmSuggestions(films, page + 1 if page < min(found.total_pages, LAST_PAGE) else None)


def record_for(kind: FilmKind, tmdb_id: int) -> Film:
    if kind not in _PATHS:
        raise NotFound("TMDB has only films and shows.")
    key = Key(f"TMDB#{kind}#{tmdb_id}", "RECORD")
    if stored := table().get(key):
        return Film.model_validate(stored)
    found = ask(f"{_PATHS[kind]}/{tmdb_id}", TmdbDetails, append_to_response="external_ids")
    film = _film(kind, found).changed(
        minutes=found.minutes if 0 < (found.minutes or 0) <= 100_000 else None,
        genres=[genre.name[:40] for genre in found.genres[:MAX_GENRES]],
        seasons=list(_seasons(found)),
        imdb_id=found.imdb_id if re.fullmatch("tt[0-9]{1,12}", found.imdb_id or "") else None,
    )
    marks = {"entityType": "TMDB_RECORD", "ttl": int((utc_now() + KEPT_FOR).timestamp())}
    table().put(key.attributes() | marks | attributes_of(film))
    return film


def record_like(film: Film) -> Film | None:
    """By an id, or else by a title and year that only one of TMDB's has. It never guesses."""
    if film.kind not in _PATHS or not (film.tmdb_id or film.imdb_id or film.year):
        return None
    try:
        if film.tmdb_id:
            return record_for(film.kind, film.tmdb_id)
        ids = _ids_at_imdb(film) if film.imdb_id else _ids_named(film, film.year or 0)
        return record_for(film.kind, ids.pop()) if len(ids) == 1 else None
    except (NotFound, InvalidInput):
        return None


def _ids_at_imdb(film: Film) -> set[int]:
    found = ask(f"find/{film.imdb_id}", TmdbFinding, external_source="imdb_id")
    results = found.tv_results if film.kind is FilmKind.SHOW else found.movie_results
    return {each.id for each in results}


def _ids_named(film: Film, year: int) -> set[int]:
    """Sources differ by a year where a festival came before the release."""
    name, named = folded(film.title) or film.title, list[TmdbResult]()
    year_field = "year" if film.kind is FilmKind.MOVIE else "first_air_date_year"
    query: dict[str, str | int] = {"query": film.title[:200], "include_adult": "false"}
    query |= {year_field: year}
    for page in range(1, _PAGES_SEARCHED + 1):
        found = ask(f"search/{_PATHS[film.kind]}", TmdbResults, **query, page=page)
        named += (it for it in found.results if name in map(folded, (it.title, it.original_title)))
        if named or page >= found.total_pages:
            break
    near = {each.id for each in named if abs((each.year or 0) - year) == 1}
    return {each.id for each in named if each.year == year} or near


def _film(kind: FilmKind, found: TmdbResult) -> Film:
    has_poster = PICTURE_NAME.fullmatch(name := (found.poster_path or "").removeprefix("/"))
    return Film.checked(
        kind=kind,
        title=found.title[:MAX_TITLE_LENGTH],
        year=found.year or None,
        tmdb_id=found.id,
        poster_path=f"/{name}" if has_poster else "",
    )


def _seasons(found: TmdbDetails) -> Iterator[int]:
    """From the first to the last that has episodes, since a season goes by its place."""
    counts = {each.season_number: each.episode_count for each in found.seasons}
    for number in range(1, MAX_SEASONS + 1):
        if counts.get(number, 0) < 1:
            return
        yield min(counts[number], MAX_EPISODES)

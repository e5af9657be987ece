"""Watched, rating and next episode. They are the user's own, and hold in every list."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter, itemgetter
from typing import Any

from lists_app.films import Film, FilmKind, ShowEnd, end_of, matches
from lists_app.models import MAX_TITLE_KEYS, Episode, ListItem, TitleProgress
from lists_app.repositories import title_progress
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads import catalogue

# What a title has until the user says anything about it.
UNSEEN = TitleProgress(id="")
_KEYS = "end and keys"


def progress_for(viewer: Viewer, films: Sequence[Film]) -> list[TitleProgress]:
    """One for each, in two reads. It is `UNSEEN` where there is none."""
    if not (isinstance(viewer, Work) or viewer.personal.count(TitleProgress.TYPE)):
        return [UNSEEN] * len(films)
    wanted = [film.title_keys for film in films]
    held = title_progress.by_key(viewer.personal, (key for keys in wanted for key in keys))
    found = (next(iter(matches(keys, held.get, attrgetter("keys"))), UNSEEN) for keys in wanted)
    return [record.in_view_of(film) for record, film in zip(found, films, strict=True)]


@use_case
def set_progress(work: Work, film: Film, /, **changes: Any) -> TitleProgress:
    """Takes `is_done`, `rating` and `next_episode`. The caller has checked that the film is seen.

    The record learns the film's other keys, so a title that was typed joins up with its ids.
    """
    own, keys = work.personal, film.title_keys
    held = title_progress.by_key(own, keys)
    found = {it.id: it.in_view_of(film) for it in matches(keys, held.get, attrgetter("keys"))}
    main, *others = found.values() or [TitleProgress(title=film.full_title[:500])]
    known = (*main.keys, *(key for key in keys if key not in held))[:MAX_TITLE_KEYS]
    if changes.get("is_done", main.is_done) != main.is_done:
        changes["last_episode"] = _last_episode(film) if changes["is_done"] else None
    changed = main.changed(keys=known, **changes)
    if not found and changed.own_values == UNSEEN.own_values:
        return UNSEEN
    for other in others:
        own.save(other.changed(**changes))
    return own.save(changed)


@use_case
def set_many(work: Work, changes: Iterable[tuple[Film, dict[str, Any]]]) -> None:
    changes = list(changes)
    # One read for all, which the work then remembers.
    progress_for(work, [film for film, _ in changes])
    for film, values in changes:
        set_progress(work, film, **values)


@use_case
def watch_episode(work: Work, film: Film, episode: Episode | None = None) -> TitleProgress:
    """By default the next one. Naming it makes a repeated request harmless."""
    if film.kind is not FilmKind.SHOW:
        raise InvalidInput("Only a show has episodes.")
    episode = episode or progress_for(work, [film])[0].next_episode or Episode()
    following = episode.following(film.seasons)
    return set_progress(work, film, next_episode=following, is_done=following is None)


def _last_episode(film: Film) -> Episode | None:
    season, number = end_of(film.seasons)
    return Episode(season=season, number=number) if season else None


def watched_test(viewer: Viewer) -> Callable[[Sequence[str], ShowEnd], bool]:
    """Tells by a title's keys and end whether the user has seen it. It is for whole lists."""
    held: dict[str, tuple[list[str], ShowEnd]] = {}
    if viewer.personal.count(TitleProgress.TYPE):
        for facet in catalogue.facet_counts(viewer.personal, TitleProgress, _KEYS):
            keys, done_until = _read_facet(facet)
            held |= dict.fromkeys(keys, (keys, done_until))

    def is_watched(keys: Sequence[str], end: ShowEnd) -> bool:
        if held.keys().isdisjoint(keys):
            return False
        return next((end <= until for _, until in matches(keys, held.get, itemgetter(0))), False)

    return is_watched


def count_watched(viewer: Viewer, there: Viewer, list_id: str) -> int:
    """Afresh, from the facets of the list's items."""
    is_watched = watched_test(viewer)
    titles = catalogue.facet_counts(there, ListItem, f"{_KEYS} in {list_id}")
    return sum(times for facet, times in titles.items() if is_watched(*_read_facet(facet)))


def progress_facet(progress: TitleProgress) -> tuple[str, str]:
    return _KEYS, _facet(progress.keys, progress.done_until)


def item_facet(item: ListItem) -> tuple[str, str]:
    return f"{_KEYS} in {item.list_id}", _facet(item.title_keys, end_of(item.seasons))


def _facet(keys: Sequence[str], end: ShowEnd) -> str:
    return " ".join([*map(str, end), *keys])


def _read_facet(facet: str) -> tuple[list[str], ShowEnd]:
    season, number, *keys = facet.split()
    return keys, (int(season), int(number))

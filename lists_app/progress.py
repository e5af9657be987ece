"""Watched, rating and next episode. They are the user's own, and hold in every list."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter, itemgetter
from typing import Any

from lists_app.films import Film, FilmKind, matches
from lists_app.models import MAX_TITLE_KEYS, Episode, ListItem, TitleProgress
from lists_app.repositories import title_progress
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads import catalogue

# What a title has until the user says anything about it.
UNSEEN = TitleProgress(id="")
_KEYS = "keys"


def progress_for(viewer: Viewer, films: Sequence[Film]) -> list[TitleProgress]:
    """One for each, in two reads. It is `UNSEEN` where there is none."""
    if not (isinstance(viewer, Work) or viewer.personal.count(TitleProgress.TYPE)):
        return [UNSEEN] * len(films)
    wanted = [film.title_keys for film in films]
    held = title_progress.by_key(viewer.personal, (key for keys in wanted for key in keys))
    return [next(iter(matches(keys, held.get, attrgetter("keys"))), UNSEEN) for keys in wanted]


@use_case
def set_progress(work: Work, film: Film, /, **changes: Any) -> TitleProgress:
    """Takes `is_done`, `rating` and `next_episode`. The caller has checked that the film is seen.

    The record learns the film's other keys, so a title that was typed joins up with its ids.
    """
    own, keys = work.personal, film.title_keys
    held = title_progress.by_key(own, keys)
    found = {it.id: it for it in matches(keys, held.get, attrgetter("keys"))}
    main, *others = found.values() or [TitleProgress(title=film.full_title[:500])]
    known = (*main.keys, *(key for key in keys if key not in held))[:MAX_TITLE_KEYS]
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


def watched_test(viewer: Viewer) -> Callable[[Sequence[str]], bool]:
    """Tells by a title's keys whether the user has seen it. It is for going through whole lists."""
    held: dict[str, tuple[list[str], bool]] = {}
    if viewer.personal.count(TitleProgress.TYPE):
        for facet in catalogue.facet_counts(viewer.personal, TitleProgress, _KEYS):
            state, *keys = facet.split()
            held |= dict.fromkeys(keys, (keys, state == "done"))

    def is_watched(keys: Sequence[str]) -> bool:
        if held.keys().isdisjoint(keys):
            return False
        return next((is_done for _, is_done in matches(keys, held.get, itemgetter(0))), False)

    return is_watched


def progress_facet(progress: TitleProgress) -> tuple[str, str]:
    return _KEYS, " ".join(["done" if progress.is_done else "open", *progress.keys])


def item_facet(item: ListItem) -> tuple[str, str]:
    return f"{_KEYS} in {item.list_id}", " ".join(item.title_keys)


def keys_in_list(there: Viewer, list_id: str) -> dict[str, int]:
    """How often the list holds each title, by that title's keys with spaces between them."""
    return catalogue.facet_counts(there, ListItem, f"{_KEYS} in {list_id}")

"""The evenings on which a title fits, for the user and the members whom they have chosen."""

from collections.abc import Iterable, Sequence
from itertools import islice

from lists_app.films import Film, FilmKind
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.busy_times import BusyTime
from nexus_site.features.availability.common_times import Companion, common_times, companions_of
from nexus_site.lib.errors import InvalidInput

MOST_PROPOSED = 6
# From the earliest start until midnight.
LONGEST_MINUTES = 6 * 60
_USUAL_MINUTES = {FilmKind.MOVIE: 120, FilmKind.SHOW: 45, FilmKind.OTHER: 60}
# In minutes from midnight.
_STARTS, _BEST_START, _BEST_END = range(18 * 60, 22 * 60 + 1, 15), 20 * 60, 23 * 60


def chosen_companions(viewer: Viewer, user_ids: Iterable[str]) -> list[Companion]:
    known, wanted = companions_of(viewer), dict.fromkeys(user_ids)
    wanted.pop(viewer.user_id, None)
    if wanted.keys() - known.keys():
        raise InvalidInput("Choose people with whom you share a space.", "member_ids")
    return [known[id_] for id_ in wanted]


def minutes_for(film: Film) -> int:
    return min(film.minutes or _USUAL_MINUTES[film.kind], LONGEST_MINUTES)


def free_evenings(viewer: Viewer, people: Sequence[Companion], minutes: int) -> list[BusyTime]:
    """The first few days that have room, each at its best time."""
    # A long film starts earlier, so that it does not end late.
    best = min(_BEST_START, _BEST_END - minutes)
    starts = sorted(_STARTS, key=lambda start: (abs(start - best), start))
    evenings = common_times(viewer, people, minutes, lambda _: starts, first=viewer.today)
    return list(islice(evenings, MOST_PROPOSED))

"""Finds other people's habits a page at a time. Rows suggest them, and `shown_many` decides."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from habits_app.habit import Habit
from habits_app.repository import SITE_HABITS
from habits_app.streaks.standing import HabitStanding, standings_among
from nexus_site.core.connection import table
from nexus_site.core.keys import space_partition, user_partition
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.keys import shown_key
from nexus_site.features.community.marks import PERSON, marked_ids
from nexus_site.features.community.showable import Visibility
from nexus_site.features.community.showing import Shown, shown_many
from nexus_site.store import Index, Query

HABITS_A_PAGE = 20
# A page of the feed adds to its marked habits the newest few of so many followed people.
_PEOPLE_A_PAGE, _HABITS_A_PERSON = 5, 4


class SeenHabit(NamedTuple):
    found: Shown[Habit]
    standing: HabitStanding


class FeedPage(NamedTuple):
    found: list[Shown[Habit]]
    favourite_ids: set[str]
    has_more: bool


def with_standings(found: Sequence[Shown[Habit]], first: date, last: date) -> list[SeenHabit]:
    standings = standings_among([(each.there, each.item) for each in found], first, last)
    return [SeenHabit(each, standings[each.item.id]) for each in found]


def in_group(viewer: Viewer, space_id: str, paging: Paging) -> Listing[Shown[Habit]]:
    ids = _listed_ids(space_partition(space_id), paging)
    found = (each for each in _current(viewer, ids.items) if each.item.space_id == space_id)
    return Listing(list(found), ids.next)


def of_person(viewer: Viewer, user_id: str, paging: Paging) -> Listing[Shown[Habit]]:
    ids = _listed_ids(user_partition(user_id), paging)
    found = (each for each in _on_site(viewer, ids.items) if each.owner.id == user_id)
    return Listing(list(found), ids.next)


def on_site(viewer: Viewer, paging: Paging) -> Listing[Shown[Habit]]:
    """The newest first."""
    index = Index.CROSS_LINKS
    query = paging.narrowed(Query(SITE_HABITS, index=index, descending=True))
    ids = paging.take((row[index.sort_attribute],) * 2 for row in table().query_all(query))
    return Listing(_on_site(viewer, ids.items), ids.next)


def feed_page(viewer: Viewer, number: int) -> FeedPage:
    """Favourites come first. Pages count from 0."""
    favourites = marked_ids(viewer, "favourite", Habit.TYPE)
    marked = list(dict.fromkeys([*favourites, *marked_ids(viewer, "follow", Habit.TYPE)]))
    people = marked_ids(viewer, "follow", PERSON)
    ids = marked[number * HABITS_A_PAGE :][:HABITS_A_PAGE]
    for user_id in people[number * _PEOPLE_A_PAGE :][:_PEOPLE_A_PAGE]:
        theirs = _listed_ids(user_partition(user_id), Paging(limit=_HABITS_A_PERSON)).items
        ids += [id_ for id_ in theirs if id_ not in marked]
    later = marked[(number + 1) * HABITS_A_PAGE :] or people[(number + 1) * _PEOPLE_A_PAGE :]
    return FeedPage(_current(viewer, ids), set(favourites), bool(later))


def _listed_ids(partition_key: str, paging: Paging) -> Listing[str]:
    prefix = shown_key(partition_key, Habit.TYPE).sort
    rows = table().query_all(paging.narrowed(Query.prefix(partition_key, prefix, descending=True)))
    return paging.take((row["SK"], row["SK"].removeprefix(prefix)) for row in rows)


def _current(viewer: Viewer, ids: Sequence[str]) -> list[Shown[Habit]]:
    found: Iterable[Shown[Habit]] = shown_many(viewer, Habit.TYPE, ids).values() if ids else ()
    return [each for each in found if not (each.item.is_archived or each.is_hidden)]


def _on_site(viewer: Viewer, ids: Sequence[str]) -> list[Shown[Habit]]:
    found = _current(viewer, ids)
    return [it for it in found if it.item.visibility is Visibility.SITE and it.can_take_part]

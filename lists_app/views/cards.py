"""A list as a card with a strip of its first posters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from lists_app.films import Film
from lists_app.models import CuratedList
from lists_app.posters import poster
from lists_app.reading import first_items
from lists_app.tallies import tallies_of
from lists_app.tmdb import client
from nexus_site.features.community.showing import Person, Shown
from nexus_site.web.reversing import url_of

POSTERS_ON_A_CARD = 5


class ListCard(NamedTuple):
    curated: CuratedList
    owner: Person
    item_count: int
    posters: list[Markup]


def poster_of(film: Film) -> Markup:
    name = film.poster_path[1:] if client.is_on() else ""
    return poster(film.title, film.year, name and url_of("lists:poster", name))


def cards_of(lists: Sequence[Shown[Any]]) -> list[ListCard]:
    """One read for all, and a query for each list that has items."""
    tallies, cards = tallies_of((each.there, each.item.id) for each in lists), []
    for each in lists:
        count = tallies[each.item.id].count
        items = first_items(each.there, each.item.id, POSTERS_ON_A_CARD) if count else []
        cards.append(ListCard(each.item, each.owner, count, list(map(poster_of, items))))
    return cards

"""A user's likes, follows and favourites. No import reads them."""

from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter

from django.urls import reverse

from nexus_site.accounts import users
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.marks import PERSON, given_marks
from nexus_site.features.community.showing import shown_many
from nexus_site.features.export.exporter import Document, Export
from nexus_site.features.export.tables import Row, csv_blocks

_READ_AT_ONCE = 100


def mark_table(export: Export) -> Document:
    rows = _rows(export.viewer.whole)
    return Document("tables/likes-and-follows.csv", csv_blocks(rows, export.viewer.zone))


def _rows(viewer: Viewer) -> Iterator[Row]:
    for type_name, marks in groupby(given_marks(viewer), attrgetter("type")):
        label = "Person" if type_name == PERSON else kind_named(type_name).label
        while some := list(islice(marks, _READ_AT_ONCE)):
            known = _subjects(viewer, type_name, [each.subject_id for each in some])
            for each in some:
                name, address = known.get(each.subject_id, ("", ""))
                what = {"Mark": each.mark.capitalize(), "Kind": label}
                yield what | {"Name": name, "Address": address, "Created": each.at}


def _subjects(viewer: Viewer, type_name: str, ids: list[str]) -> dict[str, tuple[str, str]]:
    """The name and the address of each that the user can still see."""
    if type_name == PERSON:
        people = (user for user in map(users.find, ids) if user and user.is_active)
        return {it.id: (it.name, reverse("community:person", args=[it.name])) for it in people}
    kind = kind_named(type_name)
    found = shown_many(viewer, type_name, ids)
    return {id_: (it.item.title, f"/{kind.slug}/{id_}/") for id_, it in found.items()}

"""Lists, their items and what was watched, in exports and back."""

from collections.abc import Iterator
from operator import attrgetter

from lists_app.actions import check_room
from lists_app.evenings.screening import EVENT, Screening, screenings
from lists_app.films import matches
from lists_app.models import CuratedList, ListItem, TitleProgress
from lists_app.repositories import curated_lists, list_items, title_progress
from nexus_site.core.kinds import kind_named
from nexus_site.core.repository import E
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Export, Exporter, Extras, exports
from nexus_site.features.export.tables import Row
from nexus_site.lib.errors import InvalidInput


@exports(CuratedList)
class ListExporter(Exporter[CuratedList]):
    order = 70


@exports(ListItem)
class ListItemExporter(Exporter[ListItem]):
    order = 71

    def items(self, viewer: Viewer) -> Iterator[ListItem]:
        """Without those whose list is in the trash."""
        for curated in curated_lists.every(viewer):
            yield from sorted(list_items.of_list(viewer, curated.id), key=lambda it: it.place)

    def row(self, export: Export, entity: ListItem) -> Row:
        return {
            "List": export.title_of(CuratedList.TYPE, entity.list_id),
            "Title": entity.title,
            "Year": entity.year,
            "Kind": entity.kind.label,
            "Minutes": entity.minutes,
            "Genres": frozenset(entity.genres),
            "Note": entity.curator_note,
            "IMDb": entity.imdb_id,
            "TMDB": entity.tmdb_id,
            "Created": entity.created_at,
        }

    def on_import(self, work: Work, entity: ListItem, extras: Extras) -> ListItem:
        curated = curated_lists.find(work, entity.list_id)
        if curated is None:
            raise InvalidInput("Its list is missing.")
        entity = _filed_under(curated.id, entity)
        if not (entity.version or list_items.find(work, entity.id)):
            check_room(work.home_of(curated), curated.id, 1)
        return entity


@exports(TitleProgress)
class TitleProgressExporter(Exporter[TitleProgress]):
    def row(self, export: Export, entity: TitleProgress) -> Row:
        return {
            "Title": entity.title,
            "Watched": entity.is_done,
            "Rating": entity.rating,
            "Next episode": str(entity.next_episode or ""),
            "Created": entity.created_at,
        }

    def on_import(self, work: Work, entity: TitleProgress, extras: Extras) -> TitleProgress:
        """What the user has said here about a title stands, and keeps its keys."""
        held = title_progress.by_key(work.personal, entity.keys)
        others = {key: record for key, record in held.items() if record.id != entity.id}
        same = matches(entity.keys, others.get, attrgetter("keys"))
        if same and not entity.version:
            return entity.model_copy(update={"id": same[0].id})
        return entity.changed(keys=tuple(key for key in entity.keys if key not in others))


@exports(Screening)
class ScreeningExporter(Exporter[Screening]):
    def items(self, viewer: Viewer) -> Iterator[Screening]:
        """Without those whose event is in the trash."""
        every = list(screenings.every(viewer))
        events = kind_named(EVENT).repository.find_many(viewer, {it.event_id for it in every})
        return (each for each in every if each.event_id in events)

    def row(self, export: Export, entity: Screening) -> Row:
        event = export.title_of(EVENT, entity.event_id)
        return {"Title": entity.heading, "Event": event, "Created": entity.created_at}

    def on_import(self, work: Work, entity: Screening, extras: Extras) -> Screening:
        if kind_named(EVENT).repository.find(work, entity.event_id) is None:
            raise InvalidInput("Its event is missing.")
        # The others' ids mean nothing on another site, and a file must not choose who is asked.
        return _filed_under(entity.event_id, entity.changed(member_ids=(work.user_id,)))


def _filed_under(holder_id: str, entity: E) -> E:
    """With an id that begins with its holder's."""
    if entity.id.startswith(f"{holder_id}-"):
        return entity
    return entity.model_copy(update={"id": f"{holder_id}-{entity.id[-28:]}"})

"""Turns what a file holds into lists, their items, and the user's own watched marks and ratings."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from lists_app import actions
from lists_app.films import MAX_GENRES, Film
from lists_app.importing import letterboxd, tables
from lists_app.importing.rows import FileContents, ListInFile, TitleRow
from lists_app.models import MAX_ITEMS, MAX_NOTE_LENGTH, CuratedList, ListItem, TitleProgress
from lists_app.progress import progress_for, set_progress
from lists_app.repositories import curated_lists
from lists_app.tallies import tallies_of
from lists_app.tmdb import client
from lists_app.tmdb.filling import start_filling
from nexus_site.core.entity import Entity
from nexus_site.core.jobs import Job
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.importers import Precedence, TableReading, Upload
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import Fields, Ids, Maker, Plan, Record, Source
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.fields import MAX_TAG_LENGTH, MAX_TAGS, MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped
from nexus_site.web.reversing import url_of


def _add_item(work: Work, /, id: str, list_id: str | None, **fields: Any) -> ListItem:
    """An item's id comes from its list, and nothing points at one ahead of its turn."""
    if list_id is None:
        raise InvalidInput("Its list is not here.")
    return actions.add_items(work, list_id, [fields])[0]


def _mark(work: Work, /, film: Film, **fields: Any) -> TitleProgress:
    """What the user has said in Nexus stays."""
    own = progress_for(work, [film])[0]
    is_done = own.is_done or fields["is_done"]
    return set_progress(work, film, is_done=is_done, rating=own.rating or fields["rating"])


def _mark_again(work: Work, progress_id: str, /, film: Film, **fields: Any) -> TitleProgress:
    """For a mark that is still as an import made it. A file without ratings removes none."""
    return set_progress(work, film, **{name: value for name, value in fields.items() if value})


_LISTS = Maker(CuratedList)
_ITEMS = Maker(ListItem, _add_item)
_MARKS = Maker(TitleProgress, _mark, _mark_again)


class TitlesImporter(RecordImporter):
    @abstractmethod
    def read(self, upload: Upload) -> FileContents: ...

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        contents = self.read(upload)
        if not any(each.rows or each.own_id for each in contents.lists):
            reason = next(iter(contents.problems), "")
            raise InvalidInput(f"This file holds no titles. {reason}".strip(), "file")
        lists = [part for each in contents.lists for part in _within_limit(each)]
        records = [record for each in lists for record in _records_of(each)]
        notes = ["New lists are private until you show them."] * (not viewer.partition.is_shared)
        if client.is_on():
            notes.append("Afterwards the films and shows are looked up at TMDB, for their posters.")

        def result_url(ids: Ids) -> str:
            only_id = ids.of(_list_key(lists[0])) if len(lists) == 1 else None
            return url_of("lists:page", only_id) if only_id else url_of("lists:index")

        return Plan(
            [*records, *_marks_of(lists)],
            problems=contents.problems,
            notes=notes,
            questions=contents.questions,
            result_url=result_url,
            still_counts=_is_in_a_list(viewer.whole),
        )

    def run(self, viewer: Viewer, job: Job, upload: Upload) -> Iterator[Job]:
        yield from super().run(viewer, job, upload)
        there = upload.place.part_of(viewer)
        lists = ((there, each.id) for each in curated_lists.every(there)) if client.is_on() else ()
        for list_id, tally in tallies_of(lists).items():
            if tally.changed_at and tally.changed_at >= job.created_at:
                start_filling(viewer, list_id)


class LetterboxdImporter(TitlesImporter):
    name = "letterboxd"
    description = "Letterboxd’s zip or CSV"
    how_to_get = (
        "In Letterboxd, choose Settings, Data, Export your data. Your lists, watchlist, "
        "watched films and ratings are read."
    )

    def recognises(self, upload: Upload) -> bool:
        return letterboxd.is_letterboxd(upload)

    def read(self, upload: Upload) -> FileContents:
        return letterboxd.read_letterboxd(upload)


class ImdbImporter(TitlesImporter):
    name = "imdb"
    description = "IMDb’s CSV"
    how_to_get = "In IMDb, open a list, your watchlist or your ratings, and choose Export."

    def recognises(self, upload: Upload) -> bool:
        return tables.is_imdb(upload)

    def read(self, upload: Upload) -> FileContents:
        return tables.read_imdb(upload)


class TitleTableImporter(TitlesImporter):
    name = "watchlist-csv"
    description = "any CSV of films, shows or books"
    how_to_get = (
        "Save a spreadsheet as CSV. It needs a Title column and one such as Year, Genres or "
        "Watched. Kind, Runtime, Rating, Notes, imdbID and tmdbID are read too."
    )
    precedence = Precedence.TABLE

    def recognises(self, upload: Upload) -> bool:
        return tables.fit_of_titles(upload) is not None

    def table_reading(self, upload: Upload) -> TableReading | None:
        fit = tables.fit_of_titles(upload)
        label = "Films, shows or books"
        return TableReading("TITLES", label, fit, is_a_guess=True) if fit else None

    def read(self, upload: Upload) -> FileContents:
        return tables.read_table(upload)


def _within_limit(found: ListInFile) -> Iterator[ListInFile]:
    """A history has no order to break, so it goes on in a second list."""
    if len(found.rows) > MAX_ITEMS and not found.is_history:
        limit = f"A list can hold at most {MAX_ITEMS:,} items"
        title, count = clipped(found.title, 60), len(found.rows)
        raise TooLarge(f"{limit}, and “{title}” has {count:,}. Split the file.", "file")
    yield replace(found, rows=found.rows[:MAX_ITEMS])
    for number, start in enumerate(range(MAX_ITEMS, len(found.rows), MAX_ITEMS), 2):
        own_id, title = f"{found.own_id} {number}", f"{found.title} {number}"
        yield ListInFile(own_id, title, found.rows[start : start + MAX_ITEMS])


def _list_key(found: ListInFile) -> str:
    return f"list#{found.own_id}"


def _records_of(found: ListInFile) -> Iterator[Record]:
    key, title = _list_key(found), clipped(found.title, MAX_TITLE_LENGTH)
    tags = sorted(tag[:MAX_TAG_LENGTH] for tag in found.tags)[:MAX_TAGS]
    fields = {"title": title, "description": found.description, "tags": frozenset(tags)}
    # A list with no id is known again by its titles, and keeps its name when its file's changes.
    source = None if found.own_id else Source("", found.file_name, ListItem.TYPE)
    detail = f"{len(found.rows):,} title{'' if len(found.rows) == 1 else 's'}"
    yield Record(_LISTS, key, title, fields, detail, content="" if source else None, source=source)
    yield from (replace(_item_record(key, row), source=source) for row in found.rows)


def _item_record(list_key: str, row: TitleRow) -> Record:
    own = _facts(row) | {"curator_note": row.note[:MAX_NOTE_LENGTH]}

    def fields(ids: Ids) -> Fields:
        return own | {"list_id": ids.of(list_key)}

    is_cut = len(row.note) > MAX_NOTE_LENGTH
    remarks = [*row.remarks, *[f"Its note was cut to {MAX_NOTE_LENGTH:,} characters."] * is_cut]
    return Record(_ITEMS, f"{list_key}#{_title_key(row)}", row.title, fields, _year(row), remarks)


def _marks_of(lists: list[ListInFile]) -> Iterator[Record]:
    rows = (row for each in lists for row in each.rows if row.is_watched or row.stars)
    for key, row in {_title_key(row): row for row in rows}.items():

        def fields(ids: Ids, row: TitleRow = row) -> Fields:
            film = Film.checked(**_facts(row))
            return {"film": film, "is_done": row.is_watched, "rating": row.stars}

        detail = f"{row.stars:g} out of 5" if row.stars else ""
        yield Record(_MARKS, key, row.title, fields, detail, content=f"{row.is_watched} {detail}")


def _facts(row: TitleRow) -> dict[str, Any]:
    """Only those that the file gives, so that an update takes none away."""
    names = "kind", "year", "minutes", "imdb_id", "tmdb_id", "letterboxd_uri"
    genres = tuple(genre[:40] for genre in row.genres[:MAX_GENRES])
    facts = {name: getattr(row, name) for name in names} | {"genres": genres}
    return {"title": clipped(row.title, MAX_TITLE_LENGTH)} | {k: v for k, v in facts.items() if v}


def _title_key(row: TitleRow) -> str:
    return row.imdb_id or f"{row.kind} {row.year or ''} {row.title.casefold()}"


def _year(row: TitleRow) -> str:
    return str(row.year or "")


def _is_in_a_list(viewer: Viewer) -> Callable[[Entity], bool]:
    """The items of a deleted list stay stored while it is in the trash."""
    exists = cache(lambda list_id: curated_lists.find(viewer, list_id) is not None)
    return lambda item: not isinstance(item, ListItem) or exists(item.list_id)

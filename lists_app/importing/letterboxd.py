"""Letterboxd's export: its zip, and each of the files in it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from lists_app.importing.rows import FileContents, ListInFile, TitleRow
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.previews import Question
from nexus_site.lib.archives import Archive, ArchiveMember
from nexus_site.lib.csv_tables import HEAD_BYTES, Columns
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.html_text import mail_text_of_html
from nexus_site.lib.markdown.from_html import from_html
from nexus_site.lib.tags import tags_in_text
from nexus_site.lib.text_files import read_text

_FILMS = Columns(
    {
        "title": ["Name"],
        "year": ["Year"],
        "address": ["Letterboxd URI"],
        "rating": ["Rating"],
        "watched_on": ["Watched Date"],
        "review": ["Review"],
    }
)
_ABOUT = Columns(
    {"title": ["Name"], "tags": ["Tags"], "address": ["URL"], "note": ["Description"]}
    | {"date": ["Date"]}
)
_ENTRIES = Columns(
    {"position": ["Position"], "title": ["Name"], "year": ["Year"], "note": ["Description"]}
    | {"address": ["URL"]}
)
_LIST_MARK = re.compile(r'^[\s"]*Letterboxd list export v', re.IGNORECASE | re.MULTILINE)
_END_TAG = re.compile(r"</(?:a|b|i|em|strong|blockquote|p)>")
_ENTRIES_HEADER = re.compile(r"^[^\w\n]*Position\W{1,9}Name\W{1,9}Year\b", re.I | re.MULTILINE)
# Later files know better: the diary has the rating of that day, and ratings.csv the present one.
_HISTORY = ("watched", "diary", "ratings")
_FILES = (*_HISTORY, "reviews", "watchlist")
_UNWANTED_FOLDERS = {"deleted", "orphaned", "likes"}
_WATCHLIST, _WATCHED = "Watchlist", "Watched"


def is_letterboxd(upload: Upload) -> bool:
    if archive := upload.archive:
        return any(_is_own(archive.head(each, HEAD_BYTES)) for each in _members(archive)[:5])
    return _is_own(upload.rewound().file.read(HEAD_BYTES))


def read_letterboxd(upload: Upload) -> FileContents:
    contents = FileContents(dict(upload.answers))
    if upload.archive:
        members = _members(upload.archive)
        upload.archive.verify(members)
        files = [(member.path.name, upload.text_of(member)) for member in members]
    else:
        files = [(PurePath(upload.name).name, upload.file.read())]
    history: list[tuple[int, list[TitleRow]]] = []
    for name, data in files:
        if _is_list(data):
            contents.lists.append(_read_list(contents, name, data))
        elif _is_own(data):
            role, rows = _read_films(contents, name, data)
            if role in _HISTORY:
                history.append((_HISTORY.index(role), rows))
            else:
                contents.lists.insert(0, ListInFile("watchlist", _WATCHLIST, rows))
        else:
            contents.problems.append(f"{name} was left out. It is not as Letterboxd writes it.")
    if watched := _merged(rows for _, rows in sorted(history, key=lambda pair: pair[0])):
        contents.lists.append(ListInFile("watched", _WATCHED, watched, is_history=True))
    return contents


def _members(archive: Archive) -> list[ArchiveMember]:
    """The export may have been unpacked and zipped again, inside a folder."""
    return [
        member
        for member in archive.ending_in(".csv")
        if _UNWANTED_FOLDERS.isdisjoint(member.path.parts[-3:-1])
        and (member.path.parent.name == "lists" or member.path.stem in _FILES)
    ]


def _is_list(data: bytes) -> bool:
    return bool(_LIST_MARK.search(read_text(data[:1024])))


def _is_own(data: bytes) -> bool:
    header = _FILMS.find_header(data)
    return _is_list(data) or bool(header and {"title", "address"} <= header.positions.keys())


def _read_films(contents: FileContents, name: str, data: bytes) -> tuple[str, list[TitleRow]]:
    table = _FILMS.read(data)
    columns = table.header.positions
    if "review" in columns and table.rows:
        contents.problems.append("The texts of reviews were left out.")
    if "rating" in columns:
        role = "diary" if "watched_on" in columns else "ratings"
    elif named := re.search("watchlist|watched", name.lower()):
        role = named[0]
    else:
        # The two files have the same columns.
        choices = {"WATCHLIST": "Films to watch", "WATCHED": "Films that I have watched"}
        question = Question("films", "What does this file hold?", choices, "WATCHLIST")
        role = (contents.ask(question) or "").lower()
    rows = contents.rows_of(table, scale=5, file_name=name)
    # A diary's addresses are those of its entries, and not of films.
    return role, [replace(row, letterboxd_uri="") for row in rows] if role == "diary" else rows


def _merged(files: Iterable[list[TitleRow]]) -> list[TitleRow]:
    films: dict[tuple[str, int | None], TitleRow] = {}
    for row in (row for rows in files for row in rows):
        known = films.get((row.title, row.year)) or replace(row, remarks=[])
        films[row.title, row.year] = replace(
            known,
            is_watched=True,
            stars=row.stars or known.stars,
            remarks=[*known.remarks, *row.remarks],
        )
    return list(films.values())


def _read_list(contents: FileContents, name: str, data: bytes) -> ListInFile:
    """The file is two tables: one row about the list, and then its films."""
    text = read_text(data)
    start = next(_entry_headers(text), None)
    if start is None:
        raise InvalidInput(f"{name} has no row that begins with Position, Name, Year.", "file")
    about = next((row.cells for row in _ABOUT.read(text[:start].encode()).rows), {})
    table, above = _ENTRIES.read(text[start:].encode()), text.count("\n", 0, start)
    table = replace(table, rows=[row._replace(line=row.line + above) for row in table.rows])
    rows = contents.rows_of(table, scale=5, file_name=name)
    title = about.get("title") or PurePath(name).stem
    return ListInFile(
        own_id=about.get("address") or title,
        title=title,
        rows=[replace(row, note=_as_plain_text(row.note)) for row in rows],
        description=_as_markdown(about.get("note", "")),
        tags=tags_in_text(about.get("tags", "")),
    )


def _entry_headers(text: str) -> Iterator[int]:
    """Where each begins, other than inside the quotes of a description."""
    quotes = counted_to = 0
    for found in _ENTRIES_HEADER.finditer(text):
        quotes, counted_to = quotes + text.count('"', counted_to, found.start()), found.start()
        if quotes % 2 == 0:
            yield found.start()


def _as_markdown(text: str) -> str:
    """Letterboxd's texts may have a few tags of HTML, and keep their line breaks."""
    return from_html(text.replace("\n", "<br>")) if _END_TAG.search(text) else text


def _as_plain_text(text: str) -> str:
    return mail_text_of_html(text.replace("\n", "<br>")) if _END_TAG.search(text) else text

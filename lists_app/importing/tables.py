"""IMDb's lists and ratings, and any other table of titles."""

import re
from dataclasses import replace
from pathlib import PurePath

from lists_app.importing.rows import FileContents, ListInFile, best_plain_rating
from nexus_site.features.imports.importers import Fit, Upload
from nexus_site.features.imports.previews import Question
from nexus_site.lib.csv_tables import HEAD_BYTES, Columns, CsvTable, Header
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.spellings import folded

_IMDB = Columns(
    {
        "imdb_id": ["Const"],
        "title": ["Title", "Original Title"],
        "position": ["Position"],
        "note": ["Description"],
        "kind": ["Title Type"],
        "minutes": ["Runtime (mins)"],
        "year": ["Year"],
        "genres": ["Genres"],
        "rating": ["Your Rating", "You rated"],
    }
)
_NAMES = {
    "title": """Title, Film, Movie, Show, Series, Book, Film Title, Movie Title, Book Title, Name
        Titel, Titre, Título, Titolo, Película, Filme""",
    "imdb_id": "imdbID, IMDb, IMDb URL, IMDb Link, tconst",
    "tmdb_id": "tmdbID, TMDB",
    "address": "LetterboxdURI",
    "year": "Year, Release Year, Released, Release Date, Year Published, Jahr, Année, Año, Anno",
    "kind": "Kind, Type, Title Type, Media Type",
    "minutes": "Runtime, Runtime (mins), Running Time, Length, Minutes, Duration, Laufzeit",
    "genres": "Genres, Genre, Género, Genere",
    "note": "Curator Note, Note, Notes, Comment, Comments, Description, Review, Notizen",
    "position": "Position, Rank",
    "rating": "My Rating, Your Rating, Rating10, Rating, Stars, Score, Bewertung",
    "watched_on": "Watched Date, Date Watched, Watched On, Watched At, Date Read",
    "watched": "Watched, Seen, Read, Is Done, Done, Status, Gesehen",
}
_PLAIN = Columns({field: re.split(r"[,\n]", names) for field, names in _NAMES.items()})

# Tasks and events have titles too, so the other columns must tell.
_ONLY_OF_TITLES = re.compile(
    r"imdb.*|tmdb.*|tconst|letterboxduri|isbn(1[03])?|curatornote|rating10|runtimemins"
    r"|watched(date|on|at)?|datewatched|dateread"
)
_USUALLY_OF_TITLES = re.compile(
    r"year|jahr|annee|ano|jaar|anno|release(d|year)|(my|your)?rating|runtime|seen"
    r"|directors?|genres?|(film|movie|book)(title)?"
)
_ALSO_OF_TITLES = re.compile(r"kind|authors?|stars|releasedate")
_ONLY_OF_TASKS = re.compile(r"task.*|due.*|deadline|assign.*|fallig.*|echeance|parent.*|project.*")
_TOTALS = ("total", "totals", "grandtotal", "sum", "average", "summe", "gesamt")
_BOOKS = re.compile(r"isbn.*|authors?|book.*|dateread")
# IMDb names its downloads by a random id.
_RANDOM_NAME = re.compile(r"[0-9a-f-]{32,}.*|ls[0-9]+.*|export.*", re.IGNORECASE)


def is_imdb(upload: Upload) -> bool:
    header = _header(_IMDB, upload)
    return bool(header and {"imdb_id", "title"} <= header.positions.keys())


def read_imdb(upload: Upload) -> FileContents:
    contents, table = FileContents(dict(upload.answers)), _IMDB.read(upload.file.read())
    rows, name = contents.rows_of(table, scale=10), PurePath(upload.name).stem
    if "position" not in table.header.positions and "rating" in table.header.positions:
        contents.lists.append(ListInFile("ratings", "Rated on IMDb", rows, is_history=True))
    else:
        title = "From IMDb" if _RANDOM_NAME.fullmatch(name) else _title_from(name)
        contents.lists.append(ListInFile("", title, rows, file_name=name))
    return contents


def fit_of_titles(upload: Upload) -> Fit | None:
    header = _header(_PLAIN, upload)
    if header is None or "title" not in header.positions:
        return None
    is_marked = _has(header, _ONLY_OF_TITLES)
    if not (is_marked or _has(header, _USUALLY_OF_TITLES)):
        return Fit.POSSIBLE if _has(header, _ALSO_OF_TITLES) else None
    if _has(header, _ONLY_OF_TASKS):
        return Fit.POSSIBLE
    return Fit.CERTAIN if is_marked else Fit.LIKELY


def read_table(upload: Upload) -> FileContents:
    contents, data = FileContents(dict(upload.answers)), upload.file.read()
    table = _PLAIN.read(_with_doubled_quotes(data) if b'\\"' in data else data)
    table, header = _without_total(contents, table), table.header
    is_of_shows = folded(header.names[header.positions["title"]]) in ("show", "series")
    kind = "OTHER" if _has(header, _BOOKS) else "SHOW" if is_of_shows else "MOVIE"
    rows = contents.rows_of(table, scale=_scale(contents, table), kind=kind)
    name = PurePath(upload.name).stem
    contents.lists.append(ListInFile("", _title_from(name), rows, file_name=name))
    if unused := table.unused_columns:
        contents.problems.append(f"These columns were left out: {clipped(', '.join(unused), 250)}.")
    return contents


def _scale(contents: FileContents, table: CsvTable) -> int:
    best = best_plain_rating(table)
    likely = "10" if best > 5 or _has(table.header, re.compile("rating10")) else "5"
    question = Question(
        "ratingScale", "What are the ratings out of?", {"5": "5", "10": "10"}, likely
    )
    return int((best and contents.ask(question)) or likely)


def _without_total(contents: FileContents, table: CsvTable) -> CsvTable:
    """A sum of ratings would pass for one out of ten."""
    last = table.rows[-1] if table.rows else None
    if last is None or folded(last.cells["title"]) not in _TOTALS:
        return table
    contents.problems.append(f"Line {last.line} was left out. It is a row of totals.")
    return replace(table, rows=table.rows[:-1])


def _with_doubled_quotes(data: bytes) -> bytes:
    """A file that was written for Letterboxd has a backslash before a quote inside a cell."""
    header = _PLAIN.find_header(data)
    is_ours = header and "kind" in header.positions
    if is_ours or not (header and _has(header, re.compile("imdbid|tmdbid|letterboxduri"))):
        return data
    return re.sub(rb'\\([\\"])', lambda found: b'""' if found[1] == b'"' else b"\\", data)


def _header(columns: Columns, upload: Upload) -> Header | None:
    return None if upload.archive else columns.find_header(upload.rewound().file.read(HEAD_BYTES))


def _has(header: Header, names: re.Pattern[str]) -> bool:
    return any(names.fullmatch(folded(name)) for name in header.names)


def _title_from(file_name: str) -> str:
    words = re.sub(r"[_-]+", " ", file_name) if " " not in file_name else file_name
    words = words.strip() or "Imported"
    return words.capitalize() if words.isupper() else words[0].upper() + words[1:]

"""Reads the rows of a table of titles, whichever app or spreadsheet wrote it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from nexus_site.features.imports.previews import Question
from nexus_site.lib.csv_tables import CsvRow, CsvTable
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.spellings import find_date_order, folded, read_boolean

T = TypeVar("T")

# In a folded cell, the first of these that is found decides. IMDb writes the user's language.
_KINDS = (
    ("OTHER", r"episod|folge|aflevering|podcast|game|spiel|jeu|juego|gioco|jogo|musi|book|buch"),
    ("SHOW", r"seri|show|^tv$|сериал"),
    ("MOVIE", r"movie|film|pelicula|short|court|cort[oa]|curta|video|spe[cz]ial|фильм"),
)
_SEEN = {"watched", "seen", "read", "done", "finished", "completed", "gesehen", "vu", "visto"}
_UNSEEN = {"unwatched", "unseen", "unread", "towatch", "toread", "notyet", "watchlist", "watching"}
_WIDE_DIGITS = {0xFF0E: "."} | {0xFF10 + digit: str(digit) for digit in range(10)}
_NOTHING = {"", "-", "–", "n/a", "na", "none", "null", "\\n"}
# A spreadsheet may group the thousands, or add decimals.
_WHOLE = re.compile(
    r"([0-9]{1,3}(?:[,.' \u00a0\u202f\u2019][0-9]{3}){1,2}|[0-9]{1,9})(?:[.,]0{1,2})?"
)
_LENGTH = re.compile(r"(?:(\d\d?) ?(?:h[a-z]*|:) ?)?(?:(\d{1,4})(?::00)? ?(?:m[a-z]*\.?|')?)?")
_YEAR = re.compile(r"(?<![0-9])[12][0-9]{3}(?![0-9])")
_RATING = re.compile(r"([0-9]{1,2}(?:[.,][0-9]+)?)(?: ?(?:/|of) ?(5|10))?(?: ?stars?)?")
# What makes a cell safe in a spreadsheet is no part of its text.
_FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")


@dataclass
class TitleRow:
    kind: str
    title: str
    year: int | None = None
    imdb_id: str | None = None
    tmdb_id: int | None = None
    minutes: int | None = None
    genres: tuple[str, ...] = ()
    note: str = ""
    is_watched: bool = False
    letterboxd_uri: str = ""
    # From 0.5 to 5.
    stars: float | None = None
    position: int | None = None
    remarks: list[str] = field(default_factory=list)


@dataclass
class ListInFile:
    # What tells it from other lists, if the file says. Otherwise its content does.
    own_id: str
    title: str
    rows: list[TitleRow]
    description: str = ""
    tags: frozenset[str] = frozenset()
    file_name: str = ""
    # Whether it is all that the user has watched or rated.
    is_history: bool = False


@dataclass
class FileContents:
    """What a file holds, and what the user should know or decide."""

    answers: dict[str, str]
    lists: list[ListInFile] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def ask(self, question: Question) -> str | None:
        if all(each.name != question.name for each in self.questions):
            self.questions.append(question)
        return question.answer_in(self.answers)

    def rows_of(
        self, table: CsvTable, *, scale: int, kind: str = "MOVIE", file_name: str = ""
    ) -> list[TitleRow]:
        """In the order of their positions. `scale` is the best rating that the file can give."""
        rows = list(self._rows(table, _RowReader(scale, kind), file_name))
        if all(row.position is not None for row in rows):
            rows.sort(key=lambda row: row.position or 0)
        return rows

    def _rows(self, table: CsvTable, reader: "_RowReader", file_name: str) -> Iterator[TitleRow]:
        for row in table.rows:
            if fault := row.fault or ("" if row.cells["title"] else "It has no title."):
                place = f" of {file_name}" if file_name else ""
                self.problems.append(f"Line {row.line}{place} was left out. {fault}")
            else:
                yield reader.read(row)


@dataclass(frozen=True)
class _RowReader:
    scale: int
    kind: str

    def read(self, source: CsvRow) -> TitleRow:
        cells = {name: _FORMULA_GUARD.sub("", cell) for name, cell in source.cells.items()}
        row = TitleRow(self.kind, " ".join(cells["title"].split()), note=cells.get("note", ""))

        def value(name: str, read: Callable[[str], T]) -> T | None:
            """A cell that cannot be read is reported, and the rest of its row is kept."""
            try:
                cell = cells.get(name, "").translate(_WIDE_DIGITS)
                return None if cell.lower() in _NOTHING else read(cell)
            except InvalidInput as refusal:
                row.remarks.append(f"Line {source.line}: {refusal.message}")
                return None

        row.kind = value("kind", _kind) or self.kind
        row.year, row.minutes = value("year", _year), value("minutes", _minutes)
        row.imdb_id, row.tmdb_id = value("imdb_id", _imdb_id), value("tmdb_id", _whole) or None
        row.genres, row.position = value("genres", _genres) or (), value("position", _whole)
        row.stars = value("rating", self._stars)
        seen = value("watched", self._watched)
        row.is_watched = bool(row.stars or value("watched_on", bool)) if seen is None else seen
        row.letterboxd_uri = cells.get("address", "")[:300]
        return row

    def _stars(self, cell: str) -> float | None:
        if not cell.strip("★☆½⭐\ufe0f* "):
            points = 2.0 * sum(map(cell.count, "★⭐*")) + cell.count("½")
        elif found := _RATING.fullmatch(cell.lower()):
            points = float(found[1].replace(",", ".")) * 10 / int(found[2] or self.scale)
        else:
            raise _unreadable(cell, "a rating")
        if points > 10:
            raise _unreadable(cell, f"a rating out of {self.scale}")
        return max(int(points + 0.5), 1) / 2 if points else None

    def _watched(self, cell: str) -> bool:
        if (word := folded(cell)) in _SEEN | _UNSEEN or cell[0] in "✓✔✅☑":
            return word not in _UNSEEN
        # A date says that it was watched, whichever way it reads.
        return any(find_date_order([cell])) or _YEAR.search(cell) is not None or read_boolean(cell)


def best_plain_rating(table: CsvTable) -> float:
    """Of those that do not say what they are out of."""
    found = (_RATING.fullmatch(row.cells["rating"]) for row in table.rows)
    return max((float(it[1].replace(",", ".")) for it in found if it and not it[2]), default=0)


def _kind(cell: str) -> str:
    word = folded(cell)
    return next((kind for kind, marks in _KINDS if re.search(marks, word)), "OTHER")


def _whole(cell: str) -> int:
    if found := _WHOLE.fullmatch(cell.lstrip("#'").rstrip(".")):
        return int(re.sub(r"\D", "", found[1]))
    raise _unreadable(cell, "a whole number")


def _year(cell: str) -> int:
    """Also the first of a show's years, or that of a release date."""
    digits = str(_whole(cell)) if _WHOLE.fullmatch(cell) else cell
    if found := _YEAR.search(digits):
        return int(found[0])
    raise _unreadable(cell, "a year")


def _minutes(cell: str) -> int | None:
    if _WHOLE.fullmatch(cell):
        return _whole(cell) or None
    if found := _LENGTH.fullmatch(cell.lower()):
        return int(found[1] or 0) * 60 + int(found[2] or 0) or None
    raise _unreadable(cell, "a length")


def _imdb_id(cell: str) -> str:
    if found := re.search(r"\btt[0-9]{7,10}\b", cell.lower()):
        return found[0]
    raise _unreadable(cell, "the IMDb id of a title")


def _genres(cell: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split(r"[,;|/\n]", cell)))))


def _unreadable(cell: str, what: str) -> InvalidInput:
    return InvalidInput(f"“{clipped(cell, 40)}” is not {what}.")

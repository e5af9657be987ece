"""Tables from CSV files as people save them, with the columns found by name."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.spellings import folded
from nexus_site.lib.text_files import read_text

# Enough of a file to find its header in.
HEAD_BYTES = 64 * 1024
MAX_ROWS = 100_000
MAX_LINES = 2_000_000
MAX_LINE_LENGTH = 1_000_000

_SEPARATORS = ",;\t|"
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^"\n ])', re.IGNORECASE)
_HEADER_LINES = 50
_MAX_HEADER_LENGTH = 10_000
_MAX_LINES_READ_AGAIN = 1_000_000

# The default would take a long description for a broken row.
csv.field_size_limit(2**27)


class CsvRow(NamedTuple):
    # Where it starts in the file, from 1.
    line: int
    # Trimmed, by field. A field that the file lacks is empty.
    cells: Mapping[str, str]
    # Why the cells cannot be trusted, as a sentence.
    fault: str = ""


class Header(NamedTuple):
    line: int
    separator: str
    names: Sequence[str]
    positions: Mapping[str, int]


@dataclass(frozen=True)
class CsvTable:
    header: Header
    rows: Sequence[CsvRow]
    # The columns that hold something but match no field, as the file names them.
    unused_columns: Sequence[str]


class Columns:
    """The names that each field goes by. Case, accents, spaces and punctuation do not count."""

    def __init__(self, names: Mapping[str, Iterable[str]]) -> None:
        self._names = {field: [folded(name) for name in each] for field, each in names.items()}

    def find_header(self, data: bytes) -> Header | None:
        """The line near the top that names the most fields, by the separator that makes it so."""
        lines = read_text(data[:HEAD_BYTES]).split("\n")[:_HEADER_LINES]
        declared = _DECLARED_SEPARATOR.match(lines[0])
        headers = (
            self._as_header(number, line, separator)
            for number, line in enumerate(lines, 1)
            for separator in (declared[1] if declared else "") + _SEPARATORS
            if len(line) <= _MAX_HEADER_LENGTH
        )
        best = max(headers, key=lambda header: len(header.positions), default=None)
        return best if best and best.positions else None

    def read(self, data: bytes) -> CsvTable:
        """Every row below the header, less empty ones and repeats of the header."""
        header = self.find_header(data)
        if header is None:
            raise InvalidInput("No row near the top of this file names its columns.", "file")
        rows, filled = list[CsvRow](), set[int]()
        for line, cells, fault in _records(_lines(data), header):
            if fault or (any(cells) and cells != header.names):
                rows.append(self._as_row(header, line, cells, fault))
                filled.update(i for i, cell in enumerate(cells[: len(header.names)]) if cell)
            if len(rows) > MAX_ROWS:
                raise TooLarge(f"This file is over the limit of {MAX_ROWS:,} rows.", "file")
        unused = (header.names[i] for i in sorted(filled - set(header.positions.values())))
        return CsvTable(header, rows, list(filter(None, unused)))

    def _as_header(self, number: int, line: str, separator: str) -> Header:
        names = _cells(line, separator)
        free = dict(enumerate(map(folded, names)))
        positions = {}
        # A field takes its first name that is still free, so two columns can share a name.
        for field, known in self._names.items():
            found = (index for name in known for index, each in free.items() if each == name)
            if (position := next(found, None)) is not None:
                positions[field] = position
                del free[position]
        return Header(number, separator, names, positions)

    def _as_row(self, header: Header, line: int, cells: list[str], fault: str) -> CsvRow:
        if not fault and any(cells[len(header.names) :]):
            fault = "It has more cells than the header. Put quotes around text with a separator."
        found = {field: cells[i] for field, i in header.positions.items() if i < len(cells)}
        return CsvRow(line, dict.fromkeys(self._names, "") | found, fault)


def _lines(data: bytes) -> list[str]:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise TooLarge(f"This file is over the limit of {MAX_LINES:,} lines.", "file")
    lines = read_text(data).split("\n")
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        raise TooLarge(f"A line is over the limit of {MAX_LINE_LENGTH:,} characters.", "file")
    return lines


def _records(lines: list[str], header: Header) -> Iterator[tuple[int, list[str], str]]:
    """A quote that never closes spoils its own line alone: reading starts again on the next."""
    start, read_again = header.line, 0
    while start < len(lines):
        rest = (lines[index] + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=header.separator, skipinitialspace=True, strict=True)
        offset = start
        try:
            for cells in reader:
                yield start + 1, [cell.strip() for cell in cells], ""
                start = offset + reader.line_num
        except csv.Error:
            is_open = lines[start].count('"') % 2
            fault = 'It has a quote (") that is not closed.' if is_open else ""
            yield start + 1, _cells(lines[start], header.separator), fault
            start += 1
            read_again += offset + reader.line_num - start
            if read_again > _MAX_LINES_READ_AGAIN:
                message = f'Too many quotes (") are not closed, such as on line {start:,}.'
                raise InvalidInput(message, "file") from None


def _cells(line: str, separator: str) -> list[str]:
    """One line on its own, forgiving quotes in the middle of a cell."""
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]

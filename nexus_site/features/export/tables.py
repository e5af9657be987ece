"""CSV that a spreadsheet opens as UTF-8, and in which it finds no formula."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime, tzinfo
from io import StringIO

Row = Mapping[str, object]

# Some spreadsheets skip leading space, and some take the full-width signs too.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")


def csv_blocks(rows: Iterable[Row], zone: tzinfo) -> Iterator[bytes]:
    """The first row's keys are the header. With no rows there is nothing."""
    for number, row in enumerate(rows):
        if number == 0:
            yield codecs.BOM_UTF8 + _line(row)
        yield _line(_text(value, zone) for value in row.values())


def _line(cells: Iterable[str]) -> bytes:
    line = StringIO()
    inert = (f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(inert)
    return line.getvalue().encode()


def _text(value: object, zone: tzinfo) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "Yes" if value else "No"
        case datetime():
            local = value.astimezone(zone) if value.tzinfo else value
            return local.replace(tzinfo=None).isoformat(" ", "minutes")
        case date():
            return value.isoformat()
        case frozenset():
            return ", ".join(sorted(value))
        case tuple() | list():
            return "\n".join(filter(None, (_text(each, zone) for each in value)))
    return str(value)

"""Notion's CSV of a database has no mark of its own, but ways of writing dates and relations."""

import re

from nexus_site.lib.csv_tables import CsvRow

_ARROW = "→"
# The short names that Notion's English gives zones. Any other is written as an offset from GMT.
_ZONE_HOURS = {
    "HST": -10,
    "HDT": -9,
    "AKST": -9,
    "AKDT": -8,
    "PST": -8,
    "PDT": -7,
    "MST": -7,
    "MDT": -6,
    "CST": -6,
    "CDT": -5,
    "EST": -5,
    "EDT": -4,
    "AST": -4,
    "ADT": -3,
    "UTC": 0,
    "GMT": 0,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
}
_ZONE = re.compile(r"\((?P<name>[A-Z]{3,4})(?:(?P<hours>[+\u2212-]\d\d?)(?::(?P<min>\d\d))?)?\)$")
_CLOCK = re.compile(r"\d\d?:\d\d(?:\s?[AP]M)?", re.IGNORECASE)
# A page's title is followed by its address at Notion, or by its file in the export.
_PAGE = re.compile(
    r" \((?:https://(?:[\w-]+\.)?notion\.(?:so|site|com)/\S{0,2000}"
    r"|\S{0,2000}[0-9a-f]{32}\.(?:md|csv|html))\)(?:, |$)"
)
_MAX_DATE_LENGTH = 200


def in_plain_cells(row: CsvRow) -> CsvRow:
    """A range becomes a start and a due date, and a relation the titles of its pages."""
    cells = dict(row.cells)
    starts, dues = _moments(cells["start_date"]), _moments(cells["due_date"])
    cells["start_date"] = starts[0] or (dues[0] if len(dues) > 1 else "")
    cells["due_date"] = dues[-1] or (starts[-1] if len(starts) > 1 else "")
    for field in ("completed_date", "is_done"):
        cells[field] = _moments(cells[field])[-1]
    for field in ("project", "parent", "section"):
        cells[field] = next(iter(_pages(cells[field])), cells[field])
    for field in ("labels", "blocked_by"):
        cells[field] = "\n".join(_pages(cells[field])) or cells[field]
    return row._replace(cells=cells)


def _pages(text: str) -> list[str]:
    return _PAGE.split(text)[:-1]


def _moments(text: str) -> list[str]:
    """One, or the two ends of a range. Its zone is named once, and its day if that is one day."""
    if len(text) > _MAX_DATE_LENGTH or text.count(_ARROW) > 1:
        return [text]
    ends = [part.strip().removeprefix("@") for part in text.split(_ARROW)]
    offsets = list(map(_offset, ends))
    ends = [
        _ZONE.sub("", end).strip() if at else end for end, at in zip(ends, offsets, strict=True)
    ]
    if len(ends) > 1 and _CLOCK.fullmatch(ends[1]):
        ends[1] = f"{_CLOCK.sub('', ends[0]).strip()} {ends[1]}"
    return [
        f"{end} {own or max(offsets)}".strip() if _CLOCK.search(end) else end
        for end, own in zip(ends, offsets, strict=True)
    ]


def _offset(text: str) -> str:
    found = _ZONE.search(text)
    if not (found and found["name"] in _ZONE_HOURS):
        return ""
    hours = _ZONE_HOURS[found["name"]] + int((found["hours"] or "0").replace("\u2212", "-"))
    return f"{hours:+03}:{found['min'] or '00'}"

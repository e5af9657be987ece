import pytest

from nexus_site.lib.csv_tables import MAX_LINES, MAX_ROWS, Columns
from nexus_site.lib.errors import InvalidInput, TooLarge

COLUMNS = Columns({"name": ["Name"], "place": ["Place", "Straße"]})
CLEAN = 'Name,Place\nCafé,"One\ntwo"\n'


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
        *(CLEAN.replace(",", separator).encode() for separator in (";", "\t", ", ")),
        *(CLEAN.replace("\n", end).encode() for end in ("\r\n", "\r")),
        ("sep=:\n" + CLEAN.replace(",", ":")).encode(),
        f'Name\nMy "list, by place\n\n{CLEAN},\n\n Name,Place\n'.encode(),
        ' STRASSE ;name;\n"One\ntwo";Café;\n'.encode(),
    ],
)
def test_a_table_is_the_same_however_it_was_saved(data):
    assert [row.cells for row in COLUMNS.read(data).rows] == [{"name": "Café", "place": "One\ntwo"}]


def test_a_broken_row_spoils_only_itself():
    rows = COLUMNS.read(b'Name,Place\n"Open,x\n"B","1\n2"\nC,x,y\n"D" day,x\nE\n"Cut').rows

    assert [(row.line, row.cells["name"]) for row in rows if not row.fault] == [
        (3, "B"),
        (6, "D day"),
        (7, "E"),
    ]
    assert [row.line for row in rows if row.fault] == [2, 5, 8]


@pytest.mark.parametrize(
    ("line", "times", "refusal"),
    [
        (b"a\n", MAX_ROWS + 1, TooLarge),
        (b"\n", MAX_LINES, TooLarge),
        (b'x","y\n', 5000, InvalidInput),
    ],
)
def test_a_table_that_would_take_too_long_is_refused(line, times, refusal):
    with pytest.raises(refusal):
        COLUMNS.read(b"Name,Place\n" + line * times)

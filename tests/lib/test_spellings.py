from datetime import date

import pytest

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.spellings import find_date_order, read_boolean, read_clock, read_date

DAY = date(2027, 3, 22)


@pytest.mark.parametrize(
    "text",
    [
        "3/22/2027",
        "22-3-2027",
        "22. 03. 27",
        "2027/03/22",
        "20270322",
        "46468",
        "22-Mar-27",
        "Monday, March 22nd, 2027",
        "22. März 2027",
        "mar. 22 mars 2027",
        "22 de março de 2027",
        "22 mrt 2027",
        "2027-03-22T09:00:00Z",
        "3/22/2027 9 PM",
    ],
)
def test_a_date_is_read_however_it_is_spelt(text):
    assert read_date(text) == DAY


@pytest.mark.parametrize("text", ["", "soon", "31/2/2027", "3/22", "1/2/2027", "9" * 5000])
def test_what_is_not_one_certain_date_is_refused(text):
    with pytest.raises(InvalidInput):
        read_date(text)


@pytest.mark.parametrize(
    ("texts", "found"),
    [
        (["1/2/2027", "13/2/2027"], ("DMY", None)),
        (["1/2/2027", "2/13/2027", "31/31/2027"], ("MDY", None)),
        (["2027-02-13", "1/2/2027"], (None, "1/2/2027")),
        (["1/2/2027", "13/2/2027", "2/13/2027"], (None, "1/2/2027")),
        (["2/2/2027", "2027-01-02"], (None, None)),
    ],
)
def test_the_order_comes_from_all_dates_and_is_never_guessed(texts, found):
    assert find_date_order(texts) == found


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("15:00|3 PM|3:00\u202fp. m.|15.00|15h|15h00|15:00 Uhr|1500", "2027-03-22T15:00:00"),
        ("12:00:00 AM|0:00", "2027-03-22T00:00:00"),
        ("12pm|noon", "2027-03-22T12:00:00"),
        ("24:00", "2027-03-23T00:00:00"),
        ("9:00Z|09:00:00.000 UTC", "2027-03-22T09:00:00+00:00"),
    ],
)
def test_a_time_is_read_however_it_is_spelt(texts, expected):
    assert {read_clock(text).on(DAY).isoformat() for text in texts.split("|")} == {expected}


@pytest.mark.parametrize("text", ["25:00", "9:60", "13:00 AM", "9:00+99", "late"])
def test_what_is_not_a_time_is_refused(text):
    with pytest.raises(InvalidInput, match="is not a time"):
        read_clock(text)


def test_booleans_are_read_in_each_language():
    assert all(
        map(read_boolean, ["TRUE", "1.0", "Ein", "Vrai", "Sí", "Waar", "Vero", "Verdadeiro"])
    )
    assert not any(map(read_boolean, ["", "False", "Aus", "Faux", "Falso", "Onwaar", "Não"]))
    with pytest.raises(InvalidInput, match="maybe"):
        read_boolean("maybe")

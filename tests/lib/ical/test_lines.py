from datetime import UTC, date, datetime

import icalendar
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property, folded
from nexus_site.lib.fields import plain_text
from nexus_site.lib.ical.reading import read_file
from nexus_site.lib.ical.times import Length, length_text, read_length, read_moment

awkward_text = st.text(st.sampled_from("an N,;:\"^'\\\r\n\t\0é会🎉\u2028"), max_size=120)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(awkward_text)
def test_any_text_comes_back_as_that_text(text):
    line = Property.of_text("SUMMARY", text).with_parameter("X-NOTE", text)
    data = Component("VEVENT", [line]).to_bytes()
    [entry] = read_file(data).entries
    [found] = entry.parse().properties
    assert found.text == plain_text(text)
    assert found.parameter("X-NOTE") == plain_text(text).strip()
    assert all(len(row) <= 75 and row.decode() for row in data.splitlines())


def test_another_parser_reads_a_title_that_looks_like_icalendar_as_a_title():
    title = "Lunch; 1,5 h\nEND:VEVENT\nBEGIN:VEVENT\nSUMMARY:" + "ü" * 80
    data = Component("VEVENT", [Property.of_text("SUMMARY", title)]).to_bytes()
    assert icalendar.Event.from_ical(data)["SUMMARY"] == title


def test_a_raw_line_cannot_start_another():
    assert folded("X-A:1\r\nX-B:2") == b"X-A:1\\nX-B:2\r\n"


def test_quoted_parameters_may_hold_separators():
    line = Property.parse('attendee;cn="Owner; a:b";ROLE=CHAIR:mailto:owner@example.org')
    assert (line.name, line.value) == ("ATTENDEE", "mailto:owner@example.org")
    assert (line.parameter("CN"), line.parameter("ROLE")) == ("Owner; a:b", "CHAIR")


def test_lists_split_at_unescaped_commas_only():
    assert Property("CATEGORIES", r"a\,b,c\\,d").texts == ["a,b", "c\\", "d"]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("20270322", date(2027, 3, 22)),
        ("2027-03-22", date(2027, 3, 22)),
        ("20270322T0930", datetime(2027, 3, 22, 9, 30)),
        ("20270322t093000z ", datetime(2027, 3, 22, 9, 30, tzinfo=UTC)),
        ("2027-03-22T10:30:00.000+01:00", datetime(2027, 3, 22, 9, 30, tzinfo=UTC)),
        ("2027-03-22 09:3 0", datetime(2027, 3, 22, 9, 30)),
        ("20270322T240000", datetime(2027, 3, 23)),
        ("20161231T235960Z", datetime(2016, 12, 31, 23, 59, 59, tzinfo=UTC)),
    ],
)
def test_times_are_read_as_programs_write_them(text, moment):
    assert read_moment(text) == moment


@pytest.mark.parametrize("text", ["", "soon", "20270230", "00010101", "20270322T250000"])
def test_an_impossible_time_is_refused(text):
    with pytest.raises(ValueError, match=r"date|range|must be"):
        read_moment(text)


@pytest.mark.parametrize(
    ("text", "length"),
    [("P1D", (1, 0)), ("PT24H", (0, 86400)), ("-P1DT15M", (-1, -900)), ("PT1H0M5S", (0, 3605))],
)
def test_a_duration_keeps_its_days_apart_from_its_hours(text, length):
    assert read_length(text) == length
    assert length_text(Length(*length)) == text

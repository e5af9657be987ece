"""The grids write an entry's attributes by hand, so each text must still come out as text."""

from datetime import UTC, date, datetime
from html.parser import HTMLParser

import pytest

from calendar_app.actions.events import create_event
from tests.support.users import signed_in

TEXT = "\"Tea\" & 'cake' <b>&amp;</b> {{ 1 }}"


class Tooltips(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.found += [value for name, value in attributes if name == "title"]


@pytest.mark.parametrize("view", ["week", "month"])
@pytest.mark.parametrize("start", [date(2027, 3, 22), datetime(2027, 3, 22, 9, tzinfo=UTC)])
def test_a_title_and_a_place_stay_text(viewer, view, start):
    create_event(viewer, title=TEXT, location=TEXT, start_utc=start)
    page = signed_in(viewer).get(f"/calendar/{view}/2027-03-22/").text
    assert any(each.count(TEXT) == 2 for each in Tooltips(page).found)
    assert "<b>&amp;" not in page

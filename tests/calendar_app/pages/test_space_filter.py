"""The week, the month and the year, narrowed to one space."""

import re
from html import unescape

import pytest

from tests.support.users import signed_in

DAY = "2031-03-05"
TITLES = {"Plumber", "Bins", "Bins, late", "Paint", "Deadline: Move"}


@pytest.fixture
def home(api):
    def add(collection, title, **fields):
        return api.ok("POST", collection, {"title": title, **fields})["id"]

    space_id, start = add("spaces", "Home"), f"{DAY}T09:00:00Z"
    add("events", "Plumber", startUtc=start, spaceId=space_id)
    add("events", "Standup", startUtc=start)
    add("events", "Retro", startUtc="2031-03-08T09:00:00Z", spaceId=add("spaces", "Work"))
    rule = "FREQ=DAILY;COUNT=2"
    bins = add("events", "Bins", startUtc="2031-03-03T07:00:00Z", rrule=rule, spaceId=space_id)
    api.ok("PATCH", f"events/{bins}/instances/2031-03-04T07:00:00Z", {"title": "Bins, late"})
    project_id = add("projects", "Move", spaceId=space_id, deadline="2031-03-06")
    times = {"startUtc": "2031-03-07T13:00:00Z", "endUtc": "2031-03-07T14:00:00Z"}
    api.ok("POST", "blocks", {"taskId": add("tasks", "Paint", projectId=project_id), **times})
    add("tasks", "Invoice", dueUtc="2031-03-09")
    return space_id


def titles(text):
    return set(re.findall(r'class="entry__title">([^<]+)', text))


@pytest.mark.parametrize("view", ["week", "month"])
def test_it_shows_the_space_and_what_borrows_it(viewer, home, view):
    client, url = signed_in(viewer), f"/calendar/{view}/{DAY}/"

    text = client.get(url, {"space": home}).text

    assert titles(text) == TITLES
    assert titles(client.get(url).text) == TITLES | {"Standup", "Retro", "Invoice"}
    assert re.search(rf'href="{url}"[^>]*aria-label="Stop filtering by Home"', text)
    keyed = re.findall(r'href="([^"]*)"[^>]*data-key="(?:Arrow\w+|[tdwmy])"', text)
    assert len(keyed) == 7
    assert all(each.endswith(f"?space={home}") for each in keyed)


def test_the_year_counts_only_the_space(viewer, home):
    def loads(**query):
        text = signed_in(viewer).get(f"/calendar/year/{DAY}/", query).text
        return sum(map(int, re.findall(r'aria-label="[^"]*: (\d+) item', text)))

    assert (loads(), loads(space=home)) == (8, 5)


def test_a_space_that_is_not_theirs_filters_nothing(stranger, home):
    text = signed_in(stranger).get(f"/calendar/week/{DAY}/", {"space": home}).text

    assert "Stop filtering" not in text
    assert "Plumber" not in text


def test_an_event_that_is_made_in_the_view_joins_its_space(viewer, api, home):
    client, url = signed_in(viewer), f"/calendar/week/{DAY}/?space={home}"
    new_url = unescape(re.search(r'href="(/events/new/[^"]*)"', client.get(url).text)[1])
    times = {"start_date": DAY, "end_date": DAY, "start_time": "15:00", "end_time": "16:00"}
    calendar_id = api.ok("GET", "calendars")["items"][0]["id"]
    rest = {"calendar_id": calendar_id, "status": "CONFIRMED", "is_transparent": "False"}

    client.post(new_url, {"title": "Sweep", **times, **rest})

    assert "Sweep" in titles(client.get(url).text)

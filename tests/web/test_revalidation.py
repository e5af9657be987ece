"""A page that a tab fetched ahead of time is confirmed only while nothing has changed."""

from datetime import timedelta

import pytest
import time_machine

from nexus_site.core.connection import using_table
from tests.support.tables import CountingTable
from tests.support.users import signed_in

WEEK = "/calendar/week/2027-03-22/"
AS_MAIN = {"HX-Request": "true", "HX-Target": "main"}


@pytest.fixture
def client(viewer):
    client = signed_in(viewer)
    client.get("/")
    return client


def ask(client, tag="", url=WEEK):
    return client.get(url, headers=AS_MAIN | {"If-None-Match": tag})


@pytest.mark.parametrize("view", ["day", "week", "month", "year"])
def test_an_unchanged_page_is_confirmed_for_one_batch_read(client, table, view):
    url = f"/calendar/{view}/2027-03-22/"
    tag, counting = ask(client, url=url)["ETag"], CountingTable(table)

    with using_table(counting):
        answer = ask(client, tag, url)

    assert (answer.status_code, answer.content, counting.calls) == (304, b"", ["batch_get"])


def test_a_write_a_preference_and_midnight_each_outdate_it(client, viewer, api):
    tag = ask(client)["ETag"]
    api.ok("POST", "events", {"title": "Swim", "startUtc": "2027-03-23T08:00:00Z"})
    assert "Swim" in ask(client, tag).text

    tag = ask(client)["ETag"]
    api.ok("PATCH", "preferences", {"defaultTzid": "Asia/Tokyo"})
    assert ask(client, tag).status_code == 200

    tag = ask(client)["ETag"]
    with time_machine.travel(viewer.now + timedelta(days=1, minutes=1)):
        assert ask(client, tag).status_code == 200


def test_a_tag_holds_for_no_other_user_address_or_whole_page(client, stranger):
    tag, other = ask(client)["ETag"], signed_in(stranger)
    other.cookies["csrftoken"] = client.cookies["csrftoken"].value

    assert ask(other, tag).status_code == 200
    assert ask(client, tag, f"{WEEK}?tag=sport").status_code == 200
    assert client.get(WEEK, headers={"If-None-Match": tag}).status_code == 200

from datetime import timedelta

import pytest
import time_machine

from nexus_site.core.connection import using_table
from nexus_site.lib.moments import utc_now
from tests.support.dav import condition, ics
from tests.support.tables import CountingTable

pytestmark = pytest.mark.usefixtures("stored_etag")


def ctag(dav, path):
    return dav.properties(path, "CS:getctag").text("CS:getctag")


def test_a_sync_gives_only_what_has_changed(dav, api):
    [edited] = api.ok("GET", "events")["items"]
    for name in ("kept", "deleted"):
        dav.put(f"work/{name}.ics", ics(name))
    dav.make_calendar("home/")
    first = dav.sync("work/")

    api.ok("PATCH", f"events/{edited['id']}", {"title": "Brunch"})
    dav.delete("work/deleted.ics")
    dav.put("work/new.ics", ics("new"))
    dav.put("home/elsewhere.ics", ics("elsewhere"))
    second = dav.sync("work/", first.token)

    assert first.keys() == {"a.ics", "kept.ics", "deleted.ics"}
    assert second.statuses == {"a.ics": 200, "deleted.ics": 404, "new.ics": 200}
    assert second["a.ics"].text("D:getetag") == dav.get("work/a.ics")["ETag"]
    assert dav.sync("work/", second.token) == {}


def test_the_ctag_follows_events_and_not_tasks(dav, api):
    path = f"{api.ok('POST', 'calendars', {'name': 'Events'})['id']}/"
    before = ctag(dav, path)

    api.ok("POST", "tasks", {"title": "Unrelated"})
    assert ctag(dav, path) == before
    dav.put(f"{path}b.ics", ics("b"))
    assert ctag(dav, path) != before


def test_a_sync_with_no_change_only_reads_the_sign_in(dav, table):
    token, counting = dav.sync("work/").token, CountingTable(table)

    with using_table(counting):
        assert dav.sync("work/", token) == {}

    assert counting.calls == ["batch_get", "batch_get"]


@pytest.mark.parametrize("is_first_sync", [True, False])
def test_pages_add_up_to_the_calendar_while_it_changes(dav, is_first_sync):
    token, copy = ("", {}) if is_first_sync else (dav.sync("work/").token, dav.etags("work/"))
    for name in "bcdef":
        dav.put(f"work/{name}.ics", ics(name))

    for number in range(9):
        page = dav.sync("work/", token, limit=2)
        token, cut_off = page.token, page.pop("work", None)
        assert len(page) <= 2
        copy |= {name: answer.text("D:getetag") for name, answer in page.items()}
        if number == 0:
            assert cut_off.status == 507
            dav.delete(f"work/{next(iter(page))}")
            dav.put("work/g.ics", ics("g"))

    assert {name: etag for name, etag in copy.items() if etag} == dav.etags("work/")
    assert page == {}


@pytest.mark.parametrize("limit", ["0", "many"])
def test_a_limit_must_be_a_count(dav, limit):
    assert dav.try_sync("work/", limit=limit).status_code == 400


def test_a_token_that_was_never_given_here_is_refused(dav):
    own = dav.sync("work/").token

    for token in ("nonsense", dav.sync("tasks/").token, f"{own}000", f"{own}:x"):
        response = dav.try_sync("work/", token)
        assert (response.status_code, condition(response)) == (403, "valid-sync-token")


def test_a_token_ends_with_its_calendar(dav):
    token = dav.sync("work/").token
    dav.make_calendar("home/")
    dav.delete("work/")
    dav.make_calendar("work/")

    assert condition(dav.try_sync("work/", token)) == "valid-sync-token"


def test_a_token_is_too_old_once_a_deletion_is_forgotten(dav):
    old = dav.sync("work/").token
    dav.delete("work/a.ics")
    newer = dav.sync("work/").token
    dav.put("work/b.ics", ics("b"))

    with time_machine.travel(utc_now() + timedelta(days=32)):
        assert condition(dav.try_sync("work/", old)) == "valid-sync-token"
        assert dav.sync("work/", newer).statuses == {"b.ics": 200}
        assert dav.sync("work/").statuses == {"b.ics": 200}

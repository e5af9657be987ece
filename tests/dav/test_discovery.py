import pytest
from django.test import Client

from tests.support.dav import Dav, Multistatus, condition, ics, prop, xml
from tests.support.users import new_viewer


@pytest.mark.parametrize("path", ["/.well-known/caldav", "/.well-known/caldav/"])
def test_the_well_known_address_leads_to_the_root(table, path):
    response = Client(enforce_csrf_checks=True).generic("PROPFIND", path)

    assert (response.status_code, response["Location"]) == (301, "/dav/")


@pytest.mark.parametrize("method", ["PROPFIND", "OPTIONS"])
def test_the_bare_host_name_leads_to_the_root(table, method):
    response = Client(enforce_csrf_checks=True).generic(method, "/")

    assert (response.status_code, response["Location"]) == (307, "/dav/")


@pytest.mark.parametrize("name", ["ada", "zoë@example.org"])
def test_the_root_leads_to_the_calendars(table, name):
    dav = Dav(new_viewer(name))
    dav.make_calendar("work/")

    principal = dav.properties("/dav", "D:current-user-principal").text("*/D:href")
    home = dav.properties(principal, "C:calendar-home-set").text("*/D:href")
    listed = dav.propfind(home, "D:resourcetype", depth=1)

    assert home == dav.home
    assert listed["work"].tags("D:resourcetype/*") == {"collection", "calendar"}
    assert {"tasks", "plan"} < listed.keys()


def test_an_unknown_property_is_missing_beside_the_known_ones(dav):
    answer = dav.properties("tasks/", "D:displayname", "D:quota-used-bytes")

    assert answer.status_of("D:displayname") == 200
    assert answer.status_of("D:quota-used-bytes") == 404


def test_an_empty_propfind_gives_the_basic_properties_without_the_data(dav):
    dav.make_calendar("work/")
    dav.put("work/a.ics", ics("a"))

    member = Multistatus(dav.send("PROPFIND", "work/", Depth="1"))["a.ics"]

    stored = dav.get("work/a.ics")
    assert member.text("D:getetag") == stored["ETag"]
    assert member.text("D:getcontentlength") == str(len(stored.content))
    assert member.status_of("C:calendar-data") is None


def test_propname_gives_names_without_values(dav):
    answer = Multistatus(dav.send("PROPFIND", "tasks/", xml("D:propfind", "<D:propname/>")))

    assert answer["tasks"].text("D:sync-token") == ""


def test_the_whole_tree_is_not_listed_at_once(dav):
    response = dav.send("PROPFIND", "", xml("D:propfind", prop("D:getetag")), Depth="infinity")

    assert condition(response) == "propfind-finite-depth"


def test_a_method_that_does_not_fit_names_those_that_do(dav):
    response = dav.put("tasks/", ics("a"))

    assert response.status_code == 405
    assert "PROPFIND" in response["Allow"]
    assert "PUT" not in response["Allow"]

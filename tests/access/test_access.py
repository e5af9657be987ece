"""Every route, tried with no sign-in and with another user's ids."""

import pytest
from django.test import Client
from django.urls import get_resolver

from nexus_site.accounts import tokens, users
from nexus_site.core.actor import Role, Scope
from nexus_site.features.sharing.invitations import invite
from nexus_site.store import Query
from tests.access.owned import SECRET, fill
from tests.access.requests import answers, client_of, is_api
from tests.access.routes import (
    ADMIN,
    AMONG_USERS,
    CALDAV,
    FOR_THE_INVITED,
    MCP,
    OWN_ITEMS,
    OWN_LISTS,
    PUBLIC,
)
from tests.support.app import Api
from tests.support.sharing import shared_space
from tests.support.users import new_viewer, signed_in


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        is_include = hasattr(pattern, "url_patterns")
        yield from routes(pattern.url_patterns, route) if is_include else [route]


@pytest.fixture
def values(viewer):
    return fill(viewer)


@pytest.fixture
def stored(viewer, table):
    """A function that gives all of the owner's items."""
    return lambda: list(table.query_all(Query(viewer.partition.key)))


@pytest.fixture
def other_admin(table):
    """Being an admin gives no way into anyone's content."""
    return new_viewer("admin", is_admin=True)


def test_every_route_is_known():
    known = PUBLIC + AMONG_USERS + CALDAV + MCP + ADMIN + OWN_LISTS + OWN_ITEMS

    assert sorted(set(routes(get_resolver().url_patterns))) == sorted(known)


def test_nothing_but_the_public_routes_answers_without_a_sign_in(values, stored):
    before = stored()
    values |= {"username": "owner", "shown_type": "NOTE", "shown_id": "any", "mark": "like"}

    for route in ADMIN + AMONG_USERS + OWN_LISTS + OWN_ITEMS:
        for response in answers(Client(), route, values):
            is_sent_to_sign_in = response.get("Location", "").startswith("/login/")
            assert response.status_code == 401 or is_sent_to_sign_in, route

    assert stored() == before


def test_a_session_does_not_open_the_api_nor_a_token_the_pages(viewer):
    assert signed_in(viewer).get("/api/v1/users/me/notes").status_code == 401
    assert Api(viewer).client.get("/notes/").status_code == 302


@pytest.mark.parametrize("scope", [Scope.READ, Scope.CALDAV])
def test_a_limited_token_changes_nothing_through_any_endpoint(viewer, values, stored, scope):
    token = tokens.create(viewer.user_id, "Limited", scope=scope)
    client, before = Client(headers={"Authorization": f"Bearer {token}"}), stored()

    for route in filter(is_api, OWN_LISTS + OWN_ITEMS):
        for response in answers(client, route, values):
            is_allowed = scope is Scope.READ and response.request["REQUEST_METHOD"] == "GET"
            assert (response.status_code != 403) is is_allowed, route

    assert stored() == before


@pytest.mark.parametrize("route", OWN_ITEMS)
def test_an_item_is_found_only_by_its_owner(route, viewer, other_admin, values, stored):
    before = stored()

    for response in answers(client_of(other_admin, route), route, values):
        assert response.status_code == 404
        assert SECRET.encode() not in response.getvalue()
    assert stored() == before

    if route in FOR_THE_INVITED:
        values["space_id"] = shared_space(other_admin)
        invite(other_admin, values["space_id"], users.get(viewer.user_id).name, Role.EDITOR)
    assert answers(client_of(viewer, route), route, values)[0].status_code != 404


def test_lists_and_the_admin_page_show_nothing_of_anyone_else(other_admin, values, stored):
    before = stored()

    for route in OWN_LISTS + [route for route in ADMIN if "<" not in route]:
        for response in answers(client_of(other_admin, route), route, values):
            assert response.status_code < 500, route
            assert SECRET.encode() not in response.getvalue(), route

    assert stored() == before


def test_another_users_id_is_not_found_in_the_api(viewer, other_admin, values):
    client = Api(other_admin).client

    for route in filter(is_api, OWN_LISTS + OWN_ITEMS):
        responses = answers(client, route, values | {"userId": viewer.user_id})
        assert {response.status_code for response in responses} == {404}, route


def test_only_admins_reach_the_admin_page(stranger, values, stored):
    before, client = stored(), signed_in(stranger)

    for route in ADMIN:
        assert {r.status_code for r in answers(client, route, values)} <= {403, 404}, route

    assert stored() == before


def test_ids_in_a_body_reach_nobody_elses_items(stranger, values, stored):
    before, api = stored(), Api(stranger)
    event = {"startUtc": values["recurrence_id"], "calendarId": values["calendar_id"]}
    bulk = {"ids": [values["task_id"]], "status": "ARCHIVED"}

    assert api.send("POST", "events", event).status_code in (400, 404)
    assert api.send("PATCH", "tasks/status", bulk).status_code == 404
    assert stored() == before

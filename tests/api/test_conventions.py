"""What holds for every endpoint, tried on notes."""

from pathlib import Path

import pytest
from django.test import Client

from nexus_site.core.connection import using_table
from nexus_site.store import Unavailable
from tests.support.tables import TableWrapper


class Unreachable(TableWrapper):
    def forward(self, name, *arguments):
        raise Unavailable


def test_an_entity_comes_back_whole_with_its_etag(api):
    response = api.send("POST", "notes", {"title": "Plan", "id": "chosen", "version": 9})

    assert (response.status_code, response["ETag"]) == (201, '"1"')
    note = response.json()
    assert (note["type"], note["version"], note["isPinned"]) == ("NOTE", 1, False)
    assert note["id"] != "chosen"


def test_me_and_ones_own_id_are_the_same_and_any_other_is_not_found(api, viewer, stranger):
    assert api.client.get(f"/api/v1/users/{viewer.user_id}/notes").status_code == 200
    assert api.client.get(f"/api/v1/users/{stranger.user_id}/notes").status_code == 404


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_a_valid_token_is_required(table, headers):
    response = Client(headers=headers).get("/api/v1/users/me/notes")

    assert (response.status_code, response.json()["error"]) == (401, "UNAUTHORIZED")


@pytest.mark.parametrize(("method", "body"), [("PATCH", {"title": "Stale"}), ("DELETE", None)])
def test_if_match_is_honoured(api, method, body):
    path = f"notes/{api.ok('POST', 'notes', {})['id']}"
    api.ok("PATCH", path, {"title": "Newer"}, If_Match='"1"')

    response = api.send(method, path, body, If_Match='"1"')

    assert (response.status_code, response.json()["currentVersion"]) == (409, 2)
    assert api.ok("GET", path)["title"] == "Newer"


def test_a_repeated_idempotency_key_gives_the_first_result(api):
    first, again = (api.send("POST", "notes", {"title": "A"}, Idempotency_Key="k") for _ in "12")

    assert (again.status_code, again.json()) == (201, first.json())
    assert len(api.ok("GET", "notes")["items"]) == 1
    assert api.send("POST", "notes", {"title": "B"}, Idempotency_Key="k").status_code == 400


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "field"),
    [
        ("POST", "notes", {"color": "plaid"}, 400, "color"),
        ("POST", "notes", {"isPinned": None}, 400, "isPinned"),
        ("POST", "notes", {"title": "x" * 501}, 400, "title"),
        ("POST", "notes", {"tags": [1]}, 400, "tags"),
        ("POST", "notes", ["a list"], 400, None),
        ("POST", "notes", {"body": "x" * 300_000}, 413, "body"),
        ("POST", "notes", {"body": "x" * 5_000_000}, 413, None),
        ("GET", "notes?limit=0", None, 400, "limit"),
        ("GET", "changes?cursor=!", None, 400, "cursor"),
        ("GET", "agenda?from=soon", None, 400, "from"),
        ("GET", "agenda?from=2027-01-01&days=367", None, 400, "days"),
        ("GET", "agenda?from=2027-01-01&tz=Mars", None, 400, "tz"),
        ("GET", "notes/" + "x" * 2000, None, 404, None),
        ("GET", "no-such-path", None, 404, None),
        ("PUT", "notes", None, 405, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_refused_by_name(api, method, path, body, status, field):
    response = api.send(method, path, body)

    assert (response.status_code, response.json().get("field")) == (status, field)
    assert response.json()["message"]


@pytest.mark.parametrize("body", [b"{", b"\xff\xfe\x00", b"[" * 100_000], ids=len)
def test_a_body_that_is_not_json_is_refused(api, body):
    response = api.client.post("/api/v1/users/me/notes", body, "application/json")

    assert (response.status_code, response.json()["error"]) == (400, "INVALID_INPUT")


def test_characters_that_cannot_be_stored_are_dropped(api):
    assert api.ok("POST", "notes", {"body": "a\x00\ud800b"})["body"] == "ab"


def test_an_unreachable_table_is_a_503(api, table):
    with using_table(Unreachable(table)):
        response, health = api.send("GET", "notes"), api.client.get("/healthz")

    assert (response.status_code, response.json()["error"]) == (503, "UNAVAILABLE")
    assert health.status_code == 503


def test_the_change_log_is_read_from_a_revision_in_pages(api):
    for _ in range(4):
        api.ok("POST", "notes", {})

    first = api.ok("GET", "changes?since=1&limit=2")
    rest = api.ok("GET", f"changes?since=1&limit=2&cursor={first['next']}")

    assert [change["revision"] for change in first["items"] + rest["items"]] == [2, 3, 4]
    assert rest["next"] is None


def test_the_schema_declares_the_user_id_and_uses_camel_case(table):
    schema = Client().get("/api/v1/openapi.json").json()

    listing = schema["paths"]["/api/v1/users/{userId}/notes"]["get"]
    assert {"userId", "includeArchived"} <= {p["name"] for p in listing["parameters"]}
    models = schema["components"]["schemas"].values()
    assert [name for model in models for name in model.get("properties", ()) if "_" in name] == []


def test_the_names_in_generated_clients_stay_as_they_were_published(table):
    """An endpoint that moves to another module keeps its name with `operation_id`."""
    schema = Client().get("/api/v1/openapi.json").json()
    names = {each["operationId"] for path in schema["paths"].values() for each in path.values()}

    published = Path(__file__).with_name("published_names.txt").read_text().split()
    assert set(published) - names - schema["components"]["schemas"].keys() == set()

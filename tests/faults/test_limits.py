"""Input far past a limit of size or nesting gets a refusal, and no crash."""

import re

import pytest

from tests.notes_app.importing import send
from tests.support.dav import xml

DEEP = 20_000
WHEN = {"startUtc": "2027-03-22T09:00:00Z"}
BODIES = {
    "request": ("notes", {"body": "x" * 5 * 2**20}, "4 MB"),
    "title": ("notes", {"title": "x" * 10**6}, "500"),
    "markdown": ("notes", {"body": "[" * 10**6}, "200 KB"),
    "tags": ("notes", {"tags": [str(n) for n in range(DEEP)]}, "50"),
    "links": (
        "notes",
        {"links": [{"type": "NOTE", "id": str(n)} for n in range(DEEP)]},
        "1,?000",
    ),
    "rule": ("events", WHEN | {"rrule": "FREQ=DAILY;BYHOUR=" + "1," * DEEP}, "2,?000"),
    "zone": ("events", WHEN | {"startTzid": "a/" * DEEP}, "500"),
    "dependencies": ("tasks", {"dependsOn": [str(n) for n in range(DEEP)]}, "50"),
    "sections": ("projects", {"sections": [str(n) for n in range(DEEP)]}, "200"),
    "facts": ("spaces", {"facts": [{"label": str(n)} for n in range(DEEP)]}, "200"),
}
FILES = {
    "a.json": b'{"cards": [], "lists": [], "name": "A", "id": "a", "x": ' + b"[" * DEEP,
    "a.csv": b"Subject,Start Date\n" + b"a,1\n" * 100_001,
    "a.md": b"x" * 6 * 2**20,
}


@pytest.mark.parametrize("name", BODIES)
def test_a_refusal_names_the_limit_and_does_not_repeat_the_input(api, name):
    path, fields, limit = BODIES[name]
    response = api.send("POST", path, {"title": "A"} | fields)

    assert response.status_code in {400, 413}
    assert re.search(limit, response.json()["message"])
    assert len(response.content) < 1000


@pytest.mark.parametrize("depth", [900, DEEP])
def test_nested_json(api, depth):
    body = '{"title": ' + "[" * depth + "]" * depth + "}"
    assert api.client.post("/api/v1/users/me/notes", body, "application/json").status_code == 400


def test_nested_xml(dav):
    body = xml("D:propfind", "<a>" * DEEP + "</a>" * DEEP)
    assert dav.send("PROPFIND", "", body, Depth="0").status_code in {400, 413}


@pytest.mark.parametrize("name", FILES)
def test_a_file_to_import(api, name):
    response = send(api, FILES[name], name)
    assert response.status_code in {400, 413}
    assert response.json()["field"] == "file"

import json
import logging
import subprocess
import sys

import pytest
from django.test import Client
from pydantic import TypeAdapter

from nexus_site.core.connection import table
from nexus_site.ops.monitoring.logs import JsonFormatter
from nexus_site.store import Unavailable
from tests.support.app import run_worker
from tests.support.server import PROJECT

PRIVATE = "hush-hush"


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "nexus_site.requests")
    usual = caplog.handler.formatter
    caplog.handler.setFormatter(JsonFormatter())

    def read():
        assert PRIVATE not in caplog.text
        return [json.loads(line) for line in caplog.text.splitlines()]

    yield read
    caplog.handler.setFormatter(usual)


def quote_content(*_):
    TypeAdapter(int).validate_python(PRIVATE)


@pytest.mark.parametrize(
    ("method", "path", "logged"),
    [
        ("GET", f"/published/{PRIVATE}.ics", "GET /published/<slug:secret>.ics"),
        ("GET", f"/setup/{PRIVATE}/", "GET /setup/<secret>/"),
        ("GET", f"/login/?next={PRIVATE}", "GET /login/"),
        ("PROPFIND", f"/dav/{PRIVATE}/", "PROPFIND /dav/<path:path>"),
        (PRIVATE, f"/{PRIVATE}/x/y", "OTHER unmatched"),
    ],
)
def test_a_request_is_logged_by_its_pattern_and_id(viewer, lines, method, path, logged):
    response = Client().generic(method, path, headers={"X-Request-ID": PRIVATE})
    [line] = lines()
    assert f"{line['method']} {line['route']}" == logged
    assert (line["request_id"], line["status"]) == (response["X-Request-ID"], response.status_code)


def test_a_signed_in_request_names_its_user_by_id(api, viewer, lines):
    api.ok("POST", "notes", {"title": PRIVATE})
    assert lines()[-1]["user_id"] == viewer.user_id


@pytest.mark.parametrize("path", [f"/healthz?{PRIVATE}", f"/api/v1/users/me/notes/{PRIVATE}"])
def test_a_bug_is_logged_with_its_stack_and_not_its_message(api, lines, monkeypatch, path):
    monkeypatch.setattr(table(), "batch_get", quote_content)
    monkeypatch.setattr(table(), "get", quote_content)
    api.client.raise_request_exception = False
    response = api.client.get(path)
    assert response.status_code == 500
    assert {line["request_id"] for line in lines()} == {response["X-Request-ID"]}
    error = next(line for line in lines() if "errors" in line)["errors"][0]
    assert error["type"].endswith("ValidationError")
    assert any(frame.endswith(" quote_content") for frame in error["stack"])


def test_the_workers_lines_have_an_id_too(api, lines, monkeypatch):
    api.ok("POST", "reminders", {"title": PRIVATE, "triggerUtc": "2020-01-01T00:00:00Z"})
    monkeypatch.setattr(
        "nexus_site.ops.worker.handling.Viewer.load", lambda *_, **__: quote_content()
    )
    run_worker()
    request, failure = lines()
    assert "will be tried again" in failure["message"]
    assert failure["request_id"] != request["request_id"]


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("pypdf", [f"Bad object {PRIVATE}"], "[withheld]"),
        ("gunicorn.error", ["Error handling %s", f"/{PRIVATE}"], "Error handling [withheld]"),
        ("gunicorn.error", [f"Invalid request: {PRIVATE}"], "Invalid request"),
        ("gunicorn.error", ["Worker %s was sent %s", 7, "SIGKILL"], "Worker 7 was sent SIGKILL"),
        ("notes_app", ["Failed: %s", KeyError(PRIVATE)], "Failed: KeyError"),
        ("nexus_site", ["Failed: %s", Unavailable("Throttled")], "Failed: Throttled"),
        ("nexus_site", ["%s", OSError(28, PRIVATE, PRIVATE)], "No space left on device"),
    ],
)
def test_only_words_that_cannot_quote_content_are_kept(lines, name, words, message):
    logging.getLogger(name).error(*words)
    assert lines()[0]["message"] == message


def test_nothing_heavy_is_imported_while_metrics_and_traces_are_off():
    script = "import sys, nexus_site.wsgi; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=PROJECT, text=True).split()
    assert "nexus_site.ops.monitoring.middleware" in loaded
    assert not {"prometheus_client", "opentelemetry"} & set(loaded)

"""Nexus in this process, on a fresh table: users, their API clients, and the worker's turn."""

import json
import re

import pytest
from django.test import Client

from nexus_site.core.connection import using_table
from nexus_site.core.entity import new_id
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.core.viewer import Viewer
from nexus_site.features.jobs.lease import Lease
from nexus_site.lib.moments import utc_now
from nexus_site.ops.worker.handling import handle, handle_together, lane_of
from tests.support.users import new_viewer, token_for

# Marks a test to run on SQLite and on DynamoDB (moto).
on_both_back_ends = pytest.mark.parametrize("table", ["sqlite", "dynamo"], indirect=True)


@pytest.fixture
def table(request):
    chosen = request.getfixturevalue(f"{getattr(request, 'param', 'sqlite')}_table")
    with using_table(chosen):
        yield chosen


@pytest.fixture
def viewer(table) -> Viewer:
    """The user "owner", in Europe/Berlin."""
    return new_viewer("owner")


@pytest.fixture
def stranger(table) -> Viewer:
    return new_viewer("stranger")


class Api:
    """Calls /api/v1/users/me/ with a token. Keyword arguments are headers: If_Match='"1"'."""

    def __init__(self, viewer):
        self.client = Client(headers={"Authorization": f"Bearer {token_for(viewer)}"})

    def send(self, method, path, data=None, **headers):
        body = json.dumps(data) if data is not None else ""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        url = f"/api/v1/users/me/{path}"
        return self.client.generic(method, url, body, "application/json", headers=headers)

    def ok(self, method, path, data=None, **headers):
        """The JSON of a call that must succeed."""
        response = self.send(method, path, data, **headers)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None


@pytest.fixture
def api(viewer):
    return Api(viewer)


def run_worker(leaving=None):
    """Handle timers as the worker would, until none is ready. Then `refresh()` any account."""
    while ready := [
        timer
        for shard in range(SHARDS)
        for timer in timers_in(shard)
        if timer.ready_at <= utc_now() and timer.subject_type != leaving
    ]:
        items = [timer for timer in ready if lane_of(timer) is None]
        for id_ in {timer.partition_id for timer in items}:
            handle_together(list(Lease.take_all([t for t in items if t.partition_id == id_])))
        for timer in filter(lane_of, ready):
            if lease := Lease.take(timer):
                handle(lease)


def key_from(client):
    """A new request key, as requests.js makes it on a page that was drawn now."""
    position = re.search(r'data-position="(.*?)"', client.get("/notes/").text)[1]
    return f"{position}.{new_id()}"

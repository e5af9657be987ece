"""On a real `serve` with one web process."""

import http.client
import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from nexus_site.web.concurrency import WAITING_FOR_CLIENTS
from tests.support.dav import basic, ics
from tests.support.server import PROJECT, Server

API = "/api/v1/users/me"
CONFIG = "--config=python:nexus_site.ops.serving.config"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("slow")) as running:
        yield running
    assert '"stack"' not in running.log.read_text()


@pytest.fixture
def begin(site):
    """Sends the start of a request, and no more."""

    def connect(text):
        client = sockets.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(60)
        client.connect(("127.0.0.1", site.port))
        client.sendall(text.encode())
        return client

    with ExitStack() as sockets:
        yield connect


def head(line, authorization, length=0):
    fields = f"Host: localhost\r\nAuthorization: {authorization}\r\nContent-Length: {length}"
    return f"{line} HTTP/1.1\r\n{fields}\r\nContent-Type: application/json\r\n\r\n"


def answer_on(client):
    response = http.client.HTTPResponse(client)
    response.begin()
    return response


def test_slow_clients_of_every_sort_hold_up_nobody_and_can_still_finish(site, begin):
    slow, other = site.add_user(), site.add_user()
    bearer, content, body = f"Bearer {slow.token}", os.urandom(12 * 2**20), '{"title": "Late"}'
    file = slow.upload("big.bin", content)
    uploads = [begin(head(f"POST {API}/notes", bearer, len(body)) + body[:5]) for _ in range(12)]
    get = head(f"GET {API}/files/{file['id']}/content", bearer)
    downloads = [answer_on(begin(get)) for _ in range(12)]
    for _ in range(12):
        begin("GET /healthz HTTP/1.1\r\nHo"), begin("")

    for user in (other, slow):
        assert user.api("POST", "notes", {"title": "At once"})["version"] == 1

    uploads[-1].sendall(body[5:].encode())
    assert answer_on(uploads[-1]).status == 201
    assert downloads[-1].read() == content


def test_more_stalled_requests_than_threads_hold_up_nobody(site, begin):
    slow, other = site.add_user(), site.add_user()
    for _ in range(5 * WAITING_FOR_CLIENTS):
        begin(head(f"POST {API}/notes", f"Bearer {slow.token}", 100))

    assert other.api("GET", "notes")["items"] == []


def test_a_body_that_stops_short_is_not_taken_for_a_whole_one(site, begin):
    user, todo = site.add_user(), ics("a", "SUMMARY:Milk", component="VTODO")
    line = f"PUT /dav/calendars/{user.name}/tasks/a.ics"
    start = head(line, basic(user.name, user.token), len(todo) + 1)
    client = begin(start.replace("application/json", "text/calendar") + todo)
    client.shutdown(socket.SHUT_WR)

    assert client.recv(100) == b""
    assert user.api("GET", "tasks")["items"] == []


def test_a_connection_serves_request_after_request_and_outlasts_a_load_balancers(site):
    with closing(http.client.HTTPConnection("127.0.0.1", site.port)) as connection:
        used = set()
        for _ in range(3):
            connection.request("GET", "/healthz", body=b"unread")
            assert connection.getresponse().read()
            used.add(connection.sock.getsockname())
    assert len(used) == 1
    command = [sys.executable, "-m", "gunicorn", "--print-config", CONFIG]
    printed = subprocess.run(command, env=site.env, cwd=PROJECT, text=True, capture_output=True)
    assert int(re.search(r"^keepalive += (\d+)", printed.stdout, re.MULTILINE)[1]) > 600

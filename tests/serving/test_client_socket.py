"""The deadlines, on a clock that moves only while the socket waits."""

import socket
from types import SimpleNamespace

import pytest

from nexus_site.ops.serving import client_socket
from nexus_site.ops.serving.client_socket import ClientGone, ClientSocket
from nexus_site.web.concurrency import ConcurrencyLimiter, LimitedRequest


@pytest.fixture
def link(monkeypatch):
    near, far = socket.socketpair()
    link = SimpleNamespace(client=ClientSocket(near), far=far, now=0, each_second=lambda: None)
    link.client.visit = LimitedRequest(ConcurrencyLimiter(), "address", link.client.hang_up)

    def poll(milliseconds):
        second, link.now = int(link.now), link.now + milliseconds / 1000
        if int(link.now) > second:
            link.each_second()

    poller = SimpleNamespace(register=lambda *_: None, poll=poll)
    waiting = SimpleNamespace(poll=lambda: poller, POLLIN=1, POLLOUT=4)
    monkeypatch.setattr(client_socket, "select", waiting)
    monkeypatch.setattr(client_socket, "time", SimpleNamespace(monotonic=lambda: link.now))
    with near, far:
        yield link


def read(link, size):
    while size > 0:
        size -= len(link.client.recv(size))


def test_headers_have_ten_seconds_however_they_drip(link):
    link.each_second = lambda: link.far.send(bytes(2000))
    link.client.expect_headers()

    with pytest.raises(ClientGone):
        read(link, 10**6)
    assert link.now == 10


@pytest.mark.parametrize("rate", [0, 1])
def test_an_upload_that_stalls_or_drips_is_ended_however_fast_it_began(link, rate):
    link.client.expect_content()
    link.far.send(bytes(100_000))
    link.each_second = lambda: link.far.send(bytes(rate))

    with pytest.raises(ClientGone):
        read(link, 10**6)
    assert round(link.now) == 30


def test_a_slow_and_steady_upload_takes_as_long_as_it_needs(link):
    link.each_second = lambda: link.far.send(bytes(2000))
    link.client.expect_content()

    read(link, 10**6)
    assert link.now == 500


def test_a_paused_download_is_ended_and_a_slow_one_is_not(link):
    link.client.expect_content()
    link.each_second = lambda: link.far.recv(50_000)
    link.client.sendall(bytes(5 * 10**6))
    assert (paused_at := link.now) > 60

    link.each_second = lambda: None
    with pytest.raises(ClientGone):
        link.client.sendall(bytes(5 * 10**6))
    assert link.now - paused_at == 30

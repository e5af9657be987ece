"""Requests to loopback servers that each test starts."""

import gzip
import ssl
import time
import traceback
from base64 import b64encode
from datetime import timedelta
from ipaddress import ip_network
from threading import Event

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from nexus_site.lib.moments import utc_now
from nexus_site.lib.outbound import AddressRefused, Client, Guard, OutboundError


def by_name(url, name="feed.test"):
    return url.replace("127.0.0.1", name)


def loopback_names():
    return Guard(resolver=lambda host: ["127.0.0.1"])


@pytest.fixture
def tls_server(start_web_server, tmp_path):
    """Its certificate is for feed.test, and is in `tmp_path / "server.pem"`."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    day = timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, utc_now() - day, utc_now() + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("feed.test")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    (tmp_path / "server.pem").write_bytes(certificate.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "server.pem")
    return start_web_server(context)


def test_a_reply_of_any_status_comes_back_decompressed(web_server):
    url = web_server.serve("/", gzip.compress(b"Gone"), 410, Content_Encoding="gzip", ETag='"1"')

    reply = Client().get(url)

    assert (reply.status, reply.body, reply.headers["etag"]) == (410, b"Gone", '"1"')


def test_a_name_is_resolved_once_and_still_sent_as_the_host(web_server):
    answers = [["127.0.0.1"]]
    client = Client(guard=Guard(resolver=lambda host: answers.pop()))

    assert client.get(by_name(web_server.serve("/", b"Here"))).body == b"Here"
    assert web_server.requests[0].headers["Host"] == f"feed.test:{web_server.server_port}"


def test_a_refused_address_gets_no_request(web_server):
    with pytest.raises(AddressRefused):
        Client(guard=Guard(allowed=[])).get(web_server.serve("/"))

    assert web_server.requests == []


def test_every_redirect_is_checked_again(web_server, start_web_server):
    other, allowed = start_web_server(), [ip_network("127.0.0.1")]
    url = web_server.serve("/", status=302, Location=other.serve("/"))
    redirect = web_server.pages["/"]
    web_server.pages["/"] = lambda handler: (allowed.clear(), redirect(handler))

    with pytest.raises(AddressRefused):
        Client(guard=Guard(allowed)).get(url)

    assert (len(web_server.requests), other.requests) == (1, [])


@pytest.mark.parametrize(
    ("location", "words"), [("/", "more than 5 times"), ("data:,a", "not a web address")]
)
def test_a_redirect_that_leads_nowhere_is_explained(web_server, location, words):
    with pytest.raises(OutboundError, match=words):
        Client().get(web_server.serve("/", status=301, Location=location))


@pytest.mark.parametrize("is_in_address", [True, False])
def test_credentials_follow_a_redirect_only_on_their_own_host(web_server, is_in_address):
    web_server.serve("/b", status=302, Location=by_name(web_server.serve("/c")))
    url = web_server.serve("/a", status=302, Location="b")
    basic = "Basic " + b64encode(b"owner:p@ss").decode()

    if is_in_address:
        Client(guard=loopback_names()).get(url.replace("//", "//owner:p%40ss@"))
    else:
        Client(guard=loopback_names()).get(url, {"authorization": basic})

    assert [each.headers["Authorization"] for each in web_server.requests] == [basic, basic, None]


def test_a_post_keeps_its_body_and_is_never_turned_into_a_get(web_server):
    web_server.serve("/b", status=302, Location="/c")

    reply = Client().post(web_server.serve("/a", status=307, Location="/b"), b"Ping")

    assert reply.status == 302
    assert [(each.method, each.body) for each in web_server.requests] == [("POST", b"Ping")] * 2


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_dripping_server_cannot_outlast_the_limit(web_server, opening):
    finished = Event()

    def drip(handler):
        handler.wfile.write(opening)
        for _ in range(1000):
            handler.wfile.write(b"a")
            time.sleep(0.01)
        finished.set()

    web_server.pages["/"] = drip

    with pytest.raises(OutboundError, match=r"took over 0\.2 seconds"):
        Client(seconds=0.2).get(web_server.url)
    assert not finished.is_set()


def test_a_hanging_resolver_cannot_outlast_the_limit():
    released = Event()

    with pytest.raises(OutboundError, match="took over"):
        Client(0.05, guard=Guard((), lambda host: released.wait() and [])).check("http://a.test")
    released.set()


def test_the_size_limit_holds_after_decompression(web_server):
    client = Client(max_bytes=2048)

    assert len(client.get(web_server.serve("/", bytes(2048))).body) == 2048
    with pytest.raises(OutboundError, match=r"limit of 2\sKB"):
        client.get(web_server.serve("/", gzip.compress(bytes(500_000)), Content_Encoding="gzip"))


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b"Not HTTP\r\n",
        b"HTTP/1.0 200 OK\r\nContent-Length: 9\r\n\r\nShort",
        b"HTTP/1.0 200 OK\r\nContent-Length: 9\r\nBad header\r\n\r\n",
        b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\nNot gzip",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nShort\r\n",
    ],
)
def test_a_broken_reply_is_an_error_that_gives_no_secret_away(web_server, caplog, raw):
    web_server.pages["/hush?key=hush"] = lambda handler: handler.wfile.write(raw)
    url = web_server.url.replace("//", "//owner:hush@") + "/hush?key=hush"

    with pytest.raises(OutboundError, match="cut off or unreadable") as raised:
        Client().get(url)

    assert "hush" not in "".join(traceback.format_exception(raised.value)) + caplog.text


def test_a_certificate_must_be_trusted_and_match_the_name(tls_server, tmp_path, monkeypatch):
    client, url = Client(guard=loopback_names()), tls_server.serve("/", b"Safe")

    with pytest.raises(OutboundError, match="not trusted: self"):
        client.get(by_name(url))
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "server.pem"))
    with pytest.raises(OutboundError, match="not trusted: Hostname mismatch"):
        client.get(by_name(url, "other.test"))
    assert client.get(by_name(url)).body == b"Safe"


def test_a_redirect_never_leaves_https(tls_server, web_server, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "server.pem"))
    url = tls_server.serve("/private", status=302, Location=web_server.serve("/private"))

    with pytest.raises(OutboundError, match="to plain HTTP"):
        Client(guard=loopback_names()).get(by_name(url))
    assert web_server.requests == []

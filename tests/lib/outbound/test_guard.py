"""Addresses as values. Nothing here connects, or asks a real resolver."""

import socket
from ipaddress import ip_address, ip_network

import pytest
from django.core.exceptions import ImproperlyConfigured

from nexus_site import environment
from nexus_site.lib.outbound import AddressRefused, Guard, OutboundError, OutboundUrl

NOT_PUBLIC = {
    "private": "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 fc00::1 fd00::1 fec0::1",
    "loopback": "127.0.0.1 127.255.0.1 ::1 0.0.0.0 0.1.2.3 ::",
    "link-local": "169.254.0.1 169.254.255.254 fe80::1 fe80::1%eth0",
    "multicast": "224.0.0.1 233.252.0.1 239.255.255.250 ff02::1 ff0e::1",
    "reserved": "240.0.0.1 255.255.255.255 192.0.0.192 192.0.2.1 198.18.0.1 2001:db8::1 100::1",
    "shared": "100.64.0.1 100.127.255.255",
    "IPv4 in IPv6": "::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001:0:a00:1::",
}
PUBLIC = ["93.184.216.34", "172.32.0.1", "100.128.0.1", "2606:2800:220:1::1"]


def resolving_to(*addresses, allowed=()):
    return Guard(allowed, resolver=lambda host: addresses)


@pytest.mark.parametrize("addresses", NOT_PUBLIC.values(), ids=NOT_PUBLIC)
def test_what_is_not_public_is_refused_as_written_and_behind_a_name(addresses):
    for address in addresses.split():
        for guard, host in ((resolving_to(*PUBLIC), address), (resolving_to(address), "a.test")):
            with pytest.raises(AddressRefused, match="private or reserved"):
                guard.addresses_of(host)


def test_only_the_public_addresses_of_a_name_are_used():
    assert resolving_to("10.0.0.1", *PUBLIC).addresses_of("a.test") == [*map(ip_address, PUBLIC)]


def test_a_name_that_does_not_resolve_is_named():
    def resolver(host):
        raise socket.gaierror

    with pytest.raises(OutboundError, match=r"No server named a\.test"):
        Guard((), resolver).addresses_of("a.test")


def test_an_allowed_network_opens_only_itself():
    guard = resolving_to(allowed=[ip_network("192.168.1.0/24")])

    assert guard.allows(ip_address("192.168.1.9"))
    assert not guard.allows(ip_address("192.168.2.9"))
    assert not guard.allows(ip_address("::1"))


@pytest.mark.parametrize(
    ("value", "networks"),
    [("", []), ("ALL", ["0.0.0.0/0", "::/0"]), ("10.1.2.3/8, ::1", ["10.0.0.0/8", "::1/128"])],
)
def test_the_operator_lists_networks_or_allows_all(monkeypatch, value, networks):
    monkeypatch.setenv("NETWORKS", value)

    assert environment.networks("NETWORKS") == [*map(ip_network, networks)]


def test_a_mistyped_allowance_stops_the_server(monkeypatch):
    monkeypatch.setenv("NETWORKS", "yes")

    with pytest.raises(ImproperlyConfigured, match="must be all, or networks"):
        environment.networks("NETWORKS")


@pytest.mark.parametrize(
    "url",
    [
        "",
        "file:///a.ics",
        "ftp://a.test/",
        "a.test/a.ics",
        "http://",
        "http://[::1",
        "http://a b/",
        "http://a.test:99999/",
        "http://a.test:0/",
        "http://a.test/\r\nHost: b.test",
        "http://a.test/\ud800",
        "http://a.test/" + "a" * 4000,
    ],
    ids=lambda url: ascii(url[:30]),
)
def test_only_a_well_formed_web_address_is_taken(url):
    with pytest.raises(AddressRefused):
        OutboundUrl.parse(url)


def test_an_address_is_encoded_for_the_wire():
    target = OutboundUrl.parse(" HTTPS://Bücher.test/my café.ics?a=1#top ")

    assert (target.authority, target.path) == ("xn--bcher-kva.test", "/my%20caf%C3%A9.ics?a=1")


@pytest.mark.parametrize(
    ("start", "location", "is_kept"),
    [
        ("https", "/b", True),
        ("http", "https://a.test/", True),
        ("https", "http://a.test/", False),
        ("https", "https://a.test:8443/", False),
        ("https", "//b.test/", False),
    ],
)
def test_credentials_stay_with_their_server(start, location, is_kept):
    following = OutboundUrl.parse(f"{start}://owner:secret@a.test/a").redirected_to(location)

    assert ("Authorization" in following.headers) is is_kept

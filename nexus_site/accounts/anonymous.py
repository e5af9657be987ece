"""What is known of someone before they sign in: their address, and perhaps their browser."""

from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from nexus_site.accounts.credentials import new_secret
from nexus_site.accounts.user import folded

_COOKIE = "known_browser"
_KNOWN_FOR_SECONDS = 365 * 24 * 3600


def address_of(request: HttpRequest) -> str:
    """Anyone can send X-Forwarded-For, so only the entries of declared proxies are believed."""
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    nearest_first = [request.META.get("REMOTE_ADDR", ""), *reversed(forwarded)]
    try:
        address = ip_address(nearest_first[settings.NEXUS_PROXIES].strip())
    except (IndexError, ValueError):
        return str(nearest_first[0])
    if isinstance(address, IPv6Address):
        # One connection usually has a whole /64 to itself.
        return str(address.ipv4_mapped or ip_network((int(address), 64), strict=False))
    return str(address)


def known_browser(request: HttpRequest, name: str) -> str | None:
    """The browser's id, if it last signed in under this name."""
    return request.get_signed_cookie(_COOKIE, None, _salt(name), _KNOWN_FOR_SECONDS)


def remember_browser(response: HttpResponse, name: str) -> None:
    response.set_signed_cookie(
        _COOKIE,
        new_secret(),
        salt=_salt(name),
        max_age=_KNOWN_FOR_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _salt(name: str) -> str:
    return ascii(folded(name))

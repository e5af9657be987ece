"""Basic sign-in, with a user name and a token. Cookies count for nothing, so there is no CSRF."""

from base64 import b64decode
from typing import NamedTuple

from django.http import HttpRequest

from nexus_site.accounts import anonymous, throttle, tokens
from nexus_site.accounts.rate_limit import allowances
from nexus_site.accounts.tokens import check_scope
from nexus_site.accounts.user import User, folded
from nexus_site.core.viewer import Viewer
from nexus_site.dav.errors import DavError

CHALLENGE = 'Basic realm="Nexus", charset="UTF-8"'


class DavUser(NamedTuple):
    user: User
    viewer: Viewer


class NotSignedIn(DavError):
    def __init__(self) -> None:
        super().__init__(401, "Sign in with your user name, and a token as the password.")


def caller_of(request: HttpRequest) -> DavUser:
    """Raises `RateLimited` after too many wrong tokens, whether this one is right or not."""
    name, token = _credentials(request)
    limits = throttle.for_token(name, anonymous.address_of(request))
    throttle.check(limits)
    holder = tokens.holder_of(token, "caldav")
    if holder is None or folded(holder.user.name) != folded(name):
        # A phone that keeps sending a revoked token is not guessing, and must not lock out the
        # other devices of its household.
        repeats = throttle.for_wrong_token(name, token)
        throttle.spend([repeats] if throttle.has_counted(repeats) else [repeats, *limits])
        raise NotSignedIn
    allowances.spend(holder.user.id)
    check_scope(holder.viewer.actor, request)
    return DavUser(holder.user, holder.viewer)


def _credentials(request: HttpRequest) -> tuple[str, str]:
    """Clients ask without any first, which is no failed try."""
    scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
    try:
        name, _, token = _as_text(b64decode(encoded)).partition(":")
    except ValueError:
        raise NotSignedIn from None
    if scheme.lower() != "basic" or not token.strip():
        raise NotSignedIn
    return name, token.strip()


def _as_text(pair: bytes) -> str:
    """The challenge asks for UTF-8, but older clients send Latin-1."""
    try:
        return pair.decode()
    except UnicodeDecodeError:
        return pair.decode("latin-1")

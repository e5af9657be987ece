"""What a token may be used for."""

from django.http import HttpRequest

from nexus_site.core.actor import Actor, Scope
from nexus_site.lib.errors import NotAllowed

_READING_METHODS = {"GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT"}


def check_scope(actor: Actor, request: HttpRequest) -> None:
    if actor.scope is Scope.CALDAV and actor.channel != "caldav":
        raise NotAllowed("This token is for CalDAV only. Make one under Settings, API tokens.")
    if actor.scope is Scope.READ and request.method not in _READING_METHODS:
        raise NotAllowed("This token can read, but not change anything.")

"""What a token may be used for."""

from enum import StrEnum

from django.http import HttpRequest

from nexus_site.core.errors import NotAllowed

_READING_METHODS = {"GET", "HEAD", "OPTIONS", "PROPFIND", "REPORT"}


class Scope(StrEnum):
    WRITE = "write"
    READ = "read"
    CALDAV = "caldav"

    @property
    def label(self) -> str:
        return {"write": "Read and change", "read": "Read only", "caldav": "CalDAV only"}[self]

    def check_api(self, request: HttpRequest) -> None:
        if self is Scope.CALDAV:
            raise NotAllowed("This token is for CalDAV only. Make one under Settings, API tokens.")
        self.check_method(request)

    def check_method(self, request: HttpRequest) -> None:
        if self is Scope.READ and request.method not in _READING_METHODS:
            raise NotAllowed("This token can read, but not change anything.")

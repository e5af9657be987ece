"""Refusals in WebDAV's terms. Those of `lib.errors` are answered properly too."""

from nexus_site.lib.errors import Refusal

# Prefixes of element names, as ElementTree spells them: f"{DAV}href".
DAV = "{DAV:}"
CALDAV = "{urn:ietf:params:xml:ns:caldav}"


class DavError(Refusal):
    """`condition` names the element of the DAV:error body, and `href` goes inside it."""

    def __init__(self, status: int, message: str, condition: str = "", href: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.condition = condition
        self.href = href


class BadRequest(DavError):
    def __init__(self, message: str) -> None:
        super().__init__(400, message)


class Forbidden(DavError):
    """A precondition of RFC 4791 or 4918 does not hold, such as f"{CALDAV}valid-filter"."""

    def __init__(self, message: str, condition: str = "", href: str = "") -> None:
        super().__init__(403, message, condition, href)


class ReadOnly(Forbidden):
    def __init__(self, message: str = "This calendar is read-only.") -> None:
        super().__init__(message, f"{DAV}need-privileges")


class InvalidData(Forbidden):
    def __init__(self, message: str) -> None:
        super().__init__(message, f"{CALDAV}valid-calendar-data")


class StaleToken(Forbidden):
    """What has changed can no longer be told, so the client must start over."""

    def __init__(self) -> None:
        super().__init__("This sync token is no longer valid.", f"{DAV}valid-sync-token")


class PreconditionFailed(DavError):
    def __init__(self, message: str = "This item has changed since it was read.") -> None:
        super().__init__(412, message)

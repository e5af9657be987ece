"""Which e-mail address stands for a user in the messages about a meeting."""

import re
from datetime import timedelta

from calendar_app.kept_lines.guests import address_of
from nexus_site.accounts.user import User
from nexus_site.core.connection import table
from nexus_site.core.viewer import Viewer
from nexus_site.lib import mail
from nexus_site.lib.content_lines.lines import Property, folded
from nexus_site.store import Key

_TYPE = "MAILED_AS_SITE"
_KEPT_FOR = timedelta(days=400)
_PERSON = re.compile(rb"^(?:ORGANIZER|ATTENDEE)[;:].*\r\n(?: .*\r\n)*", re.MULTILINE)


def organiser_email(viewer: Viewer, user: User, meeting_id: str) -> str:
    """A meeting keeps the site's address, since calendars distrust a change of ORGANIZER."""
    is_own = user.verified_email and not table().get(_key(viewer, meeting_id))
    return user.verified_email if is_own else mail.sender_address()


def keep_site_address(viewer: Viewer, meeting_id: str) -> None:
    expiry = int((viewer.now + _KEPT_FOR).timestamp())
    table().put(_key(viewer, meeting_id).attributes() | {"entityType": _TYPE, "ttl": expiry})


def _key(viewer: Viewer, meeting_id: str) -> Key:
    return viewer.personal.key(f"{_TYPE}#{meeting_id}")


def with_sender(calendar: bytes, address: str, email: str) -> bytes:
    """The file with that e-mail address wherever the calendar address is."""

    def replaced(found: re.Match[bytes]) -> bytes:
        line = Property.parse(found[0].replace(b"\r\n ", b"").decode().removesuffix("\r\n"))
        if line is None or address_of(line) != address:
            return found[0]
        return folded(str(line.without("EMAIL", "SENT-BY")._replace(value=f"mailto:{email}")))

    return _PERSON.sub(replaced, calendar)

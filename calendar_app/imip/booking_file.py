"""The calendar file for a booking's guest, which says no more than their own page does."""

import re

from calendar_app.booking.confirmations import BookingMail
from calendar_app.kept_lines.guests import address_of
from nexus_site.lib.content_lines.lines import Property, folded

_WORDS = re.compile(
    rb"^(?:SUMMARY|DESCRIPTION|LOCATION|ATTENDEE)[;:].*\r\n(?: .*\r\n)*", re.MULTILINE
)


def for_booking_guest(calendar: bytes, booking: BookingMail, email: str, host: str) -> bytes:
    """Anyone can book with a stranger's address, so nothing that the guest typed is in it."""

    def replaced(found: re.Match[bytes]) -> bytes:
        line = Property.parse(found[0].replace(b"\r\n ", b"").decode().removesuffix("\r\n"))
        if line is None or line.name == "DESCRIPTION":
            return b""
        if line.name == "SUMMARY":
            return folded(str(Property.of_text("SUMMARY", f"{booking.title} with {host}")))
        if line.name == "LOCATION":
            return found[0] if booking.shows_place else b""
        is_guest = address_of(line) == f"mailto:{email.lower()}"
        return folded(str(line.without("CN"))) if is_guest else found[0]

    return _WORDS.sub(replaced, calendar)

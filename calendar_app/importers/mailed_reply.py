"""The importer of a saved e-mail in which a guest answers an invitation."""

from email.parser import BytesHeaderParser
from email.utils import getaddresses

from calendar_app.ical.contents import Invitation, UploadContents, contents_of_file
from calendar_app.importers.ics import ICalendarImporter
from nexus_site.features.files.mail import (
    MAX_HEADER_LENGTH,
    MailAttachment,
    looks_like_mail,
    read_mail,
)
from nexus_site.features.imports.importers import Precedence, Upload
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.reading import is_icalendar
from nexus_site.lib.text_files import Decoder

# A reply is small, and this much is quickly read within a request.
_MAX_BYTES = 1024 * 1024


class MailedReplyImporter(ICalendarImporter):
    name = "icalendar-reply"
    description = "a guest's reply (.eml)"
    how_to_get = "Save the e-mail in which a guest answers your invitation."
    # The importer of .ics files would find the calendar in the e-mail, and miss its sender.
    precedence = Precedence.APP

    def recognises(self, upload: Upload) -> bool:
        return bool(_replies_in(upload))

    def contents(self, upload: Upload) -> UploadContents:
        return UploadContents(invitations=_replies_in(upload))


def _replies_in(upload: Upload) -> list[Invitation]:
    """Those of its first calendar, since the attached file repeats the inline part."""
    data = upload.rewound().original.read(_MAX_BYTES + 1)
    upload.rewound()
    if len(data) > _MAX_BYTES or not looks_like_mail(data, upload.name.lower()):
        return []
    try:
        parts = read_mail(data, Decoder()).parts
        files = (each.content for each in parts if isinstance(each, MailAttachment))
        calendar = next(filter(is_icalendar, files), None)
        found = contents_of_file(calendar, "").invitations if calendar else []
    except InvalidInput:
        return []
    sender = _sender_of(data)
    return [it._replace(sender=sender) for it in found if it.method in ("REPLY", "COUNTER")]


def _sender_of(data: bytes) -> str:
    """Read before any decoding, or a display name could pass for the address."""
    lines = BytesHeaderParser().parsebytes(data.lstrip()).get_all("From", [])
    try:
        named = getaddresses([str(each)[:MAX_HEADER_LENGTH] for each in lines[:2]])
    except RecursionError:
        return ""
    return named[0][1].lower() if len(named) == 1 else ""

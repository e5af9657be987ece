"""The properties of a VEVENT that each map to one field."""

import hashlib

from calendar_app.event import EventStatus
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.fields import MAX_TITLE_LENGTH, plain_text
from nexus_site.lib.ical.descriptions import EVENT_DESCRIPTION
from nexus_site.lib.ical.facets import (
    Facet,
    color_facet,
    keyword_facet,
    one_line_facet,
    tags_facet,
)
from nexus_site.lib.markdown.escaping import escaped

MAX_PLAIN_UID_LENGTH = 500
MAX_LOCATION_LENGTH = 2000

_STATUSES = {"TENTATIVE": EventStatus.TENTATIVE, "CANCELLED": EventStatus.CANCELLED}


def read_uid(lines: list[Property]) -> str:
    uid = plain_text(lines[0].text).strip()
    return uid if len(uid) <= MAX_PLAIN_UID_LENGTH else hashlib.sha256(uid.encode()).hexdigest()


DESCRIPTION = EVENT_DESCRIPTION
FACETS = (
    Facet("uid", "UID", read_uid, escaped),
    one_line_facet("title", "SUMMARY", MAX_TITLE_LENGTH),
    DESCRIPTION,
    one_line_facet("location", "LOCATION", MAX_LOCATION_LENGTH),
    keyword_facet("status", "STATUS", _STATUSES, EventStatus.CONFIRMED),
    keyword_facet("is_transparent", "TRANSP", {"TRANSPARENT": True}, False),
    color_facet("color"),
    tags_facet("tags"),
)

"""CLASS, which says whether an event is private. Its line stays among the kept ones as it came."""

from collections.abc import Sequence

from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.facets import Facet


def _read(lines: list[Property]) -> bool:
    # RFC 5545 3.8.1.3 has an unknown class treated as PRIVATE.
    return any(line.token not in ("", "PUBLIC") for line in lines)


PRIVACY = Facet("is_private", "CLASS", _read, lambda is_private: "PRIVATE" if is_private else "")


def says_private(ical_lines: Sequence[str]) -> bool:
    if not any(line[:5].upper() == PRIVACY.name for line in ical_lines):
        return False
    return _read(Component.parse("VEVENT", ical_lines).every(PRIVACY.name))

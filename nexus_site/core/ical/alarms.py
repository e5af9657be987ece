"""What the alarms of events and of to-dos have in common."""

from nexus_site.core.ical.components import Component


def is_snooze(alarm: Component) -> bool:
    """One that puts another alarm off, once (RFC 9074, section 7). Its drafts had no RELTYPE."""
    kinds = (line.parameter("RELTYPE").upper() for line in alarm.every("RELATED-TO"))
    return alarm.name == "VALARM" and any(kind in ("SNOOZE", "") for kind in kinds)

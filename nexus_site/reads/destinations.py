"""What a new item can be put in, such as a calendar or a project."""

from nexus_site.core.drafts import Destination
from nexus_site.core.kinds import all_kinds
from nexus_site.core.viewer import Viewer

CALENDAR_MARK = "/"


def destinations_of(viewer: Viewer, type_name: str | None = None) -> list[Destination]:
    """Those of one type of item, or of every type."""
    kinds = (kind for kind in all_kinds() if type_name in (None, kind.type))
    offers = (kind.plain_english.destinations for kind in kinds if kind.plain_english)
    return [each for offer in offers if offer for each in offer(viewer)]


def calendar_names(viewer: Viewer) -> dict[str, str]:
    """By id, the calendars that take new events."""
    return {each.id: each.name for each in destinations_of(viewer) if each.mark == CALENDAR_MARK}

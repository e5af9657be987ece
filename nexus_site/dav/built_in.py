"""What clients set on collections that have no entity to hold it, such as "tasks" and the home.

Apple's apps order and colour every collection, and keep their default alarms on the home.
"""

from nexus_site.accounts.user import User
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.collections import Collection, CollectionSource, Description
from nexus_site.store import Key, Put

HOME_ID = "home"
_TYPE = "DAV_DESCRIPTION"


class BuiltInSource(CollectionSource):
    """Its `every` gives the defaults, so that a sync reads none of this."""

    def description_of(self, viewer: Viewer, collection: Collection) -> Description:
        return _kept(viewer, collection.id, collection.description)

    def describe(self, viewer: Viewer, collection: Collection, description: Description) -> None:
        keep(viewer, collection.id, description)


def home_description(user: User, viewer: Viewer) -> Description:
    return _kept(viewer, HOME_ID, Description(user.name))


@use_case
def keep(work: Work, /, collection_id: str, description: Description) -> None:
    attributes = {
        "entityType": _TYPE,
        "displayName": description.display_name,
        "color": description.color,
        "properties": dict(description.properties),
    }
    work.write(Put(_key(work, collection_id).attributes() | attributes))


def _kept(viewer: Viewer, collection_id: str, default: Description) -> Description:
    key = _key(viewer, collection_id)
    item = viewer.fetch([key]).get(key)
    return Description(item["displayName"], item["color"], item["properties"]) if item else default


def _key(viewer: Viewer, collection_id: str) -> Key:
    return viewer.key(f"{_TYPE}#{collection_id}")

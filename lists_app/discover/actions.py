"""What readers do with a list that is not theirs."""

from lists_app.actions import add_items
from lists_app.discover.index import LIKE
from lists_app.kinds import list_kind
from lists_app.models import CuratedList
from lists_app.reading import every_item
from nexus_site.core.items import create_item
from nexus_site.core.repository import is_possible_id
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community.marks import set_mark, write_mark
from nexus_site.features.community.showing import shown, shown_many
from nexus_site.lib.errors import NotFound


def set_like(viewer: Viewer, list_id: str, *, is_on: bool) -> None:
    """It is harmless to repeat. A like can be taken back after its list has gone private."""
    # A request key would put it in the log.
    viewer.request_key = None
    if found := shown_many(viewer, CuratedList.TYPE, [list_id]).get(list_id):
        set_mark(viewer, found, LIKE, is_on)
    elif is_on or not (is_possible_id(list_id) and _take_back_like(viewer, list_id)):
        raise NotFound


@use_case
def _take_back_like(work: Work, list_id: str) -> bool:
    return write_mark(work, LIKE, CuratedList.TYPE, list_id, False)


@use_case
def copy_list(work: Work, list_id: str) -> CuratedList:
    """A private list of the user's own, with what they can see of this one."""
    found = shown(work.committed, CuratedList.TYPE, list_id)
    names = "title", "description", "tags", "is_ranked", "layout"
    copy = create_item(work, list_kind, **{name: getattr(found.item, name) for name in names})
    items = (item.as_seen(found) for item in every_item(found.there, list_id))
    add_items(work, copy.id, (it.facts | {"curator_note": it.curator_note} for it in items))
    return copy

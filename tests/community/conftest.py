import pytest

from nexus_site.core import kinds
from nexus_site.core.items import create_item, edit_item
from nexus_site.features.community.showable import showings
from nexus_site.features.community.showing import shown_many
from nexus_site.web import optional_apps, sidebar
from tests.community.kinds import SHOWINGS, playlist_kind, pledge_kind
from tests.kinds.conftest import read_routes
from tests.support.users import new_viewer


@pytest.fixture(autouse=True)
def with_showables(monkeypatch, settings):
    monkeypatch.setattr(kinds, "_by_type", dict(kinds._by_type))
    monkeypatch.setattr(kinds, "_by_stored_type", dict(kinds._by_stored_type))
    monkeypatch.setattr(optional_apps, "_apps", dict(optional_apps._apps))
    monkeypatch.setattr(sidebar, "_entries", dict(sidebar._entries))
    kinds.register(pledge_kind, playlist_kind)
    app = optional_apps.OptionalApp("pledges", "Vows", "flag", "Promises.", "pledges:list", 70)
    optional_apps.add_optional_app(app)
    for showing in SHOWINGS:
        monkeypatch.setitem(showings, showing.type, showing)
    read_routes(settings)


@pytest.fixture
def admin(table):
    return new_viewer("admin", is_admin=True)


@pytest.fixture
def pledge(viewer):
    """It is shown to the site."""
    return create_item(viewer, pledge_kind, title="Run", secret="Knee", visibility="SITE")


def changed(viewer, item, **changes):
    viewer.refresh()
    return edit_item(viewer, kinds.kind_of(item), item.id, None, **changes)


def seen(viewer, item):
    """None if they are not shown it."""
    return shown_many(viewer and viewer.refreshed(), item.TYPE, [item.id]).get(item.id)

"""What holds for every registered kind, and for a plain one, tried on the kind's example."""

from datetime import timedelta

import pytest

from calendar_app.alarms.notifications import Snooze
from calendar_app.busy.actions import share_busy_times
from nexus_site.accounts import users
from nexus_site.core.actor import Role
from nexus_site.core.items import create_item, delete_item
from nexus_site.core.kinds import all_kinds, kind_named
from nexus_site.core.linkable import Linkable
from nexus_site.core.reference import Target
from nexus_site.core.targets import reference_to
from nexus_site.core.use_case import use_case
from nexus_site.features.channels.actions import set_up
from nexus_site.features.channels.destination import Channel
from nexus_site.features.sharing.invitations import invite
from nexus_site.features.sharing.invite_links import make_link
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import Refusal
from nexus_site.lib.ical.times import moment_text
from tests.access import booking_routes
from tests.export.life import exported, likeness, save
from tests.kinds.recipes import recipe_kind
from tests.maintenance import meetings, stakes
from tests.support.app import Api, run_worker
from tests.support.ical import import_file
from tests.support.sharing import shared_space
from tests.support.users import new_viewer, signed_in

pytestmark = pytest.mark.usefixtures("with_recipes")


def snooze(viewer):
    event = example(viewer, kind_named("EVENT"))
    start, until = event.start_utc, viewer.now + timedelta(days=1)
    id_ = f"{event.id}_{moment_text(start)}"
    save(viewer, Snooze(id=id_, event_id=event.id, starts_at=start, until=until))


def trash_entry(viewer):
    delete_item(viewer, kind_named("NOTE"), example(viewer, kind_named("NOTE")).id)


def notification(viewer):
    example(viewer, kind_named("REMINDER"))
    run_worker()


def personal_values(viewer):
    create_item(viewer, kind_named("NOTE"), is_pinned=True, space_id=shared_space(viewer))


def invitation(viewer):
    sender = new_viewer("sender")
    invite(sender, shared_space(sender), users.get(viewer.user_id).name, Role.EDITOR)


def invite_link(viewer):
    make_link(viewer, shared_space(viewer), Role.EDITOR, timedelta(days=1))


# The user makes none of these directly, so each comes of another action.
BY_PRODUCTS = {
    **booking_routes.BY_PRODUCTS,
    **stakes.BY_PRODUCTS,
    "INBOX": meetings.get_a_message,
    "SNOOZE": snooze,
    "TRASH": trash_entry,
    "SPACE_INVITATION": invitation,
    "INVITE_LINK": invite_link,
    "MEMBER": shared_space,
    "BUSY_CONSENT": lambda viewer: share_busy_times(viewer, [shared_space(viewer)]),
    "PERSONAL_VALUES": personal_values,
    "NOTIFICATION": notification,
    "FILE_HOLDING": lambda viewer: example(viewer, kind_named("FILE")),
    "DESTINATION": lambda viewer: set_up(viewer, Channel.EMAIL),
}


def example(viewer, kind):
    make = kind.example or BY_PRODUCTS.get(kind.type)
    make(viewer) if make else create_item(viewer, kind, title="Example")
    viewer.refresh()
    [item] = kind.repository.every(viewer)
    return item


def for_kinds(wanted=lambda kind: True):
    kinds = [kind for kind in (*all_kinds(), recipe_kind) if wanted(kind)]
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.type)


def found_by(viewer):
    return {(it["type"], it["id"]) for it in Api(viewer).ok("GET", "search?q=example")["items"]}


def content(item):
    return item.model_dump(exclude={"version", "updated_at"})


@for_kinds()
def test_only_its_owner_reaches_it(viewer, stranger, kind):
    item, api = example(viewer, kind), Api(stranger)
    target = Target(type=kind.type, id=item.id)

    assert kind.repository.find(stranger, item.id) is None
    assert reference_to(stranger, target) is None
    assert found_by(stranger) == set()
    assert api.send("GET", f"history/{kind.type}/{item.id}").status_code == 404
    # A suggestion or a booking is decided on, and has no route that edits or deletes it.
    is_decided = kind.type in ("SUGGESTION", "BOOKING")
    for method in ("GET",) if is_decided else ("GET", "PATCH", "DELETE"):
        assert api.send(method, f"{kind.slug}/{item.id}", {}).status_code == 404
    if kind.route:
        url = reference_to(viewer, target).url
        assert "Example" in signed_in(viewer).get(url).text
        assert signed_in(stranger).get(url).status_code == 404
        assert Api(viewer).ok("GET", f"{kind.slug}/{item.id}")["id"] == item.id
    viewer.refresh()
    assert kind.repository.get(viewer, item.id) == item


@for_kinds()
def test_it_comes_back_from_an_export_unless_it_says_why_not(viewer, stranger, kind):
    item = example(viewer, kind)

    import_file(stranger, exported(viewer), name="export.zip")

    if kind.not_exported:
        assert kind.repository.find(stranger, item.id) is None
    else:
        assert len(list(kind.repository.every(stranger))) == 1
    assert likeness(stranger) == likeness(viewer)


@for_kinds(lambda kind: issubclass(kind.model, Linkable) or kind.container)
def test_it_goes_to_the_trash_and_comes_back(viewer, api, kind):
    item = example(viewer, kind)
    if kind.container:
        # The last calendar cannot be deleted.
        kind.example(viewer) if kind.example else create_item(viewer, kind, title="Other")

    api.ok("DELETE", f"{kind.slug}/{item.id}")
    run_worker()

    assert api.send("GET", f"{kind.slug}/{item.id}").status_code == 404
    assert (kind.type, item.id) not in found_by(viewer)
    [entry] = api.ok("GET", "trash")["items"]
    assert (entry["itemType"], entry["title"]) == (kind.type, "Example")
    api.ok("POST", f"trash/{entry['id']}/restore")
    viewer.refresh()
    assert content(kind.repository.get(viewer, item.id)) == content(item)
    assert api.ok("GET", "trash")["items"] == []


@for_kinds()
def test_its_deletion_is_undone_if_it_keeps_history(viewer, kind):
    item = example(viewer, kind)
    use_case(lambda work: work.delete(item))(viewer)

    if kind.keeps_history:
        undo(viewer, viewer.undo_id)
        assert content(kind.repository.get(viewer, item.id)) == content(item)
    else:
        with pytest.raises(Refusal):
            undo(viewer, viewer.undo_id)


@for_kinds()
def test_search_finds_it_if_it_is_searchable(viewer, kind):
    item = example(viewer, kind)

    is_part = kind.search and kind.search.whole_type
    named = item.holders[0] if is_part else (kind.type, item.id)
    assert (named in found_by(viewer)) == bool(kind.search)

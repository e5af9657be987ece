"""Who sees a showable item, and how its id stays its own."""

import pytest

from nexus_site.accounts import blocks, users
from nexus_site.accounts.deletion import delete_user
from nexus_site.accounts.user import UserStatus
from nexus_site.core.items import create_item, delete_item
from nexus_site.core.use_case import use_case
from nexus_site.features.community import keys
from nexus_site.features.community.marks import set_mark
from nexus_site.features.community.showing import shown_by, shown_in
from nexus_site.features.community.site_rules import SiteRules, store_site_rules
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.ops.maintenance.checks.running import check_data
from tests.community.conftest import changed, seen
from tests.community.kinds import Pledge, playlist_kind, pledge_kind
from tests.support.app import on_both_back_ends, run_worker
from tests.support.sharing import give_role


def imported(viewer, like):
    """As an import makes it, with the id that its file gives."""
    copy = Pledge(id=like.id, title="Mine now", visibility="SITE", owner_id=like.owner_id)
    return use_case(lambda work: work.save(copy))(viewer)


@on_both_back_ends
def test_an_outsider_gets_the_public_copy_until_it_is_private_again(viewer, stranger, pledge):
    found = seen(stranger, pledge)

    assert (found.item.title, found.item.secret, found.is_insider) == ("Run", "", False)
    assert found.owner == (viewer.user_id, "owner")
    assert seen(viewer, pledge).item.secret == "Knee"
    assert [it.item.id for it in shown_by(stranger, viewer.user_id, "PLEDGE")] == [pledge.id]

    changed(viewer, pledge, visibility="PRIVATE")
    assert seen(stranger, pledge) is None
    assert shown_by(stranger, viewer.user_id, "PLEDGE") == []
    undo(viewer, viewer.undo_id)
    assert len(shown_by(stranger, viewer.user_id, "PLEDGE")) == 1


def test_only_what_is_public_opens_with_no_sign_in_and_only_while_the_admin_allows(viewer, pledge):
    assert seen(None, pledge) is None
    changed(viewer, pledge, visibility="PUBLIC")
    assert not seen(None, pledge).can_take_part
    store_site_rules(SiteRules(has_public_pages=False))
    assert seen(None, pledge) is None


def test_a_group_sees_an_item_while_both_people_are_in_it(home, stranger):
    pledge = create_item(home.reader, pledge_kind, title="Run", space_id=home.id)

    assert seen(home.editor, pledge).item.space_id == home.id
    assert [it.owner.username for it in shown_in(home.owner, home.id, "PLEDGE")] == ["reader"]
    assert (seen(stranger, pledge), shown_in(stranger, home.id, "PLEDGE")) == (None, [])

    give_role(home.owner, home.id, home.editor, None)
    assert seen(home.editor, pledge) is None
    give_role(home.owner, home.id, home.reader, None)
    assert (seen(home.owner, pledge), shown_in(home.owner, home.id, "PLEDGE")) == (None, [])
    assert seen(home.reader, pledge).is_insider


def test_an_item_keeps_its_address_through_a_space_and_the_trash(home, stranger):
    made = create_item(home.editor, playlist_kind, title="Songs", visibility="SITE")

    changed(home.editor, made, space_id=home.id)
    found = seen(stranger, made)
    assert (found.owner.username, found.item.space_id) == ("editor", None)
    assert len(shown_by(stranger, home.editor.user_id, "PLAYLIST")) == 1

    changed(home.owner, made, space_id=None)
    assert seen(stranger, made).owner.username == "owner"
    assert shown_by(stranger, home.editor.user_id, "PLAYLIST") == []

    delete_item(home.owner, playlist_kind, made.id, None)
    assert seen(stranger, made) is None
    undo(home.owner, home.owner.undo_id)
    assert seen(stranger, made).item.title == "Songs"
    assert list(check_data()) == []


def test_a_blocked_person_loses_sight_unless_a_group_shows_it(home, stranger, pledge):
    for other in (stranger, home.editor):
        blocks.block(home.owner, other.user_id, "name")
    changed(home.owner, pledge, space_id=home.id)

    assert seen(stranger, pledge) is None
    assert not seen(home.editor, pledge).can_take_part
    blocks.unblock(home.owner, stranger.user_id)
    assert seen(stranger, pledge).can_take_part


def test_a_disabled_user_shows_nothing(viewer, stranger, pledge):
    users.change(viewer.user_id, lambda user: user.changed(status=UserStatus.DISABLED))

    assert seen(stranger, pledge) is None


@pytest.mark.parametrize("is_deleted", [False, True])
def test_an_import_cannot_take_over_an_id(viewer, stranger, admin, pledge, is_deleted):
    if is_deleted:
        delete_item(viewer, pledge_kind, pledge.id, None)

    copy = imported(stranger, pledge)

    assert (copy.visibility, copy.owner_id) == ("PRIVATE", stranger.user_id)
    with pytest.raises(InvalidInput, match="another account"):
        changed(stranger, copy, visibility="SITE")
    with pytest.raises(InvalidInput, match="another account"):
        set_mark(stranger, seen(stranger, copy), "like", True)
    assert (seen(admin, pledge) is None) if is_deleted else seen(admin, pledge).item.title == "Run"


@pytest.mark.parametrize("is_liked", [False, True])
def test_erasing_the_owner_frees_only_an_id_with_no_marks(
    viewer, stranger, admin, pledge, is_liked, table
):
    set_mark(viewer, seen(viewer, pledge), "like", True)
    if is_liked:
        set_mark(admin, seen(admin, pledge), "like", True)

    delete_user(admin, viewer.user_id)
    run_worker()

    left = [row for row in table.scan() if pledge.id in row["PK"]]
    assert (bool(left), viewer.user_id in repr(left)) == (is_liked, False)
    assert seen(stranger, pledge) is None
    assert imported(stranger, pledge).visibility == ("PRIVATE" if is_liked else "SITE")
    assert list(check_data()) == []


def test_a_lost_place_is_found_and_mended(stranger, pledge, table):
    table.delete(keys.place_key(pledge.id))

    assert [each.topic for each in check_data()] == ["places"]
    assert seen(stranger, pledge) is None
    assert [each.is_repaired for each in check_data(repair=True)] == [True]
    assert seen(stranger, pledge).item.title == "Run"

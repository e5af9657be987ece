"""A person's page, reports and the admin's answers to them, and the switches of optional apps."""

from nexus_site.core.items import create_item
from nexus_site.features.community.site_rules import site_rules
from tests.community.conftest import changed, seen
from tests.community.kinds import pledge_kind
from tests.support.app import Api
from tests.support.comments import comment_on
from tests.support.users import signed_in

ON = {"is_on": "1"}
IN_DIALOG = {"HX-Request": "true", "HX-Target": "dialog"}


def decide(admin, subject_id, decision):
    data = {"subject": subject_id, "decision": decision}
    return signed_in(admin).post("/admin/community/decide/", data).status_code


def test_a_person_is_described_followed_and_can_block(viewer, stranger):
    own, other = signed_in(viewer), signed_in(stranger)
    own.post("/settings/description/", {"bio": "<b>Runner</b>"})
    for _ in range(2):
        other.post("/people/Owner/follow/", ON)

    page = other.get("/people/owner/").text
    assert "&lt;b&gt;Runner" in page
    assert "1 follower<" in page
    assert own.post("/people/owner/follow/", ON).status_code == 400

    own.post("/people/stranger/block/", ON)
    assert "stranger" in own.get("/settings/blocked/").text
    assert other.get("/people/owner/").status_code == other.get("/people/no/").status_code == 404
    own.post("/people/stranger/block/")
    assert other.get("/people/owner/").status_code == 200


def test_a_reported_item_is_hidden_from_all_but_its_owner_and_shown_again(
    viewer, stranger, admin, pledge
):
    for reason in ("First", "<i>Spam"):
        signed_in(stranger).post(f"/shown/PLEDGE/{pledge.id}/report/", {"reason": reason})

    page = signed_in(admin).get("/admin/community/").text
    assert ("&lt;i&gt;Spam" in page, "First" in page, "Knee" in page) == (True, False, False)
    assert decide(stranger, pledge.id, "hide") in (403, 404)

    decide(admin, pledge.id, "hide")
    for visibility in ("PRIVATE", "PUBLIC"):
        changed(viewer, pledge, visibility=visibility)
    assert (seen(stranger, pledge), seen(None, pledge)) == (None, None)
    assert seen(viewer, pledge).is_hidden
    assert decide(admin, pledge.id, "hide") == 404

    decide(admin, pledge.id, "show")
    assert seen(stranger, pledge).item.title == "Run"


def test_what_is_not_shown_cannot_be_reported(viewer, stranger, pledge):
    comment = comment_on(viewer, changed(viewer, pledge, visibility="PRIVATE"))
    client = signed_in(stranger)

    for path in (f"/shown/PLEDGE/{pledge.id}/report/", f"/comments/{comment.id}/report/"):
        assert client.get(path).status_code == client.post(path, {"reason": "x"}).status_code == 404


def test_the_admin_removes_a_comment_and_hides_a_description(viewer, stranger, admin, pledge):
    comment = comment_on(stranger, pledge, "Rude")
    Api(stranger).ok("PATCH", "preferences", {"bio": "Ruder"})
    for path in (f"/comments/{comment.id}/report/", "/people/stranger/report/"):
        signed_in(viewer).post(path, {"reason": "Not kind"})

    assert [decide(admin, id_, "hide") for id_ in (comment.id, stranger.user_id)] == [303, 303]

    assert Api(viewer).ok("GET", f"comments?aboutId={pledge.id}")["items"] == []
    assert "Ruder" not in signed_in(viewer).get("/people/stranger/").text
    assert "Nothing has been reported" in signed_in(admin).get("/admin/community/").text


def test_the_admin_sets_one_switch_at_a_time(admin):
    client = signed_in(admin)
    client.post("/admin/community/", {"rule": "is_open_to_search_engines"} | ON)
    client.post("/admin/community/", {"rule": "has_public_pages"})

    assert dict(site_rules()) == {"has_public_pages": False, "is_open_to_search_engines": True}


def test_an_app_is_switched_on_by_first_use_and_stays_off_once_switched_off(viewer):
    client = signed_in(viewer)
    assert "Vows" not in client.get("/notes/").text
    assert "Vows" in client.get("/pledges/").text
    assert "New pledge" not in client.get("/palette/?q=new", headers=IN_DIALOG).text

    create_item(viewer, pledge_kind, title="Run")
    assert "Vows" in client.get("/notes/").text

    client.post("/settings/apps/", {"app": "pledges"}, follow=True)
    create_item(viewer.refreshed(), pledge_kind, title="Swim")
    assert "Vows" not in client.get("/notes/").text
    client.post("/settings/apps/", {"app": "pledges"} | ON)
    assert "New pledge" in client.get("/palette/?q=new", headers=IN_DIALOG).text
    assert client.post("/settings/apps/", {"app": "none"} | ON).status_code == 400

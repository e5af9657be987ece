"""Comments on what is shown: who reads which, their pictures, and their parts."""

import re

from nexus_site.accounts import blocks
from nexus_site.core.items import create_item
from nexus_site.features.comments.views import page_section
from nexus_site.features.files.actions import add_file, delete_file
from nexus_site.ops.maintenance.checks.running import check_data
from notes_app.actions import create_note
from tests.community.conftest import changed, seen
from tests.community.kinds import playlist_kind, pledge_kind
from tests.support.app import Api, on_both_back_ends
from tests.support.comments import comment_on
from tests.support.files import picture
from tests.support.users import signed_in


def post(viewer, item, body, **more):
    about = {"type": item.TYPE, "id": item.id}
    return Api(viewer).send("POST", "comments", {"about": about, "body": body, **more})


def bodies(viewer, item, query=""):
    listed = Api(viewer).ok("GET", f"comments?aboutId={item.id}{query}")
    return [each["body"] for each in listed["items"]]


def section(viewer, item, part=""):
    return page_section(viewer.refreshed(), seen(viewer, item), part)


@on_both_back_ends
def test_an_outsider_comments_and_the_owner_is_told_and_can_remove_it(viewer, stranger, pledge):
    comment = post(stranger, pledge, "Well done").json()
    path, own = f"comments/{comment['id']}", Api(viewer)

    assert bodies(viewer, pledge) == ["Well done"]
    assert own.ok("PUT", f"{path}/reactions/%F0%9F%91%8D")["reactions"] == {"👍": 1}
    assert [it["title"] for it in own.ok("GET", "notifications")["items"]] == [
        "stranger commented on “Run”"
    ]
    assert (
        Api(stranger).send("DELETE", f"comments/{comment_on(viewer, pledge).id}").status_code == 403
    )

    own.ok("DELETE", path)
    assert bodies(stranger, pledge) == ["Hello"]
    assert own.ok("GET", "notifications")["items"] == []
    assert list(check_data()) == []


def test_showing_an_item_never_shows_what_was_written_before(home, stranger):
    pledge = create_item(home.owner, pledge_kind, title="Run")
    private = comment_on(home.owner, pledge, "To myself")
    changed(home.owner, pledge, space_id=home.id)
    comment_on(home.reader, pledge, "To the group")
    changed(home.owner, pledge, visibility="SITE")
    comment_on(home.owner, pledge, "To all")

    assert bodies(stranger, pledge) == ["To all"]
    assert bodies(home.editor, pledge) == ["To all", "To the group"]
    assert len(bodies(home.owner, pledge)) == 3
    assert Api(stranger).send("GET", f"comments/{private.id}").status_code == 404
    assert 'data-count="1"' in section(stranger, pledge)
    assert section(home.owner, pledge).count("not shown to") == 2


def test_a_spaces_own_talk_stays_in_it_when_its_item_is_published(home, stranger):
    playlist = create_item(home.owner, playlist_kind, title="Songs", space_id=home.id)
    comment_on(home.reader, playlist, "Between us")
    changed(home.editor, playlist, visibility="SITE")
    comment_on(stranger, playlist, "From outside")

    assert bodies(stranger, playlist) == ["From outside"]
    assert bodies(home.reader, playlist) == ["From outside", "Between us"]
    assert "Home" not in section(stranger, playlist)


def test_going_private_or_blocking_closes_the_thread(viewer, stranger, admin, pledge):
    comment = comment_on(stranger, pledge)
    blocks.block(viewer, stranger.user_id, "stranger")

    assert post(stranger, pledge, "Again").status_code == 404
    assert bodies(admin, pledge) == ["Hello"]
    changed(viewer, pledge, visibility="PRIVATE")
    assert Api(admin).send("GET", f"comments/{comment.id}").status_code == 404


def test_a_link_is_only_its_words_and_finds_nothing_of_the_owners(viewer, stranger, pledge):
    note = create_note(viewer, title="Diary", body="Private words")

    comment_on(stranger, pledge, f"[[Diary]] [[[[Diary]]]] [[x^note:{note.id}]]")
    comment_on(viewer, pledge, "See [[Diary]]")

    assert bodies(stranger, pledge)[0] == "See Diary"
    assert "Private words" not in (html := section(stranger, pledge))
    assert note.id not in html


def test_a_picture_is_shown_through_its_comment_and_no_other_file_is(viewer, stranger, pledge):
    own, quoted = (add_file(stranger, picture(), name) for name in ("a.png", "b.png"))
    theirs = add_file(viewer, picture(), "c.png")
    comment = comment_on(stranger, pledge, f"{own.markdown} `{quoted.markdown}` {theirs.markdown}")
    client, path = signed_in(viewer), f"/comments/{comment.id}/pictures/"

    assert re.findall(rf'src="{path}(\w+)/"', section(viewer, pledge)) == [own.id]
    assert client.get(f"{path}{own.id}/")["Content-Type"] == "image/webp"
    assert client.get(f"{path}{quoted.id}/").status_code == 404
    assert signed_in(stranger).get(f"{path}{theirs.id}/").status_code == 404
    delete_file(stranger, own.id)
    assert client.get(f"{path}{own.id}/").status_code == 404


def test_a_part_has_its_own_comments_and_the_whole_has_all(viewer, stranger, pledge):
    made = [post(stranger, pledge, f"On {part}", part=part).json() for part in ("1", "12", "1")]
    Api(stranger).ok("DELETE", f"comments/{made[2]['id']}")

    assert bodies(viewer, pledge, "&part=1") == ["On 1"]
    assert bodies(stranger, pledge) == ["On 12", "On 1"]
    assert "Round 12" in section(viewer, pledge)
    assert "On 12" not in section(stranger, pledge, "1")
    assert post(stranger, pledge, "Nowhere", part="x").status_code == 400
    assert post(viewer, create_note(viewer, title="Note"), "No", part="1").status_code == 400

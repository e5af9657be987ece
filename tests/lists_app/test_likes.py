import csv

from tests.export.life import exported, members
from tests.lists_app.helpers import OneList
from tests.support.sharing import shared_space
from tests.support.users import signed_in

TABLE = "tables/likes-and-follows.csv"


def test_the_export_has_my_likes_and_follows_and_names_only_what_i_still_see(viewer, stranger):
    kept, closed = (OneList(viewer, title=it, visibility="SITE") for it in ("Rain", "Snow"))
    space_id = shared_space(stranger)
    for each in (kept, closed):
        each.seen_by(stranger).api.ok("PUT", f"{each.path}/like")
    signed_in(stranger).post("/people/owner/follow/", {"is_on": 1})
    closed.api.ok("PATCH", closed.path, {"visibility": "PRIVATE"})

    lines = members(exported(stranger))[TABLE].decode().splitlines()

    assert [row[:4] for row in csv.reader(lines[1:])] == [
        ["Follow", "Person", "owner", "/people/owner/"],
        ["Like", "List", "Rain", kept.url],
        ["Like", "List", "", ""],
    ]
    assert TABLE not in members(exported(stranger, space_id))
    assert TABLE not in members(exported(viewer))


def test_a_like_from_the_page_is_in_no_log(viewer, client):
    films = OneList(viewer, visibility="SITE")
    before = viewer.refreshed().revision

    client.post(f"{films.url}like/", {"is_on": 1, "request_key": "one"})

    assert films.api.ok("GET", films.path)["likeCount"] == 1
    assert viewer.refreshed().revision == before

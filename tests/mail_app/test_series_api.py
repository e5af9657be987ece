"""Series and MAINTAINERS files, through the real import and the API."""

import shutil

import pytest

from mail_app.store.adding import add_messages
from nexus_site.core.actor import Role
from nexus_site.features.undo.actions import undo
from tests.export.life import exported
from tests.mail_app.mail import imported, mbox, new_list, upload
from tests.mail_app.patches import DAY, MAINTAINERS, mail, patch, reply, sent
from tests.mail_app.test_git_am import Repository
from tests.support.app import Api
from tests.support.sharing import give_role, shared_space

ACKED = "Acked-by: Bob Roe <bob@example.org>"


def series_of(api, mailing_list, query=""):
    return api.ok("GET", f"series?mailingListId={mailing_list.id}{query}")["items"]


def test_an_imported_mailbox_gives_its_series(api, viewer):
    mailing_list = new_list(viewer)
    messages = [*sent("a"), reply("r", "a", "a2", body=ACKED), *sent("b", "v2", minute=DAY)[1:2]]
    imported(api, mbox(*messages), mailingListId=mailing_list.id)

    old, new = series_of(api, mailing_list)

    names = "title", "revision", "total", "hasCover", "isComplete", "previousId", "state"
    assert [old[each] for each in names] == ["Tidy up", 1, 2, True, True, None, "SUPERSEDED"]
    assert [new[each] for each in names] == ["One", 2, 2, False, False, old["id"], "NEW"]
    assert [
        (it["number"], it["subject"], it["files"], it["trailers"]) for it in old["patches"]
    ] == [
        (1, "[PATCH 1/2] One", ["src/main.c"], []),
        (
            2,
            "[PATCH 2/2] Two",
            ["src/main.c"],
            [{"name": "Acked-by", "value": "Bob Roe <bob@example.org>", "isFromReply": True}],
        ),
    ]


@pytest.mark.parametrize("order", ["oldest", "newest"])
def test_pages_of_several_lists_miss_and_repeat_nothing(api, viewer, order):
    for _ in range(2):
        new_list(viewer, *(patch(f"p{n}", f"[PATCH] Fix {n}", minute=n // 2) for n in range(5)))
    found, cursor = [], ""
    while cursor is not None:
        page = api.ok("GET", f"series?limit=3&order={order}&cursor={cursor}")
        found, cursor = found + page["items"], page["next"]

    dates = [each["date"] for each in found]
    assert len({each["id"] for each in found}) == len(found) == 10
    assert dates == sorted(dates, reverse=order == "newest")


@pytest.mark.skipif(not shutil.which("git"), reason="Needs git.")
def test_a_partial_revision_downloads_whole_and_applies(api, viewer, tmp_path):
    repository = Repository(tmp_path)
    for name in "xy":
        (tmp_path / name).write_text("first\nold\n")
    repository.git("add", ".")
    repository.git("commit", "-m", "Add files")
    mailing_list = new_list(
        viewer,
        mail("a", "[PATCH 0/2] Tidy up"),
        patch("a1", "[PATCH 1/2] One", "a", path="x"),
        patch("a2", "[PATCH 2/2] Two", "a", path="y"),
        reply("r", "a", body=ACKED),
        patch("b2", "[PATCH v2 2/2] Two", "a", "a2", path="y", added=2, minute=DAY),
    )

    response = api.send("GET", f"series/{series_of(api, mailing_list)[1]['id']}/mbox")
    repository.git("am", data=response.getvalue())

    log = repository.git("log", "-2", "--format=%s|%(trailers:key=Acked-by,separator=;)")
    assert log.decode().splitlines() == ["Two|", f"One|{ACKED}"]
    assert (tmp_path / "y").read_text() == "first\nnew 0\nnew 1\n"


def test_a_state_is_undone_and_a_revision_overrules_it_until_it_is_set_again(api, viewer):
    mailing_list = new_list(viewer, *sent("a")[2:])
    path = f"series/{series_of(api, mailing_list)[0]['id']}"

    def state():
        return api.ok("GET", path)["state"]

    api.ok("PATCH", path, {"state": "CHANGES_ASKED"})
    api.ok("PATCH", path, {"state": "ACCEPTED"})
    undo(viewer.refreshed(), viewer.refreshed().revision.number)
    add_messages(viewer, mailing_list, sent("a"))
    assert state() == "CHANGES_ASKED"
    add_messages(viewer, mailing_list, sent("b", "v2", minute=DAY))
    assert state() == "SUPERSEDED"
    assert api.ok("PATCH", path, {"state": "ACCEPTED"})["state"] == state() == "ACCEPTED"


def test_a_team_shares_a_state_which_only_editors_set(api, viewer, stranger):
    space_id = shared_space(viewer)
    mailing_list = new_list(viewer, *sent("a"), space_id=space_id)
    path, other = f"series/{series_of(api, mailing_list)[0]['id']}", Api(stranger)
    assert {other.send("GET", each).status_code for each in (path, f"{path}/mbox")} == {404}

    give_role(viewer, space_id, stranger, Role.VIEWER)
    api.ok("PATCH", path, {"state": "ACCEPTED"})

    assert other.send("PATCH", path, {"state": "NEW"}).status_code == 403
    assert other.ok("GET", path)["state"] == "ACCEPTED"


def test_maintainers_file_the_mail_that_came_before_and_after(api, viewer):
    mailing_list = new_list(viewer, patch("a", "[PATCH] A", path="net/core.c"))
    list_id = mailing_list.id

    report = imported(api, MAINTAINERS, "MAINTAINERS", mailingListId=list_id)
    add_messages(viewer, mailing_list, [patch("b", "[PATCH] B", path="net/wifi/a.c", minute=1)])

    assert (report["status"], report["created"]) == ("DONE", 3)
    assert [each["subsystems"] for each in series_of(api, mailing_list)] == [["NETWORK"], ["WI-FI"]]
    assert [each["title"] for each in series_of(api, mailing_list, "&subsystem=wi-fi")] == ["B"]
    assert len(api.ok("GET", f"subsystems?mailingListId={list_id}")["items"]) == 3

    imported(api, MAINTAINERS.replace(b"WI-FI", b"RADIO"), "people.txt", mailingListId=list_id)

    assert series_of(api, mailing_list, "&subsystem=WI-FI") == []
    found = api.ok("GET", f"discussions?mailingListId={list_id}&subsystem=RADIO")["items"]
    assert [each["subsystems"] for each in found] == [["RADIO"]]


def test_a_file_of_the_kernel_s_size_files_more_series_than_one_batch(api, viewer):
    sections = (
        f"PART {n}\nM:\tP{n} <p{n}@example.org>\nS:\tMaintained\nF:\td/{n}/\nF:\ti/{n}*.h\n"
        + f"W:\thttps://example.org/{n}/{'x' * 190}\n"
        + f"N:\t[^a-z]chip{n}x\n" * (n % 20 == 0)
        for n in range(3000)
    )
    patches = (patch(f"p{n}", f"[PATCH] {n}", path=f"d/{n}/chip20x.c") for n in range(110))
    mailing_list = new_list(viewer, *patches)

    imported(api, "\n".join(sections).encode(), "MAINTAINERS", mailingListId=mailing_list.id)

    found = series_of(api, mailing_list, "&subsystem=PART 20&limit=200")
    assert len(found) == 110
    assert all(set(it["subsystems"]) == {"PART 20", f"PART {it['title']}"} for it in found)


def test_an_export_brings_back_the_subsystems_and_the_state(api, viewer, stranger):
    mailing_list = new_list(viewer, *sent("a", path="net/a.c")[2:])
    add_messages(viewer, mailing_list, sent("a", path="net/a.c"))
    imported(api, MAINTAINERS, "MAINTAINERS", mailingListId=mailing_list.id)
    api.ok("PATCH", f"series/{series_of(api, mailing_list)[0]['id']}", {"state": "ACCEPTED"})

    imported(Api(stranger), exported(viewer), "export.zip")

    [series] = Api(stranger).ok("GET", "series")["items"]
    assert (series["subsystems"], series["state"]) == (["NETWORK"], "ACCEPTED")


def test_a_maintainers_file_needs_sections_and_a_list_that_is_the_user_s(api, viewer, stranger):
    theirs = new_list(stranger)
    assert upload(api, MAINTAINERS, "MAINTAINERS").status_code == 400
    own = new_list(viewer)
    assert upload(api, MAINTAINERS, "MAINTAINERS", mailingListId=theirs.id).status_code == 404
    assert upload(api, b"Ann\nBob\n", "MAINTAINERS", mailingListId=own.id).status_code == 400

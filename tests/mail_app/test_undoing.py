"""An import into a list that had mail already is undone."""

import random

import pytest

from mail_app.store import adding
from mail_app.store.adding import add_messages
from nexus_site.ops.maintenance.checks.running import check_data
from tests.mail_app.mail import imported, mbox, message, new_list
from tests.mail_app.patches import DAY, MAINTAINERS, reply, sent
from tests.mail_app.test_series_grouping import described, untidy_mail
from tests.mail_app.test_store import threads
from tests.support.app import run_worker
from tests.support.users import signed_in


def undone(api, report):
    api.ok("POST", f"imports/{report['id']}/undo")
    run_worker()
    return api.ok("GET", f"imports/{report['id']}/undo")


def discussions(api):
    found = api.ok("GET", "discussions")["items"]
    return {each["subject"]: (each["messageCount"], each["unreadCount"]) for each in found}


@pytest.mark.parametrize("seed", range(4))
def test_the_list_is_as_if_the_import_had_never_been(viewer, api, monkeypatch, seed):
    monkeypatch.setattr(adding, "BATCH_MESSAGES", 7)
    messages = untidy_mail(random.Random(seed))
    before, during, after = messages[:12], messages[9:28], messages[28:]
    mailing_list = new_list(viewer, *before)
    report = imported(api, mbox(*during), mailingListId=mailing_list.id)
    add_messages(viewer, mailing_list, after)

    assert undone(api, report)["updated"] == 16

    expected = new_list(viewer, *before, *after)
    assert threads(mailing_list) == threads(expected)
    assert sorted(described(mailing_list)) == sorted(described(expected))
    assert list(check_data()) == []


def test_marks_states_and_trailers_are_as_they_were(viewer, api):
    mailing_list = new_list(viewer, *sent("a"))
    [discussion], [series] = (api.ok("GET", it)["items"] for it in ("discussions", "series"))
    api.ok("PATCH", f"discussions/{discussion['id']}/marks", {"isRead": True})
    more = reply("r", "a", body="Acked-by: bob@example.org"), *sent("b", "v2", minute=DAY)
    report = imported(api, mbox(*more), mailingListId=mailing_list.id)
    assert "Undo" in signed_in(viewer).get(f"/import/{report['id']}/").text
    assert api.ok("GET", "search?q=acked")["items"]

    undone(api, report)

    assert api.ok("GET", "series")["items"] == [series]
    assert api.ok("GET", f"discussions/{discussion['id']}") == discussion | {"unreadCount": 0}
    assert api.ok("GET", "search?q=acked")["items"] == []
    assert imported(api, mbox(*more), mailingListId=mailing_list.id)["created"] == 4


def test_what_is_linked_stays_and_is_named(viewer, api):
    data = mbox(message("a"), message("b", at=1))
    report = imported(api, data, mailingListId=new_list(viewer).id)
    api.ok("POST", f"discussions/{api.ok('GET', 'discussions')['items'][0]['id']}/link")

    undo = undone(api, report)

    assert (undo["updated"], undo["unchanged"], discussions(api)) == (1, 1, {"b": (1, 1)})
    assert undo["problems"] == ["The discussion “b” stays, because something links to it."]


def test_two_imports_are_undone_in_turn(api):
    first = imported(api, mbox(message("a"), message("a"), message("a")))
    second = imported(api, mbox(message("b")))
    assert api.send("POST", f"imports/{first['id']}/undo").status_code == 400

    undone(api, second)
    assert discussions(api) == {"a": (1, 1)}
    undone(api, first)
    assert api.ok("GET", "mailing-lists")["items"] == []


def test_the_latest_maintainers_file_is_undone(viewer, api):
    at = {"mailingListId": new_list(viewer, *sent("a", path="net/wifi/a.c")).id}

    def filed():
        return [api.ok("GET", it)["items"][0]["subsystems"] for it in ("series", "discussions")]

    undone(api, imported(api, MAINTAINERS, "MAINTAINERS", **at))
    assert filed() == [[], []]
    first = imported(api, MAINTAINERS, "MAINTAINERS", **at)
    shorter = imported(api, MAINTAINERS.partition(b"WI-FI")[0], "MAINTAINERS", **at)
    assert api.send("POST", f"imports/{first['id']}/undo").status_code == 400

    undone(api, shorter)

    assert filed() == [["WI-FI"], ["WI-FI"]]
    assert list(check_data()) == []

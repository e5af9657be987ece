import gzip
from collections import defaultdict
from datetime import timedelta
from ipaddress import ip_network
from urllib.parse import unquote_plus

import pytest

from mail_app.archives import fetching
from mail_app.archives.addresses import archive_address, message_address
from mail_app.archives.following import TIMER_TYPE
from mail_app.archives.state import ArchiveState
from mail_app.mailing_list import mailing_lists
from nexus_site.core.timers import SHARDS, registration_for, timers_in
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.checks.running import check_data
from tests.mail_app.mail import mbox, message
from tests.support.app import Api, run_worker
from tests.support.public_inbox import running_archive
from tests.support.sharing import shared_space
from tests.support.users import signed_in

DAY = 24


@pytest.fixture(autouse=True)
def loopback(settings):
    settings.NEXUS_ALLOW_PRIVATE_ADDRESSES = [ip_network("127.0.0.1")]


@pytest.fixture
def archive(tmp_path):
    with running_archive(tmp_path / "archive") as archive:
        yield archive


@pytest.fixture
def plain_archive(tmp_path):
    with running_archive(tmp_path / "archive", "basic") as archive:
        yield archive


def timers():
    return [
        it for shard in range(SHARDS) for it in timers_in(shard) if it.subject_type == TIMER_TYPE
    ]


class Follower:
    def __init__(self, viewer, url, **fields):
        self.viewer, self.api = viewer, Api(viewer)
        self.id = self.api.ok(
            "POST", "mailing-lists", {"title": "Pumps", "archiveUrl": url, **fields}
        )["id"]
        run_worker()

    @property
    def state(self):
        return ArchiveState.of(mailing_lists.get(self.viewer.refreshed(), self.id))

    @property
    def subjects(self):
        found = self.api.ok("GET", f"discussions?mailingListId={self.id}")["items"]
        return sorted(each["subject"] for each in found)

    def fetch_now(self):
        self.api.ok("POST", f"mailing-lists/{self.id}/archive")
        run_worker()

    def next_turn(self, later=timedelta()):
        """As the worker would act once the pause is over."""
        timer = timers()[-1].changed(due_at=self.state.next_at)
        keeper = Viewer.keeper_of(timer.partition_id)
        keeper.now += later
        registration_for(TIMER_TYPE).handler(keeper, timer)


def test_an_archive_is_followed_and_backdated_mail_is_not_missed(viewer, archive, monkeypatch):
    archive.deliver(message("old", at=-90 * DAY), *(message(f"m{n}", at=n * DAY) for n in range(7)))
    follower = Follower(viewer, archive.url, archiveSince="2025-02-01")
    assert follower.subjects == [f"m{n}" for n in range(7)]
    revision, added = viewer.refreshed().revision, []
    add = fetching.ArchiveFetch._add
    monkeypatch.setattr(
        fetching.ArchiveFetch,
        "_add",
        lambda self, raws, **how: add(self, [added.append(it) or it for it in raws], **how),
    )

    archive.deliver(message("late", at=-20 * DAY, body="From here\n>From there"))
    follower.next_turn()

    assert "late" in follower.subjects
    assert [raw.endswith(b"\n\nFrom here\n>From there\n") for raw in added] == [True]
    assert viewer.refreshed().revision == revision
    for _ in range(4):
        follower.next_turn()
    assert follower.state.next_at > utc_now() + timedelta(minutes=14)
    assert list(check_data()) == []
    assert "Last fetch" in signed_in(viewer).get(f"/mail/{follower.id}/").text


def test_a_search_narrows_it_and_changing_that_starts_again(viewer, archive):
    archive.deliver(message("valve"), message("seal"), message("rotor"), message("ack", "seal"))
    follower = Follower(viewer, archive.url + "?q=s%3Avalve+OR+s%3Aseal")
    follower.next_turn()
    found = follower.api.ok("GET", "discussions")["items"]
    assert {it["subject"]: it["messageCount"] for it in found} == {"seal": 2, "valve": 1}

    follower.api.ok("PATCH", f"mailing-lists/{follower.id}", {"archiveQuery": ""})
    run_worker()

    assert follower.subjects == ["rotor", "seal", "valve"]


def test_a_large_archive_comes_in_windows_that_survive_a_kill(viewer, archive, monkeypatch):
    monkeypatch.setattr(fetching, "MESSAGES_A_WINDOW", 8)
    names = [f"m{n:02}" for n in range(20)]
    dates = [utc_now() + timedelta(hours=5), *(n * 9 * DAY for n in range(19))]
    archive.deliver(*(message(name, at=at) for name, at in zip(names, dates, strict=True)))
    follower = Follower(viewer, archive.url, archiveSince="2025-01-01")
    assert follower.subjects == names[-8:]
    assert follower.state.next_at > utc_now()
    assert "Fetching… 8 messages so far" in signed_in(viewer).get(f"/mail/{follower.id}/").text

    with monkeypatch.context() as dying:
        dying.setattr(fetching, "add_messages", lambda *args, **how: exit())
        with pytest.raises(SystemExit):
            follower.next_turn()
    for _ in range(40):
        if follower.state.sweep_until is not None:
            follower.next_turn()

    assert follower.subjects == names
    assert not follower.state.is_busy


def test_an_archive_with_no_search_is_read_whole_only_when_it_has_changed(viewer, plain_archive):
    plain_archive.deliver(message("old", at=-90 * DAY), message("new"))
    follower = Follower(viewer, plain_archive.url, archiveSince="2025-02-01")
    assert follower.subjects == ["new"]
    scanned_at = follower.state.scanned_at

    follower.next_turn(later=timedelta(minutes=15))
    assert follower.state.scanned_at == scanned_at

    plain_archive.deliver(message("late", at=-DAY))
    follower.next_turn(later=timedelta(minutes=30))
    assert follower.subjects == ["late", "new"]

    narrowed = Follower(viewer, plain_archive.url, archiveQuery="s:new")
    assert "cannot be searched" in narrowed.state.problem


def test_a_pasted_address_fetches_its_thread(viewer, api, plain_archive):
    plain_archive.deliver(message("a/b"), message("reply", "a/b"), message("other"))
    list_id = api.ok("POST", "mailing-lists", {"title": "Pumps"})["id"]

    def fetched(name):
        url = f"{plain_archive.url}{name}@example.org/T/#u"
        job = api.ok("POST", f"mailing-lists/{list_id}/fetches", {"url": url})
        run_worker()
        return api.ok("GET", f"mail-fetches/{job['id']}")

    assert [fetched(name)["created"] for name in ("a%2Fb", "reply")] == [2, 0]
    assert fetched("absent")["problems"] == ["The archive has nothing at this address (HTTP 404)."]


def serve(web_server, body=b"", status=200, **headers):
    web_server.serve("/", body, status, **headers)
    answer = web_server.pages["/"]
    web_server.pages = defaultdict(lambda: answer)
    return f"{web_server.url}/pumps/"


def test_a_cut_answer_keeps_only_whole_messages_and_is_taken_up_again(viewer, web_server):
    long = "\n".join(str(hash((n, 1))) for n in range(20_000))
    whole = gzip.compress(mbox(message("first"), message("second", body=long)))
    follower = Follower(viewer, serve(web_server, whole[:-5000]), archiveSince="2025-03-01")
    assert follower.subjects == ["first"]
    assert "cut off" in signed_in(viewer).get(f"/mail/{follower.id}/").text

    serve(web_server, whole)
    follower.next_turn()

    assert follower.subjects == ["first", "second"]
    assert follower.state.problem == ""


def test_it_says_who_it_is_backs_off_and_waits_as_long_as_it_is_asked_to(viewer, web_server):
    follower, pauses = Follower(viewer, serve(web_server, status=500)), []
    for _ in range(3):
        pauses.append((follower.state.next_at - utc_now()).total_seconds())
        follower.next_turn()
    assert pauses == pytest.approx([15, 30, 60], abs=7)

    serve(web_server, status=429, Retry_After="7200")
    follower.fetch_now()

    assert follower.state.next_at > utc_now() + timedelta(minutes=119)
    assert follower.api.send("POST", f"mailing-lists/{follower.id}/archive").status_code == 429
    assert len(web_server.requests) == 5
    assert web_server.requests[0].headers["User-Agent"].startswith("Nexus/")
    assert unquote_plus(web_server.requests[0].path) == "/pumps/?q=rt:00000..&x=m"


def test_a_web_page_is_not_taken_for_an_empty_archive(viewer, web_server):
    follower = Follower(viewer, serve(web_server, b"<html>Are you a robot?"))

    assert "not as a public-inbox archive" in follower.state.problem


def test_following_moves_with_the_list_stops_with_it_and_comes_back(viewer, api, web_server):
    follower = Follower(viewer, serve(web_server, gzip.compress(mbox(message("first")))))
    space_id = shared_space(viewer)
    api.ok("PATCH", f"mailing-lists/{follower.id}", {"spaceId": space_id})
    run_worker()
    serve(web_server, gzip.compress(mbox(message("second"), message("first"))))
    follower.fetch_now()
    assert follower.subjects == ["first", "second"]

    api.ok("DELETE", f"mailing-lists/{follower.id}")
    handler = registration_for(TIMER_TYPE).handler
    assert {handler(Viewer.keeper_of(it.partition_id), it) for it in timers()} == {None}

    api.ok("POST", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore")
    assert any(it.partition_id == space_id and it.due_at <= utc_now() for it in timers())


@pytest.mark.parametrize("url", ["ftp://a.example/x", "https://me:secret@a.example/x", "words"])
def test_an_address_that_cannot_be_followed_is_refused(api, url):
    assert api.send("POST", "mailing-lists", {"title": "A", "archiveUrl": url}).status_code == 400


def test_a_private_address_is_refused_unless_it_is_allowed(api, web_server, settings):
    settings.NEXUS_ALLOW_PRIVATE_ADDRESSES = []
    response = api.send("POST", "mailing-lists", {"title": "A", "archiveUrl": web_server.url})

    assert response.status_code == 400
    assert web_server.requests == []


def test_addresses_are_read_as_a_browser_shows_them():
    assert archive_address(" https://a.example/git?t=2025 ") == "https://a.example/git/"
    for end in ("", "/", "/T/#u", "/raw", "/t.mbox.gz"):
        found = message_address(f"https://a.example/git/x%2F1@b.example{end}")
        assert found == ("https://a.example/git/", "x/1@b.example")
    with pytest.raises(InvalidInput):
        message_address("https://a.example/git/")

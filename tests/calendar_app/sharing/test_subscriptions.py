from datetime import timedelta
from pathlib import Path
from unittest.mock import Mock

import pytest
import time_machine

from calendar_app.actions.calendars import default_calendar
from calendar_app.event import Event
from calendar_app.subscriptions import refreshing
from calendar_app.subscriptions.actions import refresh_now, status_of, subscribe
from calendar_app.subscriptions.refreshing import mirror
from nexus_site.accounts import users
from nexus_site.accounts.user import UserStatus
from nexus_site.core.jobs import jobs
from nexus_site.features.jobs.running import run_job
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import utc_now
from tests.support.app import run_worker
from tests.support.ical import shown, vcalendar, vevent
from tests.support.users import signed_in

REPORTED = Path(__file__).parents[1] / "ical" / "reported"
SERIES = vevent("UID:series", "SUMMARY:Band", "RRULE:FREQ=WEEKLY;COUNT=3")


def override(day, title):
    start = f";TZID=Europe/Berlin:2027{day}T190000"
    return vevent("UID:series", f"SUMMARY:{title}", f"RECURRENCE-ID{start}", f"DTSTART{start}")


class Subscription:
    def __init__(self, viewer, server):
        self.viewer, self.server = viewer, server
        self.id = subscribe(viewer, server.serve("/feed.ics", vcalendar())).id

    def refreshed_with(self, body, status=200, **headers):
        self.server.serve("/feed.ics", body, status, **headers)
        refresh_now(self.viewer, self.id)
        return self.after_the_worker()

    def after_the_worker(self):
        """The titles that the calendar shows."""
        run_worker()
        self.viewer.refresh()
        return [title for title, _, _ in shown(self.viewer)]

    @property
    def status(self):
        return status_of(self.viewer, self.id)


@pytest.fixture
def feed(viewer, web_server):
    return Subscription(viewer, web_server)


@pytest.mark.parametrize("table", ["dynamo", "sqlite"], indirect=True)
def test_a_subscription_is_fetched_at_once_and_takes_its_feeds_name(api, web_server):
    url = web_server.serve("/a.ics", vcalendar("X-WR-CALNAME:Club", vevent()))

    made = api.ok("POST", "calendars", {"feedUrl": url})
    assert api.ok("GET", f"calendars/{made['id']}/refresh")["refreshingSince"]
    run_worker()

    assert (made["isReadOnly"], made["alarmsMuted"]) == (True, True)
    assert api.ok("GET", f"calendars/{made['id']}")["name"] == "Club"
    assert [each["title"] for each in api.ok("GET", "events")["items"]] == ["Choir"]
    status = api.ok("GET", f"calendars/{made['id']}/refresh")
    assert status["refreshedAt"]
    assert (status["refreshingSince"], status["error"]) == (None, "")


@pytest.mark.parametrize("start", ["webcal://", "WEBCALS://", "webcal://owner:hush@"])
def test_webcal_never_falls_back_to_plain_http(viewer, web_server, start):
    url = web_server.serve("/", vcalendar()).replace("http://", start)
    calendar = subscribe(viewer, url)
    run_worker()

    assert "No secure connection" in status_of(viewer, calendar.id).error
    assert web_server.requests == []
    assert b"hush" not in signed_in(viewer).get(f"/calendars/{calendar.id}/").content


def test_an_address_that_cannot_be_used_is_refused_beside_its_field(api, feed, settings):
    def refusal(url):
        answer = api.send("POST", "calendars", {"feedUrl": url}).json()
        assert answer["field"] == "feedUrl"
        return answer["message"]

    assert "already" in refusal(f"{feed.server.url}/feed.ics")
    assert "webcal://" in refusal("my calendar")
    settings.NEXUS_ALLOW_PRIVATE_ADDRESSES = []
    assert "private" in refusal(feed.server.url)
    feed.after_the_worker()
    assert "private" in feed.status.error
    assert feed.server.requests == []


def test_new_events_never_default_to_a_subscription(viewer, feed):
    assert default_calendar(viewer).id != feed.id


def test_the_feed_wins_whatever_its_sequence_and_the_event_keeps_its_id(api, feed):
    feed.refreshed_with(vcalendar(vevent("SEQUENCE:5"), vevent("UID:two")))
    before = {each["uid"]: each["id"] for each in api.ok("GET", "events")["items"]}

    assert feed.refreshed_with(vcalendar(vevent("SEQUENCE:1", "SUMMARY:Opera"))) == ["Opera"]
    assert [each["id"] for each in api.ok("GET", "events")["items"]] == [before["one"]]


def test_a_series_follows_its_feed_through_every_shape(viewer, feed):
    second, third = override("0329", "Gig"), override("0405", "Tour")
    for parts, titles in [
        ([SERIES, second], ["Band", "Gig", "Band"]),
        ([SERIES, override("0329", "Show"), third], ["Band", "Show", "Tour"]),
        ([SERIES, third], ["Band", "Band", "Tour"]),
        ([second, third], ["Gig", "Tour"]),
        ([third], ["Tour"]),
        ([SERIES, second], ["Band", "Gig", "Band"]),
        ([vevent("UID:series")], ["Choir"]),
        ([SERIES, third], ["Band", "Band", "Tour"]),
        ([], []),
    ]:
        assert feed.refreshed_with(vcalendar(*parts)) == titles
        assert (feed.status.error, feed.status.problems) == ("", ())
    assert viewer.revision.count(Event.TYPE) == 0


@pytest.mark.parametrize("path", sorted(REPORTED.glob("*.ics")), ids=lambda path: path.stem)
def test_a_feed_with_only_fresh_stamps_changes_nothing(viewer, feed, path):
    feed.refreshed_with(path.read_bytes())
    revision = viewer.revision

    # The blank line changes the feed's digest, so that the events themselves are compared.
    feed.refreshed_with(path.read_bytes().replace(b"DTSTAMP:20", b"DTSTAMP:21") + b"\r\n")

    assert revision.mark(Event.TYPE)
    assert (viewer.revision, feed.status.error) == (revision, "")


def test_an_unchanged_feed_without_validators_is_not_read_again(feed, monkeypatch):
    read = Mock(wraps=refreshing.whole_calendar)
    monkeypatch.setattr(refreshing, "whole_calendar", read)

    for title, day, reads in [("Choir", 1, 1), ("Choir", 2, 1), ("Opera", 2, 2), ("Choir", 1, 3)]:
        body = vcalendar(vevent(f"SUMMARY:{title}", f"DTSTAMP:2027030{day}T090000Z"))
        assert (feed.refreshed_with(body), read.call_count) == ([title], reads)


def test_a_feed_that_goes_back_after_a_failed_refresh_is_applied_again(feed, monkeypatch):
    def fail_at_the_end(*arguments):
        yield from mirror(*arguments)
        raise InvalidInput("Interrupted.")

    feed.refreshed_with(vcalendar(vevent()))
    with monkeypatch.context() as patch:
        patch.setattr(refreshing, "mirror", fail_at_the_end)
        assert feed.refreshed_with(vcalendar(vevent("SUMMARY:Opera"))) == ["Opera"]

    assert feed.refreshed_with(vcalendar(vevent())) == ["Choir"]


def test_a_refresh_is_conditional(feed):
    date = "Mon, 22 Mar 2027 09:00:00 GMT"
    feed.refreshed_with(vcalendar(vevent()), ETag='"1"', Last_Modified=date)

    assert feed.refreshed_with(b"", 304) == ["Choir"]
    sent = feed.server.requests[-1].headers
    assert (sent["If-None-Match"], sent["If-Modified-Since"]) == ('"1"', date)
    assert feed.status.error == ""


@pytest.mark.parametrize(
    ("body", "options", "words"),
    [
        (vcalendar(), {"status": 500}, "HTTP 500"),
        (b"", {"status": 304}, "HTTP 304"),
        (b"", {}, "other than a calendar"),
        (b"<pre>\n" + vcalendar(), {}, "other than a calendar"),
        (vcalendar(SERIES).removesuffix(b"END:VCALENDAR\r\n"), {}, "stops before its end"),
        (vcalendar(), {"Content_Length": 999}, "cut off"),
    ],
)
def test_a_bad_reply_keeps_the_events_and_says_why(viewer, feed, body, options, words):
    feed.refreshed_with(vcalendar(vevent()))

    assert feed.refreshed_with(body, **options) == ["Choir"]
    page = signed_in(viewer).get(f"/calendars/{feed.id}/").text
    assert words in page
    assert "Could not refresh" in page

    feed.refreshed_with(vcalendar(vevent()))
    assert feed.status.error == ""


def test_an_event_that_turns_unreadable_stays_and_is_reported(feed):
    feed.refreshed_with(vcalendar(vevent()))

    assert feed.refreshed_with(vcalendar(vevent("DTSTART:soon"))) == ["Choir"]
    assert "Choir" in feed.status.problems[0]


def test_an_interrupted_refresh_is_finished_without_doubles(viewer, feed):
    many = vcalendar(*(vevent(f"UID:{number}") for number in range(60)))
    feed.server.serve("/feed.ics", many, ETag='"1"')
    (job,) = jobs.every(viewer)

    assert not run_job(viewer, job.id, should_pause=lambda: True)

    assert 0 < viewer.revision.count(Event.TYPE) < 60
    assert len(feed.after_the_worker()) == 60
    assert "If-None-Match" not in feed.server.requests[-1].headers


def test_asking_again_during_a_refresh_starts_no_second_one(api, feed):
    for _ in range(3):
        assert api.send("POST", f"calendars/{feed.id}/refresh").status_code == 202
    run_worker()

    assert len(feed.server.requests) == 1


def test_of_two_who_ask_at_the_same_moment_one_starts_the_refresh(viewer, feed, table, monkeypatch):
    feed.after_the_worker()

    def overtaken(writes):
        monkeypatch.undo()
        refresh_now(viewer, feed.id)
        table.transact(writes)

    monkeypatch.setattr(table, "transact", overtaken)

    assert refresh_now(viewer, feed.id).refreshing_since
    assert len(list(jobs.every(viewer))) == 1


def test_the_worker_refreshes_hourly_and_once_after_a_long_stop(viewer, feed):
    start, counts = utc_now(), []
    for hours in (0, 0.9, 1.1, 2.1, 30.1, 30.2, 31.1):
        with time_machine.travel(start + timedelta(hours=hours)):
            run_worker()
            counts.append(len(feed.server.requests))

    assert counts == [1, 1, 2, 3, 4, 4, 5]
    assert len(list(jobs.every(viewer))) == 1


def test_a_disabled_users_feeds_wait_until_they_are_enabled(viewer, feed):
    users.change(viewer.user_id, lambda user: user.changed(status=UserStatus.DISABLED))
    run_worker()
    assert feed.server.requests == []

    users.change(viewer.user_id, lambda user: user.changed(status=UserStatus.ACTIVE))
    with time_machine.travel(utc_now() + timedelta(minutes=61)):
        run_worker()
    assert len(feed.server.requests) == 1


def test_unsubscribing_removes_the_events_and_an_undo_resumes(viewer, api, feed):
    feed.refreshed_with(vcalendar(vevent()))
    refresh_now(viewer, feed.id)
    undo_id = viewer.revision.number + 1

    api.ok("DELETE", f"calendars/{feed.id}")

    assert feed.after_the_worker() == []
    assert (viewer.revision.count(Event.TYPE), len(feed.server.requests)) == (0, 1)
    undo(viewer, undo_id)
    assert feed.refreshed_with(vcalendar(vevent("SUMMARY:Opera"))) == ["Opera"]


def test_the_sidebar_says_when_a_subscription_was_refreshed(viewer, feed):
    feed.after_the_worker()
    assert "<small>Refreshed " in signed_in(viewer).get("/").text


@pytest.mark.parametrize(
    ("title", "tail", "encoding", "declared"),
    [
        ("Grüße", b"X-CUT:\xc3\r\n", "utf-8", "; charset=UTF-8"),
        ("Grüße", b"", "utf-8", "; charset=ISO-8859-1"),
        ("Привет", b"", "cp866", '; charset="IBM866"'),
        ("Встреча с друзьями", b"", "cp1251", ""),
    ],
)
def test_a_feed_that_is_not_unicode_is_read_as_its_server_says(
    feed, title, tail, encoding, declared
):
    body = vcalendar("TAIL" + vevent(f"SUMMARY:{title}")).decode().encode(encoding)
    headers = {"Content-Type": f"text/calendar{declared}"}

    assert feed.refreshed_with(body.replace(b"TAIL", tail), **headers) == [title]

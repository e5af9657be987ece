"""A refresh reads only the entries that differ from last time."""

from collections import Counter
from unittest.mock import Mock

import pytest

from calendar_app.repositories import events
from calendar_app.subscriptions import refreshing
from nexus_site.core.use_case import use_case
from tests.calendar_app.sharing.test_subscriptions import SERIES, Subscription, override
from tests.support.ical import shown, vcalendar, vevent


@pytest.fixture
def feed(viewer, web_server):
    return Subscription(viewer, web_server)


@pytest.fixture
def parsed(monkeypatch):
    """Gives the UIDs that have been read since it was last called."""
    read = Mock(wraps=refreshing.read_bundle)
    monkeypatch.setattr(refreshing, "read_bundle", read)

    def uids():
        found = [call.args[0] for call in read.call_args_list]
        read.reset_mock()
        return found

    return uids


def test_only_what_has_changed_in_a_feed_is_read(feed, parsed):
    def many(stamp):
        return [vevent(f"UID:{n}", f"LAST-MODIFIED:2027010{stamp}T000000Z") for n in range(60)]

    feed.refreshed_with(vcalendar(*many(1), SERIES, override("0329", "Gig")))
    assert len(parsed()) == 61

    feed.refreshed_with(vcalendar(SERIES, override("0329", "Gig"), *reversed(many(2))))
    assert parsed() == []

    titles = feed.refreshed_with(vcalendar(*many(3)[2:], vevent("UID:1", "SUMMARY:Opera"), SERIES))
    assert parsed() == ["1", "series"]
    assert Counter(titles) == {"Choir": 58, "Opera": 1, "Band": 3}

    assert "Gig" in feed.refreshed_with(vcalendar(*many(1), SERIES, override("0329", "Gig")))
    assert parsed() == ["0", "1", "series"]


def test_a_changed_zone_moves_events_whose_own_lines_are_the_same(viewer, feed):
    def in_zone(offset):
        rule = f"DTSTART:19700101T000000\r\nTZOFFSETFROM:{offset}\r\nTZOFFSETTO:{offset}"
        zone = f"BEGIN:VTIMEZONE\r\nTZID:Club\r\nBEGIN:STANDARD\r\n{rule}\r\nEND:STANDARD"
        start = "DTSTART;TZID=Club:20270322T190000"
        feed.refreshed_with(vcalendar(zone, "END:VTIMEZONE", vevent(start)))
        return shown(viewer)[0][1]

    assert [in_zone("+0100"), in_zone("+0300")] == ["2027-03-22T18:00:00Z", "2027-03-22T16:00:00Z"]


def test_the_problems_of_unchanged_events_are_still_counted_and_shown(feed, parsed):
    odd = [vevent(f"UID:{n}", "DTEND:soon") for n in range(30)]
    feed.refreshed_with(vcalendar(*odd))
    before, _ = feed.status, parsed()

    feed.refreshed_with(vcalendar(*odd, vevent()))

    assert (feed.status.problems, feed.status.problem_count) == (before.problems, 30)
    assert len(parsed()) == len(before.problems) + 1


def test_an_event_that_has_gone_from_the_calendar_comes_back_from_the_feed(viewer, feed):
    feed.refreshed_with(vcalendar(vevent()))
    use_case(lambda work: work.delete(next(events.every(work))))(viewer)

    assert feed.refreshed_with(vcalendar(vevent(), vevent("UID:two"))) == ["Choir", "Choir"]

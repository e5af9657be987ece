"""The rarer fields of the form, and what the panel reads from an invitation."""

import re

import pytest

from calendar_app.event import Event
from calendar_app.meetings import meeting_link
from calendar_app.repositories import calendars
from nexus_site.core.use_case import use_case
from nexus_site.features.undo.actions import undo
from tests.calendar_app.pages.support import (
    PANEL,
    SECOND,
    only_event,
    opened,
    submit,
    times,
    triggered,
)
from tests.calendar_app.support import shown, weekly
from tests.support.ical import import_file, vcalendar, vevent

MEET = "https://meet.google.com/abc-defg-hij"
ZOOM = "https://us02web.zoom.us/j/123?pwd=x"
TEAMS = "https://teams.microsoft.com/l/meetup-join/19%3ameeting?context=1"


def panel_after(client, answer):
    return client.get(triggered(answer, "nexus:saved")["panel"], headers=PANEL)


def test_a_flight_with_alarms_a_status_and_a_tag(viewer, client):
    answer = submit(
        client,
        "/events/new/?start=2027-03-25T09:00Z",
        end_time="09:00",
        end_zone="America/New_York",
        reminder_minutes=["0", "120"],
        status="TENTATIVE",
        is_transparent="True",
        tags="R&D",
    )
    assert times(only_event(viewer)) == ("2027-03-25T09:00:00Z", "2027-03-25T13:00:00Z")
    text = panel_after(client, answer).text
    words = ("Ends Thu 09:00 in America/New York", "At the start", "2 h before", "Tentative")
    assert all(each in text for each in (*words, "Free", "/2027-03-25/?tag=R%26D"))


def test_an_event_floats_and_loses_its_alarms(viewer, client):
    event = weekly(viewer, rrule=None, reminder_minutes=[7])
    assert opened(client, f"/events/{event.id}/edit/")["reminder_minutes"] == ["7"]
    submit(client, f"/events/{event.id}/edit/", zone="", reminder_minutes=[])
    assert times(only_event(viewer)) == ("2027-03-22T09:00:00", "2027-03-22T10:00:00")
    assert not only_event(viewer).reminder_minutes


def test_an_all_day_alarm_is_given_by_its_clock_time(viewer, client):
    event = weekly(viewer, start_utc="2027-03-22", reminder_minutes=[900, -540])
    text = client.get(f"/events/{event.id}/", headers=PANEL).text
    assert "1 day before at 09:00" in text
    assert "On the day at 09:00" in text


def test_the_following_move_with_their_rule_and_keep_their_count(viewer, client):
    url = f"/events/{weekly(viewer, rrule='FREQ=WEEKLY;BYDAY=MO;COUNT=3').id}/edit/{SECOND}"
    editor = {"frequency": "WEEKLY", "interval": 1, "weekdays": 0, "ending": "count", "count": 2}
    editor |= {"drawn-for": "2027-03-29", "occurrence": "2027-03-29/2027-03-29/2027-03-29/2"}
    answer = submit(
        client,
        f"{url}&scope=FOLLOWING",
        start_date="2027-03-30",
        end_date="2027-03-30",
        rrule="custom",
        **{f"rrule-{name}": value for name, value in editor.items()},
    )
    viewer.refresh()
    assert shown(viewer, days=40) == ["03-22 09:00 Yoga", "03-30 09:00 Yoga", "04-06 09:00 Yoga"]
    assert "Tue 30 Mar" in panel_after(client, answer).text


@pytest.mark.parametrize(
    ("scope", "count", "dates"),
    [
        ("ALL", 3, ["Tue 30 Mar", "Tue 6 Apr"]),
        ("FOLLOWING", 3, ["Tue 30 Mar", "Tue 6 Apr", "Tue 13 Apr"]),
        ("ALL", 2, ["Tue 30 Mar"]),
        ("FOLLOWING", 2, ["Tue 30 Mar", "Tue 6 Apr"]),
    ],
)
def test_the_preview_allows_for_the_times_that_have_passed(viewer, client, scope, count, dates):
    series = weekly(viewer, rrule="FREQ=WEEKLY;BYDAY=MO;COUNT=3")
    form = client.get(f"/events/{series.id}/edit/{SECOND}&scope={scope}", headers=PANEL)
    inputs = dict(re.findall(r'name="(rrule-[\w-]+)" value="([^"]*)"', form.text))
    inputs |= {"rrule": "custom", "rrule-frequency": "WEEKLY", "rrule-weekdays": 0}
    inputs |= {"rrule-ending": "count", "rrule-count": count, "day": "2027-03-30"}
    assert re.findall(r'class="badge">([^<]+)', client.get("/repeat/", inputs).text) == dates


def test_the_rule_of_a_moved_occurrence_is_that_of_its_series(viewer, client):
    url = f"/events/{weekly(viewer).id}/edit/{SECOND}"
    submit(client, url, start_date="2027-03-31", end_date="2027-03-31")
    assert "selected>Every week on Monday<" in client.get(f"{url}&scope=ALL", headers=PANEL).text


def test_an_unknown_scope_deletes_nothing(viewer, client):
    assert client.post(f"/events/{weekly(viewer).id}/delete/{SECOND}&scope=x").status_code == 404
    assert only_event(viewer).version == 1


def test_a_duplicate_is_made_only_when_its_form_is_saved(viewer, client):
    url = f"/events/{weekly(viewer).id}/duplicate/{SECOND}"
    assert "New copy" in client.get(url, headers=PANEL).text
    assert submit(client, url, end_date="2027-03-01").context["form"].errors
    assert only_event(viewer).version == 1

    answer = submit(client, url)
    assert not panel_after(client, answer).context["event"].is_master
    viewer.refresh()
    assert shown(viewer, "2027-03-29", 7) == ["03-29 09:00 Yoga"] * 2


def test_a_copy_of_a_series_takes_its_forms_changes_in_one_undo(viewer, client):
    submit(client, f"/events/{weekly(viewer).id}/duplicate/", title="Zumba")
    viewer.refresh()
    assert shown(viewer, "2027-03-29", 7) == ["03-29 09:00 Yoga", "03-29 09:00 Zumba"]
    undo(viewer, viewer.revision.number)
    assert only_event(viewer).title == "Yoga"


@pytest.mark.parametrize(("end_time", "end"), [("00:00", "2027-03-23"), ("00:30", "2027-03-24")])
def test_all_day_takes_the_days_that_the_event_touched(viewer, client, end_time, end):
    late = {"start_utc": "2027-03-22T23:00+01:00", "end_utc": f"2027-03-23T{end_time}+01:00"}
    submit(client, f"/events/{weekly(viewer, rrule=None, **late).id}/edit/", is_all_day="on")
    assert times(only_event(viewer)) == ("2027-03-22", end)


def test_a_subscription_offers_no_way_to_write_to_it(viewer, client):
    event = weekly(viewer)
    calendar = calendars.get(viewer, event.calendar_id)
    use_case(lambda work: work.save(calendar.changed(feed_url="https://example.com/a")))(viewer)
    for path in ("", "edit/"):
        text = client.get(f"/events/{event.id}/{path}{SECOND}", headers=PANEL).text
        assert "is a subscription" in text
        assert 'hx-post="/events/' not in text
    assert calendar.id not in client.get("/events/new/", headers=PANEL).text


def test_guests_are_shown_as_text_with_their_answers(viewer, client):
    lines = (
        "ORGANIZER;CN=Owner:mailto:owner@example.com",
        'ATTENDEE;CN="<b>Stranger</b>";PARTSTAT=declined:MAILTO:stranger@example.com',
        "ATTENDEE:mailto:admin@example.com",
        *("BEGIN:VALARM", "ATTENDEE:mailto:alarm@example.com", "END:VALARM"),
    )
    import_file(viewer, vcalendar(vevent(*lines)))
    text = client.get(f"/events/{only_event(viewer).id}/", headers=PANEL).text
    words = ("owner@example.com", "&lt;b&gt;Stranger", "admin@example.com", "1 declined, 1 no")
    assert all(each in text for each in words)
    assert "alarm@example.com" not in text


@pytest.mark.parametrize(
    ("fields", "url"),
    [
        ({"ical_lines": ["CONFERENCE:tel:+1", "CONFERENCE:https://a.test/1"]}, "https://a.test/1"),
        ({"ical_lines": [f"X-GOOGLE-CONFERENCE:{MEET}"], "location": ZOOM}, MEET),
        ({"ical_lines": [f"URL:{ZOOM}"]}, ZOOM),
        ({"location": f"Room 2, or {MEET}."}, MEET),
        ({"description": f"https://teams.microsoft.com/meetingOptions/ Join<{TEAMS}>"}, TEAMS),
        ({"description": "[Call](https://meet.jit.si/Tea)"}, "https://meet.jit.si/Tea"),
        ({"location": "https://a.webex.com/a/j.php?M=1"}, "https://a.webex.com/a/j.php?M=1"),
        ({"ical_lines": ["CONFERENCE:javascript:alert(1)", "URL:https://a.test/"]}, None),
        ({"location": "https://notzoom.us/j/1 https://zoom.us.a.test/j/1"}, None),
        ({"location": "https://zoom.us@a.test/j/1 https://a.test/zoom.us/j/1"}, None),
        ({"ical_lines": ["URL:https://a.test\\.zoom.us/j/1", "CONFERENCE:http://["]}, None),
    ],
)
def test_join_leads_only_to_a_meeting(fields, url):
    event = Event.checked(calendar_id="c", start_utc="2027-03-22", end_utc="2027-03-23", **fields)
    link = meeting_link(event)
    assert (link and link.url) == url

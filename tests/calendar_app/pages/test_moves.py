import pytest

from calendar_app.actions.events import create_event, edit_event, edit_occurrence
from calendar_app.actions.scopes import EditScope
from calendar_app.repositories import calendars, events
from nexus_site.core.use_case import use_case
from nexus_site.lib.moments import format_moment
from tests.calendar_app.pages.support import triggered, with_class
from tests.calendar_app.support import entries, shown, weekly

HTMX = {"HX-Request": "true"}
TEA = {"title": "Tea", "start_utc": "2027-03-24T09:00:00Z"}
FLOATING = {"start_utc": "2027-03-24T10:00"}


def drag(client, start, end, *, week="2027-03-22", **more):
    """Post what the script would for the first entry of the week."""
    entry = with_class(client.get(f"/calendar/week/{week}/"), "entry")[0]
    values = {"start": start, "end": end, "version": entry["data-version"]} | more
    return client.post(entry["data-move-url"], values, headers=HTMX)


def stored(viewer, event):
    viewer.refresh()
    event = events.get(viewer, event.id)
    return format_moment(event.start_utc), format_moment(event.end_utc)


def test_a_move_can_be_repeated_with_the_version_that_it_answers_and_undone(viewer, client):
    event = create_event(viewer, **TEA)
    first = drag(client, "2027-03-25T09:00:00Z", "2027-03-25T10:00:00Z")
    assert triggered(first, "nexus:toast")["message"] == "Event moved"
    second = drag(
        client, "2027-03-25T09:00:00Z", "2027-03-25T11:00:00Z", **triggered(first, "nexus:moved")
    )
    assert triggered(second, "nexus:toast")["message"] == "Event resized"
    client.post(triggered(second, "nexus:toast")["undo"], headers=HTMX)
    assert stored(viewer, event) == ("2027-03-25T09:00:00Z", "2027-03-25T10:00:00Z")


def test_a_flight_keeps_both_of_its_zones(viewer, client):
    event = create_event(viewer, **TEA, start_tzid="Asia/Tokyo", end_tzid="America/Lima")
    drag(client, "2027-03-28T09:00:00Z", "2027-03-28T10:00:00Z")
    assert stored(viewer, event) == ("2027-03-28T09:00:00Z", "2027-03-28T10:00:00Z")
    moved = events.get(viewer, event.id)
    assert (moved.start_tzid, moved.end_tzid) == ("Asia/Tokyo", "America/Lima")


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("03-28T08:00", "03-28T09:30", ("03-28T10:00", "03-28T11:30")),
        # Moved across the skipped hour, and into the repeated one, it is still an hour long.
        ("03-28T00:30", "03-28T01:30", ("03-28T01:30", "03-28T02:30")),
        ("10-31T00:00", "10-31T01:00", ("10-31T02:00", "10-31T03:00")),
        ("10-31T00:45", "10-31T01:15", ("10-31T02:45", "10-31T03:15")),
    ],
)
def test_a_floating_event_goes_on_floating(viewer, client, start, end, expected):
    event = create_event(viewer, **FLOATING)
    drag(client, f"2027-{start}Z", f"2027-{end}Z")
    assert stored(viewer, event) == tuple(f"2027-{wall}:00" for wall in expected)


@pytest.mark.parametrize("fields", [TEA, FLOATING])
def test_an_event_moves_to_all_day_and_back_into_the_users_zone(viewer, client, fields):
    event = create_event(viewer, **fields)
    drag(client, "2027-03-25", "2027-03-27")
    assert stored(viewer, event) == ("2027-03-25", "2027-03-27")
    drag(client, "2027-03-26T13:00:00Z", "2027-03-26T14:00:00Z")
    assert stored(viewer, event) == ("2027-03-26T13:00:00Z", "2027-03-26T14:00:00Z")
    assert events.get(viewer, event.id).start_tzid == "Europe/Berlin"


def test_an_occurrence_is_not_moved_until_its_scope_is_chosen(viewer, client):
    weekly(viewer)
    before = shown(viewer)
    question = drag(client, "2027-03-23T09:00:00Z", "2027-03-23T10:00:00Z")
    assert question["HX-Retarget"] == "#dialog"
    assert "Tue 23 Mar, 10:00–11:00" in question.text
    offered = [button["value"] for button in with_class(question, "button") if "name" in button]
    assert offered == [EditScope.THIS.value, EditScope.FOLLOWING.value, EditScope.ALL.value]
    viewer.refresh()
    assert shown(viewer) == before


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        (EditScope.THIS, ["03-22 09:00", "03-30 10:00", "04-05 09:00"]),
        (EditScope.FOLLOWING, ["03-22 09:00", "03-30 10:00", "04-06 10:00"]),
        (EditScope.ALL, ["03-23 10:00", "03-30 10:00", "04-06 10:00"]),
    ],
)
def test_a_move_reaches_as_far_as_its_scope(viewer, client, scope, expected):
    weekly(viewer, rrule="FREQ=WEEKLY;BYDAY=MO")
    drag(client, "2027-03-30T08:00Z", "2027-03-30T09:00Z", week="2027-03-29", scope=scope.value)
    viewer.refresh()
    assert shown(viewer) == [f"{start} Yoga" for start in expected]


def test_a_changed_occurrence_is_drawn_with_the_version_of_its_series(viewer, client):
    series = weekly(viewer)
    edit_occurrence(viewer, series.id, series.start_utc, None, title="Pilates")
    drag(client, "2027-03-23T09:00Z", "2027-03-23T10:00Z", scope=EditScope.THIS.value)
    viewer.refresh()
    assert shown(viewer, days=7) == ["03-23 10:00 Pilates"]


def test_a_stale_move_is_refused(viewer, client):
    event = create_event(viewer, **TEA)
    edit_event(viewer, event.id, None, title="Coffee")
    answer = drag(client, "2027-03-25", "2027-03-26", version=event.version)
    assert answer.status_code == 409
    assert stored(viewer, event)[0] == TEA["start_utc"]


@pytest.mark.parametrize(
    ("start", "end", "more", "reason"),
    [
        ("", "2027-03-26", {}, "when the event starts"),
        ("soon", "2027-03-26", {}, "Use a date like"),
        ("9999-12-30", "9999-12-31", {}, "Use a year"),
        ("2027-03-25T09:00", "2027-03-25T10:00", {}, "offset"),
        ("2027-03-25", "2027-03-25T10:00Z", {}, "two dates or two times"),
        ("2027-03-25T10:00Z", "2027-03-25T09:00Z", {}, "before it starts"),
        ("2027-03-25", "2027-03-26", {"scope": "some"}, "valid choice"),
    ],
)
def test_unusable_times_are_refused_with_the_reason(viewer, client, start, end, more, reason):
    event = create_event(viewer, **TEA)
    assert reason in triggered(drag(client, start, end, **more), "nexus:toast")["message"]
    assert stored(viewer, event)[0] == TEA["start_utc"]


def test_an_event_of_a_read_only_calendar_cannot_be_moved(viewer, client):
    event = create_event(viewer, **TEA)
    calendar = calendars.get(viewer, event.calendar_id)
    use_case(lambda work: work.save(calendar.changed(feed_url="https://feed.example/")))(viewer)
    assert [entry.move_url for entry in entries(viewer)] == [""]
    values = {"start": "2027-03-25", "end": "2027-03-26", "version": event.version}
    answer = client.post(f"/events/{event.id}/move/", values, headers=HTMX)
    assert triggered(answer, "nexus:toast")["isError"]
    assert stored(viewer, event)[0] == TEA["start_utc"]

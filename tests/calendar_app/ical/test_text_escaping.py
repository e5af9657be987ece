import icalendar

from calendar_app.actions.events import create_event
from tests.support.ical import exported, import_file, vcalendar


def test_text_is_written_as_another_parser_reads_it(viewer):
    text = "_a_, **b**; [c] &amp; d"
    create_event(viewer, start_utc="2037-03-02", title=text, location=text, description=text)

    data = exported(viewer)

    [event] = icalendar.Calendar.from_ical(data).walk("VEVENT")
    assert [event["SUMMARY"], event["LOCATION"], event["DESCRIPTION"]] == [text] * 3
    assert rb"SUMMARY:_a_\, **b**\; [c] &amp\; d" in data


def test_a_uid_comes_back_as_it_came(viewer):
    uid = "UID:_6cp3*a===b@example.org"
    import_file(
        viewer, vcalendar(f"BEGIN:VEVENT\r\n{uid}\r\nDTSTART:20370302T090000Z\r\nEND:VEVENT")
    )

    assert uid.encode() in exported(viewer)

import pytest

from calendar_app.actions.events import create_event, edit_event
from calendar_app.ical.export import bundles_in, file_response
from calendar_app.publishing.public_copy import public_copies
from calendar_app.repositories import calendars, events
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.descriptions import MAX_TAGS, as_markdown
from nexus_site.lib.markdown import render_markdown
from nexus_site.ops.maintenance import format_2
from tests.calendar_app.dav.support import lost
from tests.support.ical import exported, import_file, vcalendar, vevent
from tests.support.users import signed_in

HTML = (
    '<html-blob><b>Agenda</b><br><ul><li>Q&amp;A, 5 * 3</li><li><a href="https://example.org/'
    'a_(b)?c=1&amp;d=2">Slides</a></li></ul>Ask Sam <sam@example.org></html-blob>\n\nJoin: '
    "https://meet.google.com/abc-defg-hij\nPIN: 1"
)
SENT = vcalendar(vevent(str(Property.of_text("DESCRIPTION", HTML))))
TYPED = "Write <b>bold</b> and <br> in the *template*"


def only_event(viewer):
    viewer.refresh()
    [event] = events.every(viewer)
    return event


def test_googles_html_shows_with_working_links(viewer):
    import_file(viewer, SENT)

    page = signed_in(viewer).get(f"/events/{only_event(viewer).id}/").text

    assert "<strong>Agenda</strong>" in page
    assert "<li>Q&amp;A, 5 * 3</li>" in page
    assert '<a href="https://example.org/a_%28b%29?c=1&amp;d=2"' in page
    assert "sam@example.org" in page
    assert "abc-defg-hij</a><br>\nPIN: 1" in page
    assert "html-blob" not in page


def test_it_goes_out_as_it_came_until_it_is_edited(viewer):
    import_file(viewer, SENT)
    event = edit_event(viewer, only_event(viewer).id, None, title="Concert")
    assert lost(SENT, exported(viewer)) == {"SUMMARY"}
    assert import_file(viewer, exported(viewer), event.calendar_id).unchanged == 1

    edit_event(viewer, event.id, None, description="Off")
    assert b"DESCRIPTION:Off\r\n" in exported(viewer)
    assert b"Agenda" not in exported(viewer)


def test_a_published_event_has_its_html_and_its_excluded_days(viewer):
    sent = SENT.replace(b"UID:", b"RRULE:FREQ=DAILY\r\nEXRULE:FREQ=WEEKLY;BYDAY=SU\r\nUID:")
    import_file(viewer, sent)
    bundles = list(bundles_in(viewer, next(calendars.every(viewer))))
    for is_busy_only, hidden in ((False, set()), (True, {"UID", "SUMMARY", "DESCRIPTION"})):
        copies = public_copies(bundles, is_busy_only=is_busy_only)
        assert lost(sent, b"".join(file_response("Club", copies))) == hidden


@pytest.mark.parametrize(
    "text", ["a < b > c", "Sam <sam@example.org>", "Join<https://example.org/>", "Type `<br>` *it*"]
)
def test_other_text_is_left_alone(text):
    assert as_markdown(text) == text


def test_html_brings_no_script_and_loads_nothing():
    html = '<a href="javascript:x()">a</a><img src="https://example.org/i"><script>x()</script>'
    assert render_markdown(as_markdown(html)) == "<p>a</p>"


@pytest.mark.parametrize("mark", [";X-NEXUS-AS-TYPED=TRUE", ""], ids=["kept", "dropped"])
def test_tags_that_were_typed_here_survive_a_phones_edit(viewer, dav, mark):
    event = create_event(viewer, title="Plan", start_utc="2027-03-22", description=TYPED)
    path = f"{event.calendar_id}/{event.id}.ics"
    for title in ("Plan B", "Plan B B"):
        served = dav.get(path).text.replace("\r\n ", "").replace(";X-NEXUS-AS-TYPED=TRUE", mark)
        dav.put(path, served.replace("SUMMARY:Plan", "SUMMARY:Plan B"))
        assert (only_event(viewer).title, only_event(viewer).description) == (title, TYPED)


def test_they_survive_an_export_too(viewer, stranger):
    create_event(viewer, title="Plan", start_utc="2027-03-22", description=TYPED)
    import_file(stranger, exported(viewer))
    assert only_event(stranger).description == TYPED


def test_of_too_many_tags_the_words_are_kept():
    assert as_markdown("<ul><li>a</li>" * MAX_TAGS).split() == ["a"] * MAX_TAGS


def test_the_upgrade_converts_what_was_stored_as_html(viewer, table):
    stamp = ["DTSTAMP:20270101T000000Z"]
    made = {"start_utc": "2027-03-22", "description": HTML}
    sent, typed = create_event(viewer, **made, ical_lines=stamp), create_event(viewer, **made)

    for _ in range(2):
        format_2.migrate(table)
        assert events.get(viewer, sent.id).description == as_markdown(HTML)
        assert events.get(viewer, typed.id).description == HTML
        assert len(events.get(viewer, sent.id).ical_lines) == 2
    assert exported(viewer).count(b"html-blob><b>Agenda") == 2

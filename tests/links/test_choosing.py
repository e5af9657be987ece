"""The suggestions for `[[`, and the picker."""

import json
import re
from html import unescape

from nexus_site.features.links.reading import links_from
from notes_app.actions import create_note
from notes_app.repository import notes
from tests.support.users import signed_in


def attributes(response, pattern):
    return [unescape(value) for value in re.findall(pattern, response.text)]


def test_twins_look_different_and_each_suggestion_links_to_its_own(viewer):
    twins = {create_note(viewer, title="<b>Ideas</b>").id for _ in range(2)}

    response = signed_in(viewer).get("/links/suggest/?q=ide")

    *texts, new_title = attributes(response, 'data-text="([^"]*)"')
    linking = create_note(viewer, body=" ".join(texts))
    assert {each.id for each in links_from(viewer, linking)} == twins
    assert new_title == "[[ide]]"
    assert len(set(attributes(response, 'link-choice__detail">([^<]*)'))) == 3
    assert "<b>" not in response.text


def test_enter_in_the_picker_links_the_first_match_other_than_the_item_itself(viewer):
    other, note = (create_note(viewer, title="Plan") for _ in range(2))

    signed_in(viewer).post(f"/links/pick/?type=NOTE&id={note.id}", {"q": "pla"})

    assert [link.id for link in notes.get(viewer, note.id).links] == [other.id]


def test_the_picker_offers_a_series_whole_or_by_occurrence(viewer, api):
    event = {"title": "Sync", "startUtc": "2020-03-02T09:00:00Z", "rrule": "FREQ=WEEKLY;COUNT=3"}
    calendar = api.ok("POST", "calendars", {"name": "Work"})
    series = api.ok("POST", "events", event | {"calendarId": calendar["id"]})["id"]
    note, client = create_note(viewer, title="Agenda"), signed_in(viewer)
    picker, values = f"/links/pick/?type=NOTE&id={note.id}", 'name="target" value="([^"]*)"'

    whole, last = attributes(client.post(picker, {"q": "sync"}), values)
    earlier = client.get(f"/links/occurrences/?type=EVENT&id={series}&day=2020-03-03")
    for target in (whole, attributes(earlier, values)[0]):
        client.post(picker, {"target": target, "is_final": "true"})

    assert json.loads(last)["recurrenceId"] == "2020-03-16T09:00:00Z"
    links = notes.get(viewer, note.id).links
    assert [link.recurrence_id and link.recurrence_id.day for link in links] == [None, 9]


def test_the_picker_refuses_what_is_not_the_users_or_makes_no_sense(viewer, stranger):
    note, theirs = create_note(viewer, title="Mine"), create_note(stranger, title="Theirs")
    client, picker = signed_in(viewer), f"/links/pick/?type=NOTE&id={note.id}"

    assert client.get(f"/links/pick/?type=NOTE&id={theirs.id}").status_code == 404
    for target in (json.dumps({"type": "NOTE", "id": theirs.id}), '{"type":"X","id":""}', "{"):
        assert 400 <= client.post(picker, {"target": target}).status_code < 500
    assert notes.get(viewer, note.id).links == ()


def test_a_suggestion_is_the_plain_title_unless_that_would_be_misread(viewer):
    create_note(viewer, title="Plan A")
    awkward = create_note(viewer, title="Plan [B]")

    response = signed_in(viewer).get("/links/suggest/?q=plan")

    texts = set(attributes(response, 'data-text="([^"]*)"'))
    assert texts == {"[[Plan A]]", f"[[Plan B^note:{awkward.id}]]", "[[plan]]"}

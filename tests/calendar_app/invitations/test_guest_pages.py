"""Inviting and answering in the pages."""

import json
import re
from html import unescape

import pytest

from calendar_app.busy.actions import share_busy_times
from nexus_site.features.quick_add.actions import understand
from nexus_site.web.reversing import url_of
from tests.calendar_app.pages.support import PANEL, opened, submit, triggered, with_class
from tests.support.ical import import_file, vcalendar, vevent
from tests.support.meetings import MONDAY, OUTSIDER, answers
from tests.support.sharing import shared_space
from tests.support.users import signed_in

NEW = f"/events/new/?start={MONDAY}"
WEEK = "/calendar/week/2037-03-02/"
SECOND = "?occurrence=2037-03-09T09:00:00Z"


@pytest.fixture
def smtp(settings):
    """No worker runs, so messages only wait."""
    settings.EMAIL_HOST = "127.0.0.1"


def pages(party):
    return signed_in(party.viewer)


def url(event, action=""):
    return f"/events/{event['id']}/{action}"


def panel(party, query=""):
    return pages(party).get(url(party.only()) + query, headers=PANEL).text


def post(party, path, **values):
    return pages(party).post(path, values, headers=PANEL)


def test_typed_and_pasted_guests_are_invited(ann, bob):
    pasted = f'"Lee, Sam" <{OUTSIDER}>; kim@example.org (optional)'
    submit(pages(ann), NEW, guests=["@Bob", pasted, "bob"])
    guests = [(it["name"], it["email"], it["isOptional"]) for it in ann.only()["attendees"]]
    assert guests == [
        ("bob", None, False),
        ("Lee, Sam", OUTSIDER, False),
        ("", "kim@example.org", True),
    ]
    assert all("nexus.invalid" not in panel(each) for each in (ann, bob))

    submit(pages(ann), url(ann.only(), "edit/"), location="Attic")
    assert len(ann.only()["attendees"]) == 3
    submit(pages(ann), url(ann.only(), "edit/"), guests=[""])
    assert (ann.only()["attendees"], bob.only()["status"]) == ([], "CANCELLED")


@pytest.mark.parametrize("bad", ["kim@nowhere", "Nobody"])
def test_a_bad_guest_goes_back_into_the_box_and_the_rest_stay(ann, bob, bad):
    refused = submit(pages(ann), NEW, title="Kept", guests=["@bob (optional)", f"{OUTSIDER},{bad}"])
    assert (refused.status_code, ann.events()) == (422, [])
    posted = re.findall(r'type="(\w+)" name="guests" value="([^"]+)"', refused.text)
    assert posted == [("text", bad), ("hidden", "@bob (optional)"), ("hidden", OUTSIDER)]
    assert 'value="Kept"' in refused.text


def _edit(party, event, **answer):
    return submit(pages(party), url(event, "edit/"), title="Other", **answer)


def _in_place(party, event, **answer):
    return submit(pages(party), url(event, "edit/"), only="location", location="Attic", **answer)


def _drag(party, event, **answer):
    times = {"start": "2037-03-03T09:00:00Z", "end": "2037-03-03T10:00:00Z"}
    return post(party, url(event, "move/"), version=event["version"], **times, **answer)


def _delete(party, event, **answer):
    return post(party, url(event, "delete/"), **answer)


def _quick_add(party, event, **answer):
    return post(party, url_of("quick-add"), text=f"Tea with {OUTSIDER} Friday 4pm", **answer)


def _undo(party, event, **answer):
    return post(party, url_of("undo-latest"), **answer)


@pytest.mark.parametrize("send_mail", ["yes", "no"])
@pytest.mark.parametrize("save", [_edit, _in_place, _drag, _delete, _quick_add, _undo])
def test_every_way_of_saving_asks_before_it_mails(ann, smtp, save, send_mail):
    submit(pages(ann), NEW, guests=[OUTSIDER], send_mail="yes")
    event = ann.only()
    ann.mail()

    question = save(ann, event)
    assert (question.status_code, ann.events(), ann.mailed()) == (428, [event], [])
    assert OUTSIDER in question.text

    assert save(ann, event, send_mail=send_mail).status_code == 204
    assert ann.events() != [event]
    assert len(ann.mailed()) == (send_mail == "yes")


def test_nothing_is_asked_when_nobody_would_be_mailed(ann, bob, settings):
    assert submit(pages(ann), NEW, guests=[OUTSIDER]).status_code == 204
    assert url(ann.only(), "pass-on/") in panel(ann)
    settings.EMAIL_HOST = "127.0.0.1"
    assert "pass-on" not in panel(ann)
    assert submit(pages(ann), url(ann.only(), "edit/"), tags="own").status_code == 204
    assert submit(pages(ann), NEW, guests=["bob"]).status_code == 204


def test_the_question_is_a_page_without_scripts_and_a_refusal_for_what_waited(ann, smtp):
    client = pages(ann)
    sent = opened(client, NEW) | {"title": "Kept", "guests": OUTSIDER}
    assert 'name="title" value="Kept"' in client.post(NEW, sent).text
    waited = client.post(NEW, sent, headers=PANEL | {"Nexus-Waited": "60"})
    assert "would e-mail" in triggered(waited, "nexus:toast")["message"]
    assert ann.events() == []


def test_answers_for_a_series_and_an_occurrence_show_on_the_week(ann, bob):
    def marks(week):
        [entry] = with_class(pages(bob).get(week), "entry--event")
        assert "data-move-url" not in entry
        return re.findall(r"entry--(unanswered|maybe|declined)", entry["class"])

    ann.invite("bob", path="events", rrule="FREQ=WEEKLY;COUNT=3")
    answer = url(bob.only(), "answer/") + SECOND
    assert marks(WEEK) == ["unanswered"]
    post(bob, answer, status="TENTATIVE", scope="ALL")
    post(bob, answer, status="DECLINED", scope="THIS")
    assert (marks(WEEK), marks("/calendar/week/2037-03-09/")) == (["maybe"], ["declined"])
    post(bob, answer, status="ACCEPTED", scope="ALL")
    assert marks(WEEK) == []
    assert post(bob, answer, status="PERHAPS").status_code == 400


def test_a_notification_has_answers_until_one_is_given(ann, bob):
    ann.invite("bob")
    answer = url(bob.only(), "answer/")
    assert pages(bob).get("/notifications/").text.count(f'hx-post="{answer}"') == 3
    assert "Propose another time" in pages(bob).get(f"/menu{url(bob.only())}").text
    post(bob, answer, status="ACCEPTED")
    assert answer not in pages(bob).get("/notifications/").text
    assert answers(ann.only()) == {"bob": "ACCEPTED"}


def test_a_guest_has_controls_only_for_what_is_theirs(ann, bob):
    ann.invite("bob", location="Attic")
    edit = url(bob.only(), "edit/")
    assert re.findall('data-edit="([^"]*)"', panel(bob)) == [
        "calendar_id",
        "reminder_minutes",
        "tags",
    ]
    assert "Rename" not in pages(bob).get(f"/menu{url(bob.only())}").text
    assert 'name="title"' not in pages(bob).get(edit, headers=PANEL).text
    saved = post(bob, edit, **opened(pages(bob), edit) | {"title": "", "tags": "mine"})
    assert saved.status_code == 204
    assert (bob.only()["title"], bob.only()["tags"]) == ("Plan", ["mine"])


@pytest.mark.parametrize(("is_accepted", "hour"), [("1", "14"), ("", "09")])
def test_the_organiser_decides_on_a_proposed_time(ann, bob, is_accepted, hour):
    event = ann.invite("bob")
    times = {"start_time": "14:00", "end_time": "15:00"}
    submit(pages(bob), url(bob.only(), "propose/"), comment="<b>Later</b>", **times)
    assert all(each in panel(ann) for each in ("14:00–15:00", "&lt;b&gt;Later", "Move it there"))
    assert "Move it there" not in panel(bob)
    address = event["attendees"][0]["address"]
    post(ann, url(event, "proposal/"), address=address, is_accepted=is_accepted)
    assert bob.only()["startUtc"][11:13] == hour
    assert "proposes" not in panel(ann)


def test_only_a_guest_can_block_the_sender(ann, bob):
    event = ann.invite("bob")
    assert post(ann, url(event, "block/")).status_code == 400
    post(bob, url(bob.only(), "block/"))
    ann.invite("bob")
    assert bob.events() == []


def test_an_imported_events_guests_are_invited_on_request(ann, smtp):
    import_file(ann.viewer, vcalendar(vevent(f"ATTENDEE:mailto:{OUTSIDER}")))
    assert "Send invitations" in panel(ann)
    assert post(ann, url(ann.only(), "invite/")).status_code == 428
    post(ann, url(ann.only(), "invite/"), send_mail="yes")
    assert [each.method for each in ann.mail()] == ["REQUEST"]
    assert "Send invitations" not in panel(ann)


def test_earlier_guests_and_members_are_suggested_and_no_other_user(ann, bob, cat):
    def suggested(typed):
        found = pages(ann).get("/guests/suggestions/", {"typed": typed})
        return [each["data-guest"] for each in with_class(found, "menu__item")]

    shared_space(ann.viewer, editors=[bob.viewer])
    ann.invite(OUTSIDER)
    assert (suggested(""), suggested("@B"), suggested("c")) == ([OUTSIDER, "@bob"], ["@bob"], [])


def test_busy_times_show_with_consent_and_the_event_itself_is_no_clash(ann, bob):
    def times(start, end, **more):
        day = {"start_date": "2037-03-02", "end_date": "2037-03-02", "zone": "UTC"}
        asked = day | {"start_time": start, "end_time": end, "guests": ["@bob", OUTSIDER]}
        return pages(ann).get("/guests/times/", asked | more)

    space_id = shared_space(ann.viewer, editors=[bob.viewer])
    event = ann.invite("bob")
    secret = {"title": "Secret", "startUtc": "2037-03-02T10:00Z", "endUtc": "2037-03-02T12:00Z"}
    bob.ok("POST", "events", secret)
    assert times("10:00", "11:00").text == ""

    share_busy_times(bob.viewer, [space_id])
    clash = times("10:00", "11:00")
    assert "Busy then: bob" in clash.text
    assert "Secret" not in clash.text
    first = json.loads(unescape(with_class(clash, "chip")[0]["data-times"]))
    assert (first["start_time"], first["end_time"]) == ("12:00", "13:00")
    assert "Busy then: You, bob" in times("09:00", "10:00").text
    assert "Free then" in times("09:00", "10:00", event=event["id"]).text
    assert times("11:00", "nonsense").text == ""


@pytest.mark.parametrize(
    ("text", "title", "guests"),
    [
        (f"Lunch with @bob and {OUTSIDER} Friday 1pm", "Lunch", ["bob", OUTSIDER]),
        ("Lunch with @bob, @cat Friday 1pm", "Lunch with @bob, @cat", ["bob", "cat"]),
        ("Lunch with @handle Friday 1pm", "Lunch with @handle", []),
        ("Lunch with Bob Friday 1pm", "Lunch with Bob", []),
    ],
)
def test_guests_are_read_from_plain_english(ann, bob, cat, text, title, guests):
    shared_space(ann.viewer, editors=[bob.viewer, cat.viewer])
    post(ann, url_of("quick-add"), text=text)
    event = ann.only()
    assert (event["title"], list(answers(event)), event["startUtc"][11:13]) == (title, guests, "13")


def test_an_address_in_a_task_is_only_words(ann):
    text = f"Share the plan with {OUTSIDER}"
    draft = understand(ann.viewer, text, None, ann.viewer.now).draft
    assert (draft.title, draft.guests) == (text, ())

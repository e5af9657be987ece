"""A phone invites and answers (RFC 6638), and nothing is sent twice."""

from datetime import timedelta

import icalendar
import pytest
from defusedxml.ElementTree import fromstring

from calendar_app.busy.actions import share_busy_times
from calendar_app.kept_lines.guests import local_address
from nexus_site.accounts.blocks import block
from nexus_site.dav import mailboxes
from tests.support.dav import NAMESPACES, Dav, condition, ics
from tests.support.meetings import OUTSIDER, Party, answers
from tests.support.sharing import shared_space
from tests.support.users import new_viewer

INBOX, OUTBOX, PLAN = "schedule-inbox/", "schedule-outbox/", "work/plan.ics"
WHEN = ("SUMMARY:Plan", "DTSTART:20370302T090000Z", "DTEND:20370302T100000Z")
SAM = f"mailto:{OUTSIDER}"
DEFAULT = "C:schedule-default-calendar-URL"


class Phone(Dav):
    def __init__(self, party):
        super().__init__(party.viewer)
        self.address = local_address(party.viewer.user_id)
        self.make_calendar("work/")
        self.choose("work/")

    def choose(self, path):
        chosen = f"<{DEFAULT}><D:href>{self.url(path)}</D:href></{DEFAULT}>"
        return self.proppatch(INBOX, chosen).status_of(DEFAULT)

    def meeting(self, *guests, lines=(), organiser=None):
        me = organiser or self.address
        people = [f"ATTENDEE{'' if each[0] == ';' else ':'}{each}" for each in guests]
        mine = f"ORGANIZER:{me}", f"ATTENDEE;PARTSTAT=ACCEPTED:{me}"
        return ics("plan", *WHEN, *mine, *people, *lines)

    def invite(self, *guests, **details):
        response = self.put(PLAN, self.meeting(*guests, **details))
        assert response.status_code == 201, response.content
        return response

    def copy(self):
        [name] = self.etags("work/")
        return f"work/{name}"

    def text(self, path):
        return self.get(path).text.replace("\r\n ", "")

    def edited(self, path, address, name="ATTENDEE", **parameters):
        calendar = icalendar.Calendar.from_ical(self.get(path).content)
        line = lines_of(calendar, name)[address]
        line.params.update({key.replace("_", "-"): value for key, value in parameters.items()})
        return calendar.to_ical()

    def statuses(self):
        lines = lines_of(icalendar.Calendar.from_ical(self.get(PLAN).content), "ATTENDEE")
        return [each.params.get("SCHEDULE-STATUS") for each in lines.values()]

    def inbox(self):
        texts = (self.get(INBOX + name).content for name in sorted(self.etags(INBOX)))
        return [icalendar.Calendar.from_ical(each)["METHOD"] for each in texts]

    def ask(self, *addresses, organiser=None, end="20370303T000000Z"):
        people = [f"ORGANIZER:{organiser or self.address}", *(f"ATTENDEE:{a}" for a in addresses)]
        body = ics("q", "DTSTART:20370302T093000Z", f"DTEND:{end}", *people, component="VFREEBUSY")
        body = body.replace("VERSION:2.0", "VERSION:2.0\r\nMETHOD:REQUEST")
        return self.send("POST", OUTBOX, body, "text/calendar")

    def busy(self, address):
        [answer] = fromstring(self.ask(address).content)
        status, data = (
            answer.findtext(f"C:{name}", "", NAMESPACES)
            for name in ("request-status", "calendar-data")
        )
        return status, [it.partition(":")[2] for it in data.split() if it.startswith("FREEBUSY")]


def lines_of(calendar, name):
    found = calendar.walk("VEVENT")[0][name]
    return {str(each): each for each in (found if isinstance(found, list) else [found])}


@pytest.fixture
def ann(table):
    return Party(new_viewer("ann", "UTC"))


@pytest.fixture
def bob(table):
    return Party(new_viewer("bob", "UTC", email="bob@example.org"))


@pytest.fixture
def anns(ann):
    return Phone(ann)


@pytest.fixture
def bobs(bob):
    return Phone(bob)


def test_a_client_learns_that_the_server_schedules(bobs):
    asked = ("C:calendar-user-address-set", "C:schedule-inbox-URL", "C:schedule-outbox-URL")
    principal = bobs.properties("/dav/principals/bob/", *asked)
    listed = bobs.propfind("", "D:resourcetype", "D:current-user-privilege-set", DEFAULT, depth=1)

    assert "calendar-auto-schedule" in bobs.send("OPTIONS", "")["DAV"]
    assert [each.text for each in principal.find_all("*/D:href")] == [
        *(bobs.address, "mailto:bob@example.org", bobs.url(INBOX), bobs.url(OUTBOX))
    ]
    assert listed["schedule-inbox"].tags("D:resourcetype/*") == {"collection", "schedule-inbox"}
    assert listed["schedule-inbox"].text(f"{DEFAULT}/D:href") == bobs.url("work/")
    assert "schedule-send" in listed["schedule-outbox"].tags("*/D:privilege/*")


def test_a_meeting_is_invited_answered_moved_and_cancelled(ann, anns, bobs, settings):
    settings.EMAIL_HOST = "127.0.0.1"
    created = anns.invite(bobs.address, SAM, "urn:x:room", ";SCHEDULE-AGENT=CLIENT:mailto:k@x.org")
    assert "ETag" not in created
    assert anns.statuses() == [None, "1.2", "1.1", "3.7", None]
    assert (ann.mailed(), bobs.inbox()) == (["REQUEST sam 0"], ["REQUEST"])

    copy = bobs.copy()
    assert bobs.put(copy, bobs.edited(copy, bobs.address, PARTSTAT="ACCEPTED")).status_code == 204
    assert (answers(ann.only())["bob"], anns.statuses()[1]) == ("ACCEPTED", "2.0")
    assert "SCHEDULE-STATUS=1.2" in bobs.text(copy)

    for phone, path in ((anns, PLAN), (bobs, copy)):
        assert phone.put(path, phone.get(path).content).status_code == 204
    assert (ann.mailed(), anns.inbox(), bobs.inbox()) == ([], ["REPLY"], ["REQUEST"])

    anns.put(PLAN, anns.text(PLAN).replace("20370302T", "20370303T"))
    anns.delete(PLAN, Schedule_Reply="F")
    assert ann.mailed() == ["REQUEST sam 1", "CANCEL sam 2"]
    assert bobs.inbox() == ["REQUEST", "REQUEST", "CANCEL"]


def test_mail_that_did_not_go_is_not_shown_as_sent(ann, anns, settings):
    anns.invite(SAM)
    assert anns.statuses() == [None, "5.1"]
    settings.EMAIL_HOST, path = "127.0.0.1", f"events/{ann.only()['id']}"
    guests = [*ann.only()["attendees"], {"email": "kim@example.org"}]
    ann.ok("PATCH", f"{path}?sendMail=false", {"attendees": guests})
    assert anns.statuses() == [None, "1.1", "5.3"]
    ann.ok("PATCH", path, {"title": "Again"})
    assert anns.statuses() == [None, "1.1", "1.1"]


def test_an_edit_under_a_schedule_tag_keeps_the_answers_that_it_missed(ann, bob, anns, bobs):
    tag, stale = anns.invite(bobs.address)["Schedule-Tag"], anns.text(PLAN)
    bob.answer(bob.only(), "DECLINED")
    assert anns.properties(PLAN, "C:schedule-tag").text("C:schedule-tag") == tag

    renamed = anns.put(PLAN, stale.replace(":Plan", ":Talk"), If_Schedule_Tag_Match=tag)
    assert (renamed.status_code, answers(ann.only())["bob"]) == (204, "DECLINED")
    assert anns.put(PLAN, stale, If_Schedule_Tag_Match=tag).status_code == 412
    assert anns.delete(PLAN, If_Schedule_Tag_Match=tag).status_code == 412
    assert anns.delete(PLAN, If_Schedule_Tag_Match=renamed["Schedule-Tag"]).status_code == 204


@pytest.mark.parametrize(("answer", "status"), [("ACCEPTED", 204), ("DECLINED", 412)])
def test_a_second_device_cannot_take_an_answer_back(ann, bob, anns, bobs, answer, status):
    anns.invite(bobs.address)
    seen = bobs.get(bobs.copy())
    bob.answer(bob.only(), answer)

    response = bobs.put(bobs.copy(), seen.content, If_Schedule_Tag_Match=seen["Schedule-Tag"])

    assert (response.status_code, answers(ann.only())["bob"]) == (status, answer)


def test_a_plain_event_has_no_schedule_tag(anns):
    assert "Schedule-Tag" not in anns.put(PLAN, ics("a"))
    assert anns.properties(PLAN, "C:schedule-tag").status_of("C:schedule-tag") == 404
    assert anns.put(PLAN, ics("a"), If_Schedule_Tag_Match='"1"').status_code == 412


def test_one_occurrence_is_declined_and_the_guests_own_lines_outlast_updates(ann, bob, anns, bobs):
    anns.invite(bobs.address, lines=["RRULE:FREQ=WEEKLY;COUNT=3"])
    text = bobs.text(bobs.copy()).replace("SUMMARY", "X-APPLE-TRAVEL-DURATION:PT5M\r\nSUMMARY")
    one = text[text.index("BEGIN:VEVENT") : text.index("END:VCALENDAR")].replace("0302T", "0309T")
    one = one.replace("RRULE:FREQ=WEEKLY;COUNT=3", "RECURRENCE-ID:20370309T090000Z")
    one = one.replace("ATTENDEE;CN=bob:", "ATTENDEE;CN=bob;PARTSTAT=DECLINED:")

    bobs.put(bobs.copy(), text.replace("END:VCALENDAR", f"{one}END:VCALENDAR"))

    assert (anns.text(PLAN).count("PARTSTAT=DECLINED"), anns.inbox()) == (1, ["REPLY"])
    anns.put(PLAN, anns.text(PLAN).replace(":Plan", ":Talk"))
    assert bob.shown() == ["02T09 Talk", "09T09 Talk", "16T09 Talk"]
    assert "X-APPLE-TRAVEL-DURATION:PT5M" in bobs.text(bobs.copy())


def test_a_forced_message_is_sent_once_and_the_parameter_is_not_kept(ann, bob, anns, bobs):
    anns.invite(bobs.address, SAM)
    bob.answer(bob.only(), "ACCEPTED")
    ann.mail()
    for address in (SAM, bobs.address):
        anns.put(PLAN, anns.edited(PLAN, address, SCHEDULE_FORCE_SEND="REQUEST"))
    copy = bobs.copy()
    bobs.put(copy, bobs.edited(copy, anns.address, "ORGANIZER", SCHEDULE_FORCE_SEND="REPLY"))

    assert ann.mailed() == ["REQUEST sam 0"]
    assert (bobs.inbox(), anns.inbox()) == (["REQUEST"] * 2, ["REPLY"] * 2)
    assert "FORCE" not in anns.text(PLAN) + bobs.text(copy)


@pytest.mark.parametrize(("reply", "answer"), [("T", "DECLINED"), ("F", "NEEDS-ACTION")])
def test_deleting_an_invitation_declines_unless_told_not_to(ann, anns, bobs, reply, answer):
    anns.invite(bobs.address)

    assert bobs.delete(bobs.copy(), Schedule_Reply=reply).status_code == 204
    assert answers(ann.only())["bob"] == answer


@pytest.mark.parametrize(
    ("guest", "lines"),
    [(SAM, ["LAST-MODIFIED:20240101T000000Z"]), (f";PARTSTAT=ACCEPTED:{SAM}", [])],
)
def test_an_old_calendar_mails_nobody_and_comes_back_as_it_was_sent(bob, bobs, guest, lines):
    data = bobs.meeting(
        guest, lines=["RRULE:FREQ=DAILY", *lines], organiser="mailto:bob@example.org"
    )

    assert "ETag" in bobs.put(PLAN, data)
    assert (bobs.get(PLAN).text, bob.mailed()) == (data, [])


@pytest.mark.parametrize(
    ("organiser", "lines", "mailed"),
    [
        ("", [], ["REPLY sam 0"]),
        ("", ["LAST-MODIFIED:20240101T000000Z"], []),
        (";SCHEDULE-AGENT=CLIENT", [], []),
    ],
)
def test_an_outside_invitation_is_answered_once(bob, bobs, organiser, lines, mailed):
    people = f"ORGANIZER{organiser}:{SAM}", "ATTENDEE;PARTSTAT=ACCEPTED:mailto:bob@example.org"
    for _ in range(2):
        bobs.put(PLAN, ics("out", *WHEN, *people, *lines))

    assert bob.mailed() == mailed


def test_an_unverified_organiser_invites_under_their_own_address(bob, bobs):
    bobs.invite(SAM, organiser="mailto:bob@example.org")

    [message] = bob.mail()
    assert (message.email, message.sender_address) == (OUTSIDER, bobs.address)
    assert "bob@example.org" not in bobs.text(PLAN)


def test_a_meeting_that_is_deleted_and_uploaded_elsewhere_goes_on(ann, bob, anns, bobs):
    anns.invite(bobs.address, SAM)
    anns.make_calendar("other/")
    data = anns.edited(PLAN, SAM, PARTSTAT="ACCEPTED")

    assert condition(anns.put("other/a.ics", data)) == "unique-scheduling-object-resource"
    anns.delete(PLAN)
    assert anns.put("other/a.ics", data).status_code == 201
    assert (bob.shown(), ann.mail()[-1].method) == (["02T09 Plan"], "REQUEST")


def test_what_the_protocol_forbids_is_refused_by_name(anns, bobs):
    anns.invite(bobs.address, lines=["RRULE:FREQ=DAILY"])
    moved = bobs.text(bobs.copy()).replace("0302T", "0303T")
    other = ics("plan", *WHEN, "RECURRENCE-ID:20370303T090000Z", f"ORGANIZER:{SAM}")
    both = anns.text(PLAN).replace("END:VCALENDAR\r\n", other[other.index("BEGIN:VEVENT") :])
    [message] = bobs.etags(INBOX)

    assert condition(bobs.put(bobs.copy(), moved)) == "allowed-attendee-scheduling-object-change"
    assert condition(anns.put(PLAN, both)) == "same-organizer-in-all-components"
    assert condition(anns.ask(SAM, organiser=bobs.address)) == "valid-organizer"
    for refused in (anns.ask(), anns.ask(SAM, end="20400101T000000Z")):
        assert condition(refused) == "valid-scheduling-message"
    assert condition(anns.send("POST", OUTBOX, ics("a"))) == "valid-scheduling-message"
    assert condition(anns.send("POST", OUTBOX, "<a/>")) == "supported-calendar-data"
    for box in (INBOX, OUTBOX):
        assert condition(anns.put(f"{box}a.ics", ics("a"))) == "need-privileges"
        assert condition(anns.delete(box)) == "need-privileges"
    assert bobs.move(INBOX + message, "work/a.ics").status_code == 403
    assert anns.get(INBOX + message).status_code == 404


def test_the_inbox_syncs_and_its_messages_are_deleted_or_expire(bob, anns, bobs, monkeypatch):
    empty = bobs.sync(INBOX)
    anns.invite(bobs.address)
    arrived = bobs.sync(INBOX, empty.token)
    [name] = arrived
    bobs.put("work/a.ics", ics("a"))
    assert bobs.sync(INBOX, arrived.token).token == arrived.token

    assert bobs.delete(INBOX + name).status_code == 204
    assert bobs.sync(INBOX, arrived.token).statuses == {name: 404}
    assert bob.shown() == ["02T09 Plan"]

    anns.delete(PLAN)
    assert bobs.inbox() == ["CANCEL"]
    monkeypatch.setattr(mailboxes, "SHOWN_FOR", timedelta(seconds=-5))
    assert bobs.inbox() == []
    assert condition(bobs.try_sync(INBOX, arrived.token)) == "valid-sync-token"


def test_blocking_the_sender_empties_the_inbox(ann, bob, anns, bobs):
    anns.invite(bobs.address)
    block(bob.viewer, ann.viewer.user_id, "ann")

    assert bobs.inbox() == []


def test_invitations_arrive_in_the_chosen_calendar(anns, bobs):
    bobs.make_calendar("other/")
    assert [*map(bobs.choose, ("tasks/", INBOX, "/x", "other/"))] == [403, 403, 403, 200]
    anns.invite(bobs.address)
    assert len(bobs.etags("other/")) == 1


def test_busy_times_are_told_only_with_consent_and_a_declined_meeting_is_free(ann, bob, anns, bobs):
    space_id = shared_space(ann.viewer, editors=[bob.viewer])
    anns.invite(bobs.address)
    assert anns.busy(bobs.address) == anns.busy(SAM) == ("3.7;Invalid calendar user", [])

    share_busy_times(bob.viewer, [space_id])
    taken = ("2.0;Success", ["20370302T093000Z/20370302T100000Z"])
    assert anns.busy(bobs.address) == anns.busy(anns.address) == taken
    assert anns.busy("mailto:bob@example.org") == anns.busy(SAM)

    span = '<C:time-range start="20370302T000000Z" end="20370303T000000Z"/>'
    assert "FBTYPE" in bobs.report("work/", "C:free-busy-query", span).text
    bob.answer(bob.only(), "DECLINED")
    assert anns.busy(bobs.address) == ("2.0;Success", [])
    assert "FBTYPE" not in bobs.report("work/", "C:free-busy-query", span).text


def test_another_member_sets_an_alarm_on_a_shared_meeting_and_tells_nobody(ann, bob, anns, bobs):
    space_id = shared_space(ann.viewer, editors=[bob.viewer])
    calendar = ann.ok("POST", "calendars", {"name": "Team", "spaceId": space_id})
    path = f"{calendar['id']}/plan.ics"
    assert anns.put(path, anns.meeting(SAM)).status_code == 201
    alarm = "BEGIN:VALARM\r\nACTION:DISPLAY\r\nDESCRIPTION:Go\r\nTRIGGER:-PT5M\r\nEND:VALARM\r\n"
    text = bobs.text(path).replace("END:VEVENT", f"{alarm}END:VEVENT")

    assert bobs.put(path, text).status_code == 204
    assert bobs.put(path, text.replace(":Plan", ":Talk")).status_code == 403
    bobs.put(path, bobs.edited(path, SAM, SCHEDULE_FORCE_SEND="REQUEST"))
    assert ann.mailed() + bob.mailed() == ["REQUEST sam 0"]
    assert ("VALARM" in bobs.text(path), "VALARM" in anns.text(path)) == (True, False)


def test_a_sync_with_no_change_reads_nothing_for_the_mailboxes(anns, bobs, monkeypatch):
    anns.invite(bobs.address)
    token = bobs.sync(INBOX).token
    monkeypatch.setattr(mailboxes, "messages", None)

    assert bobs.propfind("", "D:sync-token", depth=1)["schedule-inbox"].text("*") == token
    assert bobs.sync(INBOX, token) == {}

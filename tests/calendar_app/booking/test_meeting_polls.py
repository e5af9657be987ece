"""A poll is made, answered by its link, and ended in an event."""

import icalendar
import pytest
from django.test import Client

from calendar_app.booking.polls import actions
from calendar_app.booking.polls.links import poll_path
from nexus_site.lib import mail
from tests.calendar_app.booking.support import MONDAY, at, iso
from tests.export.life import exported
from tests.support.ical import import_file
from tests.support.meetings import Party
from tests.support.users import signed_in


class Asked:
    def __init__(self, viewer):
        self.host, self.client = Party(viewer), signed_in(viewer)
        body = {"title": "Dinner", "starts": [iso(19), iso(18)]}
        self.id = self.host.ok("POST", "meeting-polls", body)["id"]
        self.path, self.panel = poll_path(viewer.user_id, self.id), f"/meeting-polls/{self.id}/"

    def send(self, name, six="", seven="", path=None, **fields):
        votes = {f"vote_{int(at(h).timestamp())}": it for h, it in ((18, six), (19, seven))}
        return Client().post(path or self.path, {"name": name} | votes | fields)

    def answer(self, *args, **fields):
        response = self.send(*args, **fields)
        assert response.status_code == 303, response.text
        return response["Location"].partition("?")[0]

    def votes(self):
        answers = self.host.ok("GET", f"meeting-polls/{self.id}")["answers"]
        return [(it["name"], *(each["vote"] for each in it["votes"])) for it in answers]

    def choose(self, **fields):
        return self.client.post(f"{self.panel}choose/?start={iso(19)}", fields)


@pytest.fixture
def poll(viewer):
    return Asked(viewer)


def test_an_answer_is_changed_only_by_its_own_link(poll):
    own = poll.answer("Grace", "YES", email="grace@example.org")
    poll.answer("Grace", "NO", "YES")

    assert poll.answer("Grace H", "IF_NEED_BE", "YES", path=own, email="g@example.org") == own
    assert poll.votes() == [("Grace H", "IF_NEED_BE", "YES"), ("Grace", "NO", "YES")]
    assert "g@example.org" in Client().get(own).text
    everyones = Client().get(poll.path)
    assert everyones["X-Robots-Tag"] == "noindex, nofollow"
    key = own.split("-")[2]
    assert "Grace H" in everyones.text
    assert "example.org" not in everyones.text
    assert key not in everyones.text
    named, _, signature = poll.path.rpartition("-")
    assert Client().get(f"{named}-{key}-{signature}").status_code == 404
    assert poll.host.told() == ["Grace answered “Dinner”"] * 2


def test_names_stay_text(poll):
    poll.answer("<img src=x>", "YES", email="a@example.org")

    pages = [poll.path, poll.panel, f"{poll.panel}choose/?start={iso(18)}"]
    for text in (poll.client.get(url).text for url in pages):
        assert "&lt;img src=x&gt;" in text
        assert "<img src=x" not in text


def test_refusals_keep_what_was_typed_and_a_repeat_counts_once(poll, monkeypatch):
    monkeypatch.setattr(actions, "BY_CLIENT", actions.BY_CLIENT._replace(most=1))

    bad = poll.send("Grace", "YES", email="grace@")
    assert len({poll.answer("Grace", "YES", request_key="once") for _ in range(2)}) == 1
    limited = poll.send("Alan", "YES")
    monkeypatch.setattr(actions, "MAX_ANSWERS", 1)
    full = poll.send("Alan", "YES")

    assert [it.status_code for it in (bad, limited, full)] == [422, 429, 409]
    assert 'value="grace@"' in bad.text
    assert 'value="Alan"' in limited.text
    assert all('value="YES" checked' in it.text for it in (bad, limited, full))
    assert poll.votes() == [("Grace", "YES", "NO")]


@pytest.mark.parametrize("sends", [True, False])
def test_it_ends_in_the_event_after_asking(poll, monkeypatch, sends):
    monkeypatch.setattr(mail, "is_configured", lambda: True)
    own = poll.answer("Grace", "NO", "YES", email="grace@example.org")
    poll.answer("Alan", "YES", "YES")
    poll.answer("Spam", email="spam@example.org")

    asked = poll.client.get(f"{poll.panel}choose/?start={iso(19)}").text
    assert "Send invitations" in asked
    assert poll.host.events() == []
    poll.choose(invite=["grace@example.org", "x@example.org"], **({"send": 1} if sends else {}))

    event = poll.host.only()
    assert (event["title"], event["startUtc"], event["endUtc"]) == ("Dinner", iso(19), iso(20))
    assert [it["email"] for it in event["attendees"]] == ["grace@example.org"]
    assert poll.host.mailed() == (["REQUEST grace 0"] if sends else [])
    assert "The time is chosen" in Client().get(own).text
    [sent] = icalendar.Calendar.from_ical(Client().get(f"{poll.path}meeting.ics").content).events
    assert sent.start == at(19)
    assert "ATTENDEE" not in sent
    assert poll.send("Late", "YES").status_code == poll.choose().status_code == 409


def test_it_can_be_reopened_once_its_event_is_gone(poll):
    poll.choose()
    assert poll.client.post(f"{poll.panel}reopen/").status_code == 400

    poll.host.ok("DELETE", f"events/{poll.host.only()['id']}")

    assert "cancelled" in Client().get(poll.path).text
    poll.client.post(f"{poll.panel}reopen/")
    poll.answer("Grace", "YES")


def test_editing_keeps_the_votes_of_the_times_that_stay(poll):
    poll.answer("Grace", "NO", "YES")
    form = {"title": "Supper", "minutes": 60, "t1_date": MONDAY, "t1_time": "19:00"}

    past = poll.client.post(f"{poll.panel}edit/", form | {"t1_date": "2020-01-01"})
    poll.client.post(f"{poll.panel}edit/", form | {"t2_time": "8pm"})

    assert "has passed" in past.text
    times = actions.polls.get(poll.host.viewer, poll.id).times
    assert [(it.start, it.yes, it.no) for it in times] == [
        (at(19), ["Grace"], []),
        (at(20), [], []),
    ]


def test_removing_an_answer_or_the_poll_ends_its_link_until_undone(poll):
    own = poll.answer("Grace", "YES")

    poll.client.post(f"{poll.panel}answers/{own.split('-')[2]}/remove/")
    assert poll.send("Grace", path=own).status_code == 404
    poll.host.undo()
    poll.client.post(f"{poll.panel}delete/")
    assert Client().get(poll.path).status_code == 404
    [entry] = poll.host.ok("GET", "trash")["items"]
    poll.host.ok("POST", f"trash/{entry['id']}/restore")

    assert Client().get(own).status_code == 200


def test_the_number_of_polls_is_limited_in_an_import_too(poll, stranger, monkeypatch):
    body = {"title": "Lunch", "starts": [iso(12)]}
    poll.host.ok("POST", "meeting-polls", body)
    monkeypatch.setattr(actions, "MAX_POLLS", 1)

    import_file(stranger, exported(poll.host.viewer), name="export.zip")

    assert poll.host.send("POST", "meeting-polls", body).status_code == 400
    assert len(Party(stranger).ok("GET", "meeting-polls")["items"]) == 1

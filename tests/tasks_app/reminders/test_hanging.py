import re
from html import unescape

import pytest

from tests.support.app import Api
from tests.support.users import signed_in

NINE = "2027-03-22T09:00:00Z"
MONDAY, TUESDAY, WEDNESDAY = (f"2027-03-{day}T10:00:00Z" for day in (22, 23, 24))
CALL = {"title": "Call back", "date": "2027-03-22", "time": "10:00"}


def section(client, url):
    return re.search(r'aria-label="Reminders">.*?</section>', client.get(url).text, re.DOTALL)[0]


@pytest.mark.parametrize("kind", ["notes", "tasks", "events"])
def test_remind_me_hangs_a_reminder_that_shows_its_item(api, viewer, fired_by, kind):
    item, client = api.ok("POST", kind, {"title": "Draft", "startUtc": MONDAY}), signed_in(viewer)
    url = f"/{kind}/{item['id']}/"
    client.post(unescape(re.search(r'href="(.*?)"', section(client, url))[1]), CALL)
    api.ok("PATCH", f"{kind}/{item['id']}", {"title": "<i>Proofs</i>"})
    [reminder] = api.ok("GET", f"reminders?aboutId={item['id']}")["items"]
    fired_by(NINE)

    assert "Call back" in section(client, url)
    assert "&lt;i&gt;Proofs" in client.get("/poll/").json()["alerts"][0]["html"]
    assert "&lt;i&gt;Proofs" in client.get(f"/reminders/{reminder['id']}/").text
    api.ok("DELETE", f"{kind}/{item['id']}")
    assert f"A deleted {kind[:-1]}" in client.get(f"/reminders/{reminder['id']}/").text


def test_a_reminder_stays_on_its_occurrence_through_a_split(api, viewer, remind):
    series = api.ok("POST", "events", {"startUtc": MONDAY, "rrule": "FREQ=DAILY"})["id"]
    remind(title="Slides", about={"type": "EVENT", "id": series, "recurrenceId": WEDNESDAY})
    api.ok("PATCH", f"events/{series}/future?from={TUESDAY}", {"title": "Later"})

    client = signed_in(viewer)
    days = (MONDAY, TUESDAY, WEDNESDAY)
    shown = [section(client, f"/events/{series}/?occurrence={day}") for day in days]
    assert ["Slides" in each for each in shown] == [False, False, True]


def test_a_reminder_hangs_only_on_the_users_own_items(api, viewer, stranger, remind):
    theirs = Api(stranger).ok("POST", "notes", {"title": "Private"})["id"]
    reminder = remind().removeprefix("reminders/")

    for kind, id_ in (("NOTE", theirs), ("NOTE", "#"), ("NONE", "1"), ("REMINDER", reminder)):
        fields = {"title": "Call", "triggerUtc": NINE, "about": {"type": kind, "id": id_}}
        assert api.send("POST", "reminders", fields).status_code == 400
    assert signed_in(viewer).get(f"/reminders/new/?type=NOTE&id={theirs}").status_code == 404

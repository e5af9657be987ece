import re

import pytest

from nexus_site.web.scrolling import LONG_PAGE_SIZE
from tests.support.users import signed_in

FORM = {"title": "Call", "date": "2027-03-23", "time": "18:30", "rrule": "", "note": ""}


@pytest.fixture
def client(viewer):
    return signed_in(viewer, headers={"HX-Request": "true"})


def groups(client, url="/reminders/"):
    shown = client.get(url).context["groups"]
    return [(heading.title, [row.reminder.title for row in rows]) for heading, rows in shown]


def as_opened(client, path):
    """What the edit form sends if it is left alone."""
    form = client.get(f"/{path}/edit/").context["form"]
    values = {name: form[name].value() or "" for name in ("title", "date", "rrule", "note")}
    time = f"{form['time'].value():%H:%M}"
    return values | {"time": time, "version": form.version, "opened": form.opened}


def test_rows_are_grouped_by_the_users_days(client, api, remind):
    remind("2027-04-02T09:00:00Z", title="Far")
    remind("2027-03-22T23:30:00Z", title="After midnight")
    remind("2027-03-22T11:00:00Z", title="Noon")
    remind("2027-03-22T11:30:00", title="Floating")
    remind("2027-01-01T07:00:00Z", title="Missed", rrule="FREQ=DAILY")
    api.ok("POST", f"{remind(title='Finished')}/complete")

    assert groups(client) == [
        ("Due now", ["Missed"]),
        ("Today", ["Floating", "Noon"]),
        ("Tomorrow", ["After midnight"]),
        ("Later", ["Far"]),
    ]
    assert groups(client, "/reminders/archive/") == [("Today", ["Finished"])]
    assert re.search(r"nav-row__count[^>]*>5<", client.get("/reminders/").text)


def test_a_long_list_comes_a_page_at_a_time(client, remind):
    for _ in range(LONG_PAGE_SIZE + 1):
        remind()

    longer = client.get("/reminders/").context["more"].more_url
    assert [len(groups(client, url)[0][1]) for url in ("/reminders/", longer)] == [50, 51]


@pytest.mark.parametrize(
    ("extra", "stored"),
    [({}, "2027-03-23T17:30:00Z"), ({"is_floating": "on"}, "2027-03-23T18:30:00")],
)
def test_the_form_reads_the_users_clock(client, api, extra, stored):
    assert client.post("/reminders/new/", FORM | extra).status_code == 204
    assert api.ok("GET", "reminders")["items"][0]["triggerUtc"] == stored


@pytest.mark.parametrize(
    "bad", [{"title": ""}, {"date": "0001-01-01"}, {"time": "25:00"}, {"rrule": "FREQ=NEVER"}]
)
def test_bad_input_gets_a_message_beside_its_field(client, bad):
    response = client.post("/reminders/new/", FORM | bad)

    assert (response.status_code, list(response.context["form"].errors)) == (422, list(bad))


def test_a_new_title_keeps_what_the_form_cannot_show(client, api, remind):
    kept = {"rrule": "FREQ=DAILY;COUNT=9", "tzid": "Asia/Tokyo"}
    path = remind("2027-03-22T09:00:42Z", **kept)
    assert "Every day, 9 times" in client.get(f"/{path}/edit/").text

    client.post(f"/{path}/edit/", as_opened(client, path) | {"title": "Ring"})
    expected = kept | {"title": "Ring", "triggerUtc": "2027-03-22T09:00:42Z"}
    assert api.ok("GET", path).items() >= expected.items()


def test_a_stale_edit_shows_both_versions(client, api, remind):
    path = remind()
    opened = as_opened(client, path)
    api.ok("PATCH", path, {"title": "Theirs"})

    response = client.post(f"/{path}/edit/", opened | {"title": "Mine"})
    assert [(d.mine, d.theirs) for d in response.context["form"].differences] == [
        ("Mine", "Theirs")
    ]
    assert api.ok("GET", path)["title"] == "Theirs"


@pytest.mark.parametrize(
    ("choice", "until"),
    [
        ("10-minutes", "2027-03-22T08:10:00Z"),
        ("hour", "2027-03-22T09:00:00Z"),
        ("tomorrow", "2027-03-23T08:00:00Z"),
        ("next-week", "2027-03-29T07:00:00Z"),
        ("for-ever", None),
    ],
)
def test_quick_snoozes_follow_the_users_clock(client, api, remind, choice, until):
    path = remind()
    client.post(f"/{path}/snooze/{choice}/")

    assert api.ok("GET", path)["snoozedUntil"] == until


def test_a_chosen_snooze_must_lie_ahead(client, remind):
    response = client.post(f"/{remind()}/snooze/", {"date": "2027-03-22", "time": "08:59"})

    assert list(response.context["form"].errors) == ["time"]


def test_done_in_two_tabs_moves_a_series_on_once(client, api, remind):
    path = remind(rrule="FREQ=DAILY")

    statuses = [client.post(f"/{path}/complete/", {"version": 1}).status_code for _ in range(2)]
    assert (statuses, api.ok("GET", path)["triggerUtc"]) == ([204, 409], "2027-03-23T09:00:00Z")

"""A task or reminder from a day that some months lack."""

from datetime import UTC, datetime

import pytest
import time_machine

from nexus_site.core.kinds import kind_named
from nexus_site.core.use_case import use_case
from nexus_site.features.phrases import Present, read_phrase
from nexus_site.ops.maintenance import format_2
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.reads import catalogue
from tasks_app.reminders.actions import create_reminder
from tasks_app.tasks.actions import create_task
from tests.support.ical import import_file, vcalendar
from tests.support.users import signed_in
from tests.tasks_app.tasks.test_series import submit

KINDS = pytest.mark.parametrize("kind", ["task", "reminder"])
FROM_THE_31ST = ["2027-01-31", "2027-02-28", "2027-03-31", "2027-04-30", "2027-05-31"]


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 1, 20, 7, tzinfo=UTC), tick=False) as traveller:
        yield traveller


def the_open(api, kind):
    status = "BACKLOG" if kind == "task" else "PENDING"
    [item] = api.ok("GET", f"{kind}s?status={status}")["items"]
    return item


def rounds(api, kind, count):
    days = []
    for _ in range(count):
        item = the_open(api, kind)
        days.append((item.get("dueUtc") or item["triggerUtc"])[:10])
        api.ok("PATCH", f"{kind}s/{item['id']}", {"status": "COMPLETED"})
    return days


def when(kind, day):
    return {"dueUtc": day} if kind == "task" else {"triggerUtc": f"{day}T11:00:00Z"}


def say(viewer, kind, words):
    draft = read_phrase(f"Rent {words}", Present(viewer.now, viewer.zone), kind.upper()).draft
    use_case(kind_named(kind.upper()).plain_english.create)(viewer, draft)


@KINDS
@pytest.mark.parametrize("way", ["form", "custom", "words", "api"])
@pytest.mark.parametrize(
    ("unit", "words", "days"),
    [
        ("monthly", "every 31st", FROM_THE_31ST),
        ("monthly", "31 jan every month", FROM_THE_31ST),
        ("monthly", "every 30th", ["2027-01-30", "2027-02-28", "2027-03-30", "2027-04-30"]),
        ("monthly", "29 jan 2028 every month", ["2028-01-29", "2028-02-29", "2028-03-29"]),
        ("monthly", "every 29th", ["2027-01-29", "2027-02-28", "2027-03-29"]),
        (
            "yearly",
            "every 29 feb",
            ["2028-02-29", "2029-02-28", "2030-02-28", "2031-02-28", "2032-02-29"],
        ),
    ],
)
def test_it_takes_a_short_months_last_day_and_returns(api, viewer, kind, way, unit, words, days):
    if way == "api":
        fields = {"title": "Rent", "rrule": f"FREQ={unit.upper()}"}
        api.ok("POST", f"{kind}s", fields | when(kind, days[0]))
    elif way == "words":
        say(viewer, kind, words)
    else:
        typed = {"due_date": days[0], "date": days[0], "time": "12:00", "rrule": unit}
        if way == "custom":
            typed |= {"rrule": "custom", "rrule-frequency": unit.upper()}
        submit(viewer, f"/{kind}s/new/", title="Rent", **typed)

    assert rounds(api, kind, len(days)) == days


@KINDS
def test_words_in_a_short_month_start_at_its_end(api, viewer, clock, kind):
    clock.move_to(datetime(2027, 2, 10, tzinfo=UTC))
    viewer.refresh()
    say(viewer, kind, "every 31st")

    assert rounds(api, kind, 2) == FROM_THE_31ST[1:3]


@KINDS
def test_an_edit_in_a_short_month_keeps_the_31st(api, viewer, kind):
    api.ok(
        "POST", f"{kind}s", {"title": "Rent", "rrule": "FREQ=MONTHLY"} | when(kind, "2027-01-31")
    )
    rounds(api, kind, 1)
    path = f"/{kind}s/{the_open(api, kind)['id']}/"
    submit(viewer, f"{path}edit/", title="The rent", time="15:00", due_time="15:00")

    assert "Every month on the 31st, or the last day" in signed_in(viewer).get(path).text
    assert rounds(api, kind, 2) == FROM_THE_31ST[1:3]


@KINDS
@pytest.mark.parametrize(
    ("first", "days"), [("2027-01-31", ["2027-02-15", "2027-03-15"]), ("2027-01-25", FROM_THE_31ST)]
)
def test_a_series_can_be_moved_to_and_from_the_31st(api, kind, first, days):
    made = api.ok(
        "POST", f"{kind}s", {"title": "Rent", "rrule": "FREQ=MONTHLY"} | when(kind, first)
    )
    whole = {"movesSeries": True} if kind == "task" else {}
    api.ok("PATCH", f"{kind}s/{made['id']}", when(kind, days[0]) | whole)

    assert rounds(api, kind, len(days)) == days


@pytest.mark.parametrize("rule", ["FREQ=MONTHLY", "FREQ=MONTHLY;BYMONTHDAY=31"])
def test_an_imported_rule_still_skips_short_months(api, viewer, rule):
    todo = ("UID:a", "SUMMARY:Rent", "DUE;VALUE=DATE:20270131", f"RRULE:{rule}")
    import_file(viewer, vcalendar("\r\n".join(("BEGIN:VTODO", *todo, "END:VTODO"))))
    submit(viewer, f"/tasks/{the_open(api, 'task')['id']}/edit/", title="The rent")

    assert rounds(api, "task", 3) == ["2027-01-31", "2027-03-31", "2027-05-31"]


@KINDS
@pytest.mark.parametrize("rule", ["FREQ=MONTHLY", "FREQ=MONTHLY;COUNT=5;BYMONTHDAY=31"])
def test_the_upgrade_mends_what_format_1_made(table, api, viewer, kind, rule):
    viewer.actor = viewer.actor.through("format 1")
    if kind == "task":
        create_task(viewer, title="Rent", rrule=rule, due_utc="2027-01-31")
    else:
        create_reminder(viewer, title="Rent", rrule=rule, trigger_utc="2027-01-31T11:00:00Z")
    format_2.migrate(table)
    catalogue.forget_user(viewer.user_id)

    assert list(check_data()) == []
    assert rounds(api, kind, 5) == FROM_THE_31ST

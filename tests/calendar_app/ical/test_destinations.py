"""A file's events never land in a calendar, or in public, by the calendar's name alone."""

import pytest

from calendar_app.actions.calendars import create_calendar
from calendar_app.publication import publish
from calendar_app.repositories import calendars, events
from nexus_site.features.imports.actions import preview_parts
from nexus_site.lib.errors import InvalidInput
from tests.support.ical import import_file, vcalendar, vevent
from tests.support.task_imports import counts, imported, upload

PUBLIC = "into “Work”. It is published, so anyone with its address can see them."


def ics(*titles, place="Here"):
    days = {title: f"DTSTART:202703{10 + ord(title) % 10}T100000Z" for title in titles}
    lines = ((f"UID:{it}", f"SUMMARY:{it}", days[it], f"DESCRIPTION:{place}") for it in titles)
    return vcalendar(*(vevent(*each) for each in lines))


def csv(*titles, place="Here"):
    rows = (f"{title},2027-03-22,10:00,{place}" for title in titles)
    return "\n".join(["Subject,Start Date,Start Time,Description", *rows]).encode()


@pytest.fixture(params=[ics, csv])
def write(request):
    return request.param


def contents(viewer):
    viewer.refresh()
    found = list(events.every(viewer))
    return {
        calendar.name: "".join(sorted(it.title for it in found if it.calendar_id == calendar.id))
        for calendar in calendars.every(viewer)
    }


def preview(viewer, data, **answers):
    viewer.refresh()
    return preview_parts(viewer, upload("Work.txt", data, **answers))[0][1]


def said(job):
    return [outcome.text for outcome in job.outcomes]


def test_a_calendar_of_the_same_name_is_left_alone(viewer, write):
    publish(viewer, create_calendar(viewer, name="Work").id)
    assert "Events go into a new calendar, “Work (2)”." in preview(viewer, write(*"AB")).notes

    job = imported(viewer, "Work.txt", write(*"AB"))
    imported(viewer, "Work.txt", write(*"BCDE"))

    assert said(job) == ["Events went into a new calendar, “Work (2)”."]
    assert contents(viewer) == {"Work": "", "Work (2)": "ABCDE"}


def test_unrelated_files_of_one_name_stay_apart_and_each_is_known_again(viewer, write):
    for name, titles in [("Work", "AB"), ("Work", "CD"), ("Work", "CDE"), ("Renamed", "ABF")]:
        imported(viewer, f"{name}.txt", write(*titles))

    assert contents(viewer) == {"Work": "ABF", "Work (2)": "CDE"}


def test_numbered_uids_do_not_make_two_files_one(viewer):
    imported(viewer, "Work.ics", ics("A").replace(b"UID:A", b"UID:1"))
    imported(viewer, "Work.ics", ics("B").replace(b"UID:B", b"UID:1"))

    assert contents(viewer) == {"Work": "A", "Work (2)": "B"}


def test_the_next_version_of_a_published_import_says_where_it_goes(viewer, write):
    imported(viewer, "Work.txt", write(*"AB"))
    publish(viewer, next(calendars.every(viewer)).id)

    shown = preview(viewer, write(*"AC", place="There"))
    job = imported(viewer, "Work.txt", write(*"AC", place="There"))

    assert (shown.warnings, shown.replaced) == ([f"Events go {PUBLIC}"], ["Event: A"])
    assert (said(job), counts(job)) == ([f"Events went {PUBLIC}"], (1, 1, 0))
    assert preview(viewer, write(*"AC", place="There")).replaced == []


@pytest.mark.parametrize(
    ("answer", "expected"), [("yes", {"Work": "ABC"}), ("NO", {"Work": "AB", "Work (2)": "ABC"})]
)
def test_adding_to_ones_own_published_calendar_needs_an_answer(viewer, write, answer, expected):
    work = create_calendar(viewer, name="Work")
    publish(viewer, work.id, is_busy_only=True)
    assert said(import_file(viewer, write(*"AB"), work.id)) == [f"Events went {PUBLIC}"]
    assert counts(imported(viewer, "Work.txt", write(*"AB"))) == (0, 0, 2)

    with pytest.raises(InvalidInput, match="Set published to YES") as refusal:
        imported(viewer, "Work.txt", write(*"ABC"))
    for _ in range(2):
        imported(viewer, "Work.txt", write(*"ABC"), published=answer)

    assert (refusal.value.field, contents(viewer)) == ("published", expected)


def test_an_invitation_says_that_it_lands_in_public(viewer):
    publish(viewer, create_calendar(viewer, name="Work").id)
    invitation = vcalendar("METHOD:REQUEST", vevent())

    assert preview(viewer, invitation).warnings == [f"Events go {PUBLIC}"]
    assert f"Events went {PUBLIC}" in said(imported(viewer, "a.ics", invitation))

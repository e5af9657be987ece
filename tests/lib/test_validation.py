"""What pydantic refuses reaches the user as a plain sentence, by every way in."""

from typing import get_args

import pytest
from pydantic_core.core_schema import ErrorType

from nexus_site.lib.validation import refusal_from
from tests.support.dav import ics
from tests.support.task_imports import imported
from tests.support.users import signed_in


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("tasks", {}, "The title must be given."),
        ("tasks", {"title": 5}, "The title must be text."),
        ("tasks", {"title": "A", "priority": "x"}, "The priority must be a whole number."),
        ("tasks", {"title": "A", "priority": 9}, "The priority must be 1, 2, 3, 4 or 5."),
        ("tasks", {"title": "A", "labels": "a"}, "The labels must be a list."),
        ("tasks", {"title": "A", "labels": [1]}, "Each of the labels must be text."),
        ("tasks", {"title": "A", "effortMinutes": -1}, "The effort in minutes must be at least 0."),
        ("notes", {"tags": list(map(str, range(51)))}, "The tags can have at most 50 entries."),
        ("notes", {"spaceId": "a" * 129}, "The space id can have at most 128 characters."),
        ("notes", {"journalDate": "x"}, "The journal date must be a date, like 2027-03-22."),
        ("tasks", {"title": "A", "isSomeday": 7}, "The switch “isSomeday” must be true or false."),
        ("notes", [], "The input must be an object with named fields."),
    ],
)
def test_the_api_names_the_field_and_the_limit(api, path, fields, message):
    assert api.send("POST", path, fields).json()["message"] == message


def test_a_query_names_them_too(api):
    refusal = api.send("GET", "agenda?from=2027-03-22&days=0").json()

    assert refusal["message"] == "The number of days must be at least 1."
    assert refusal["field"] == "days"


def test_so_do_a_page_caldav_and_an_import_report(viewer, dav):
    note = {"title": "A", "color": "blue", "tags": ",".join(map(str, range(51)))}
    assert "The tags can have at most 50" in signed_in(viewer).post("/notes/new/", note).text

    dav.make_calendar("work/")
    refusal = dav.put("work/a.ics", ics("u" * 2001))
    assert "The UID can have at most 2,000 characters." in refusal.text

    skipped = (f"EXDATE:{year}0322T110000Z" for year in range(2027, 7100))
    series = ics("u", "DTSTART:20270322T110000Z", "RRULE:FREQ=YEARLY", *skipped)
    [problem] = imported(viewer, "a.ics", series).problems
    assert problem.endswith("The skipped dates can have at most 5,000 entries.")


def test_no_kind_of_error_is_left_in_pydantics_words():
    limits = dict.fromkeys(
        ("max_length", "min_length", "gt", "ge", "lt", "le", "decimal_places", "expected"), 1
    )
    for kind in set(get_args(ErrorType)) - {"value_error"}:
        error = {"type": kind, "loc": ("budget", "amount"), "msg": "Input should", "ctx": limits}
        assert refusal_from(error).message.startswith("The amount in the budget ")

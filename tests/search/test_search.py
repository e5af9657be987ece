from datetime import timedelta
from urllib.parse import urlencode

import pytest

from calendar_app.actions.calendars import create_calendar, delete_calendar
from calendar_app.actions.events import create_event
from nexus_site.reads import catalogue
from nexus_site.reads.search import SearchQuery, search
from notes_app.actions import create_note, delete_note, edit_note
from tests.calendar_app.support import weekly
from tests.support.ical import import_file, vcalendar, vevent


def results(viewer, text):
    viewer.refresh()
    return search(viewer, SearchQuery.parse(text, viewer.today), 20)


def titles(viewer, text):
    return [hit.reference.title for hit in results(viewer, text).hits]


def marks(parts):
    return [part.text for part in parts if part.is_marked]


def test_every_kind_is_found_by_title_text_place_and_tag_even_when_archived(viewer, api):
    at = "2027-03-22T09:00:00Z"
    api.ok("POST", "events", {"title": "E", "location": "Harbour", "startUtc": at})
    api.ok("POST", "tasks", {"title": "T", "labels": ["harbour"], "status": "ARCHIVED"})
    api.ok("POST", "reminders", {"title": "R", "note": "To the harbour", "triggerUtc": at})
    api.ok("POST", "notes", {"title": "Harbour", "status": "ARCHIVED"})

    assert sorted(titles(viewer, "harb")) == ["E", "Harbour", "R", "T"]
    assert titles(viewer, "harb")[0] == "Harbour"
    assert titles(viewer, "harb type:reminders") == ["R"]
    assert titles(viewer, "#Harbour") == ["T"]


@pytest.mark.parametrize(
    ("title", "text", "marked"),
    [
        ("Große Cafe\u0301s", "GROSSE café", ["Große", "Cafe\u0301"]),
        ("Łódź", "lodz", ["Łódź"]),
        ("明天的项目会议记录", "会议", ["会议"]),
        ("来週のミーティング", "ﾐｰﾃｨﾝｸﾞ", ["ミーティング"]),
        ("회의록", "회의", ["회의"]),
        ("Learn C++", "c++", ["C++"]),
        ("Salt and pepper", '"salt AND pep*', ["Salt", "and", "pep"]),
        ("Note: this", ":", []),
        ("before:lunch", "before:lunch", ["before:lunch"]),
    ],
)
def test_words_match_however_they_are_written(viewer, title, text, marked):
    create_note(viewer, title="Cats 议会")
    create_note(viewer, title=title)

    (hit,) = results(viewer, text).hits

    assert (hit.reference.title, marks(hit.title)) == (title, marked)


def test_no_query_is_an_error(viewer, api):
    create_note(viewer, title="Plain")
    for text in [
        '"',
        "*",
        "NEAR(a b)",
        "title:",
        "#",
        "-",
        "\0",
        "^a",
        "after:9999",
        "a OR",
        "ßßß",
    ]:
        assert api.ok("GET", f"search?{urlencode({'q': text})}")["items"] == []
    assert api.send("GET", f"search?q={'a' * 501}").status_code == 400
    assert api.send("GET", "search?q=a&cursor=x").status_code == 400


def test_a_near_spelling_is_tried_only_when_nothing_matches(viewer):
    create_note(viewer, title="Budget review")
    for slip in ("budgte rev", "vudget rev", "udget rev"):
        assert results(viewer, slip).near_spelling == "budget rev"

    create_note(viewer, title="Budgte review")

    assert titles(viewer, "budgte") == ["Budgte review"]
    assert results(viewer, "budgte").near_spelling == ""


def test_an_excerpt_leaves_out_markdowns_marks_but_not_a_comparison(viewer):
    create_note(viewer, title="Plan", body="Keep `old.txt`. ==Frozen.== ~~Soon~~ if a == b or c==d")

    (hit,) = results(viewer, "frozen").hits

    assert hit.plain_excerpt == "Keep old.txt. Frozen. Soon if a == b or c==d"


def test_an_excerpt_shows_the_match_deep_in_a_long_text(viewer):
    create_note(viewer, title="Long", body=f"{'über ' * 9000}the **needle** here {'x ' * 200}")

    (hit,) = results(viewer, "needle").hits

    assert marks(hit.excerpt) == ["needle"]
    assert "the needle here" in "".join(part.text for part in hit.excerpt)


def test_nearer_events_come_first_and_dates_narrow_them(viewer):
    for days in (-300, 2, 40):
        create_event(viewer, title=f"Dentist {days}", start_utc=viewer.today + timedelta(days))
    day = viewer.today + timedelta(2)

    assert titles(viewer, "dentist") == ["Dentist 2", "Dentist 40", "Dentist -300"]
    assert titles(viewer, f"dentist after:{day}") == ["Dentist 2", "Dentist 40"]
    assert titles(viewer, f"dentist before:{day}") == ["Dentist -300"]
    assert titles(viewer, f"dentist after:{day + timedelta(1)}") == ["Dentist 40"]


def test_a_series_is_found_once_as_its_next_occurrence(viewer, api):
    first = viewer.today - timedelta(12)
    series = weekly(viewer, start_utc=first)
    api.ok("PATCH", f"events/{series.id}/instances/{first}", {"location": "Roof"})

    (upcoming,) = results(viewer, "yoga").hits
    (changed,) = results(viewer, "roof").hits

    assert upcoming.page_url == f"/calendar/day/{first + timedelta(14)}/"
    assert (changed.reference.id, changed.reference.recurrence_id) == (series.id, first)
    assert titles(viewer, "yoga after:today before:tomorrow") == []


def test_a_series_with_many_matching_occurrences_leaves_room_for_other_items(viewer):
    starts = [f":203003{day:02d}T090000Z" for day in range(1, 10)]
    series = vevent("SUMMARY:Band night", f"DTSTART{starts[0]}", "RRULE:FREQ=DAILY;COUNT=9")
    changed = [vevent("SUMMARY:Band gig", f"RECURRENCE-ID{at}", f"DTSTART{at}") for at in starts]
    later = vevent("UID:later", "SUMMARY:Band tour", "DTSTART:20310301T090000Z")
    import_file(viewer, vcalendar(series, *changed, later))
    create_note(viewer, title="Strings", body="For the band")
    viewer.refresh()

    query = SearchQuery.parse("band", viewer.today)
    pages = [search(viewer, query, 1, offset) for offset in range(3)]

    assert [(page.hits[0].reference.title, page.has_more) for page in pages] == [
        ("Band gig", True),
        ("Band tour", True),
        ("Strings", False),
    ]


def test_a_deleted_calendar_takes_its_events_out_at_once(viewer):
    create_calendar(viewer, name="Kept")
    calendar = create_calendar(viewer, name="Club")
    weekly(viewer, calendar_id=calendar.id)
    assert titles(viewer, "yoga") == ["Yoga"]

    delete_calendar(viewer, calendar.id)

    assert titles(viewer, "yoga") == []
    assert catalogue.titled(viewer, ["Yoga"]) == {}


def test_deleted_text_leaves_the_files(viewer, settings):
    def stored():
        catalogue.refresh(viewer)
        files = (settings.NEXUS_DATA_DIR / "catalogues").glob(f"{viewer.user_id}.*")
        return b"".join(file.read_bytes() for file in files)

    create_note(viewer, title="Kept")
    note = create_note(viewer, body="zanzibar")
    assert b"anzibar" in stored()
    edit_note(viewer, note.id, body="quixotic")
    assert b"uixotic" in stored()

    delete_note(viewer, note.id)

    assert b"anzibar" not in stored()
    assert b"uixotic" not in stored()


def test_deleting_the_catalogue_loses_nothing_and_older_layouts_go(viewer, settings):
    create_note(viewer, title="Yoga mat")
    weekly(viewer)
    before = results(viewer, "yoga")
    folder = settings.NEXUS_DATA_DIR / "catalogues"
    for file in folder.glob(f"{viewer.user_id}.*"):
        file.unlink()
    older = folder / f"{viewer.user_id}.{viewer.revision.epoch}.1.sqlite3"
    older.touch()

    assert results(viewer, "yoga") == before
    assert len(before.hits) == 2
    assert not older.exists()


def test_the_api_pages_through_every_result_once(viewer, api):
    made = {create_note(viewer, title="Same", body="Some text").id for _ in range(3)}

    first = api.ok("GET", "search?q=same&limit=2")
    second = api.ok("GET", f"search?q=same&limit=2&cursor={first['next']}")

    assert sorted(item["id"] for item in first["items"] + second["items"]) == sorted(made)
    assert second["next"] is None
    assert second["items"][0].items() >= {"type": "NOTE", "excerpt": "Some text"}.items()

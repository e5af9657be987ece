import csv
import io
import zipfile

import pytest

from lists_app.importing import csv_out, importers
from nexus_site.features.imports.actions import preview_parts
from nexus_site.features.imports.importers import importers_for
from nexus_site.lib.errors import InvalidInput
from tests.lists_app.helpers import OneList
from tests.support.task_imports import counts, imported, undone, upload

LIST = """Letterboxd list export v7
Date,Name,Tags,URL,Description
2026-03-01,"Rain, mostly","weather, slow",https://boxd.it/L1,"Wet <b>films</b>.

Position, Name, Year are not all."
,,,,
Position,Name,Year,URL,Description
2,"Tide, The",1998,https://boxd.it/b,
1,Amélie's Kite,2001,https://boxd.it/a,"First.

Then ""more""."
3,Untitled Project,,https://boxd.it/c,
"""
FILMS = "Date,Name,Year,Letterboxd URI"
EXPORT = {
    "profile.csv": "Date Joined,Username\n2020-01-01,ada\n",
    "watchlist.csv": f"{FILMS}\n2026-01-01,Northbound,2024,https://boxd.it/n\n",
    "watched.csv": f'{FILMS}\n2026-01-01,"Tide, The",1998,https://boxd.it/b\n'
    "2026-01-02,1917 Days,2019,https://boxd.it/d\n",
    "ratings.csv": f'{FILMS},Rating\n2026-01-01,"Tide, The",1998,https://boxd.it/b,4.5\n',
    "diary.csv": f"{FILMS},Rating,Rewatch,Tags,Watched Date\n"
    '2025-01-01,"Tide, The",1998,https://boxd.it/e1,2,,,2024-12-31\n'
    "2025-01-03,Diary Only,1980,https://boxd.it/e2,0.5,,,2025-01-02\n",
    "deleted/diary.csv": f"{FILMS},Rating\n2025-01-01,Regretted,1990,https://boxd.it/r,1\n",
    "deleted/lists/old.csv": LIST.replace("L1", "L0"),
    "likes/lists.csv": "Date,Content\n",
    "lists/rain-mostly.csv": LIST,
}
IMDB = """Position,Const,Created,Modified,Description,Title,Original Title,URL,Title Type,\
IMDb Rating,Runtime (mins),Year,Genres,Your Rating,Date Rated
1,tt0000011,2026-01-01,2026-01-01,Go early,The Long Tide,La longue marée,u,Movie,8.1,131,1998,\
"Drama, Mystery",7,2026-02-01
2,tt0000022,2026-01-01,2026-01-01,,Long Nights,Long Nights,u,TV Series,9.0,48,2015,Crime,,
3,tt0000033,2026-01-01,2026-01-01,,Nachtzug,Nachtzug,u,Fernsehserie,7.0,,2001,,,
4,tt0000044,2026-01-01,2026-01-01,,Quest,Quest,u,videoGame,7.0,,2011,,,
"""


def zipped(files, folder=""):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(folder + name, text)
    return content.getvalue()


def lists_of(api, *fields):
    return {
        each["title"]: [
            tuple(item[name] for name in fields) if fields else item["title"]
            for item in api.ok("GET", f"lists/{each['id']}/items")["items"]
        ]
        for each in api.ok("GET", "lists")["items"]
    }


@pytest.mark.parametrize("folder", ["", "letterboxd-ada-2026/"])
def test_letterboxds_zip_brings_lists_and_ratings(viewer, api, folder):
    job = imported(viewer, "export.zip", zipped(EXPORT, folder))

    assert job.problems == ()
    assert lists_of(api, "title", "year", "isDone", "rating") == {
        "Watchlist": [("Northbound", 2024, False, None)],
        "Rain, mostly": [
            ("Amélie's Kite", 2001, False, None),
            ("Tide, The", 1998, True, 4.5),
            ("Untitled Project", None, False, None),
        ],
        "Watched": [
            ("Tide, The", 1998, True, 4.5),
            ("1917 Days", 2019, True, None),
            ("Diary Only", 1980, True, 0.5),
        ],
    }


def test_a_list_file_keeps_its_texts_and_stays_private(viewer, api):
    imported(viewer, "rain.csv", LIST)

    [made] = api.ok("GET", "lists")["items"]
    assert (made["tags"], made["visibility"]) == (["slow", "weather"], "PRIVATE")
    assert made["description"].split() == [
        "Wet",
        "**films**.",
        "Position,",
        "Name,",
        "Year",
        "are",
        "not",
        "all.",
    ]
    assert lists_of(api, "curatorNote")["Rain, mostly"][0] == ('First.\n\nThen "more".',)


def test_twice_doubles_nothing_and_a_later_export_adds_what_is_new(viewer, api):
    imported(viewer, "export.zip", zipped(EXPORT))
    before = lists_of(api)

    assert counts(imported(viewer, "export.zip", zipped(EXPORT)))[:2] == (0, 0)
    assert counts(imported(viewer, "rain.csv", LIST))[:2] == (0, 0)
    later = EXPORT | {"lists/rain-mostly.csv": LIST + "4,Monsoon,2005,https://boxd.it/m,\n"}
    later["ratings.csv"] = later["ratings.csv"].replace("4.5", "3")
    assert counts(imported(viewer, "export.zip", zipped(later)))[:2] == (1, 1)

    assert lists_of(api) == before | {"Rain, mostly": [*before["Rain, mostly"], "Monsoon"]}
    assert lists_of(api, "rating")["Watched"][0] == (3,)


def test_undo_takes_back_lists_and_ratings_and_the_users_own_rating_stays(viewer, api):
    own = OneList(viewer, title="Mine")
    own.add("Tide, The", year=1998, rating=2)
    own.add("1917 Days", year=2019)
    viewer.refresh()
    job = imported(viewer, "export.zip", zipped(EXPORT))
    assert lists_of(api, "isDone", "rating")["Mine"] == [(True, 2), (True, None)]

    assert undone(viewer, job).problems == ()

    assert lists_of(api, "isDone", "rating") == {"Mine": [(False, 2), (False, None)]}


@pytest.mark.parametrize("text", [LIST, IMDB])
def test_a_deleted_list_comes_back_whole(viewer, api, text):
    imported(viewer, "a.csv", text)
    before = lists_of(api)
    api.ok("DELETE", f"lists/{api.ok('GET', 'lists')['items'][0]['id']}")
    viewer.refresh()

    imported(viewer, "a.csv", text)

    assert lists_of(api) == before


def test_imdbs_list_is_known_again_under_another_random_name(viewer, api):
    imported(viewer, "0f8fad5b-d9cb-469f-a165-70867728950e.csv", IMDB)
    again = imported(viewer, "7c9e6679-7425-40de-944b-e07fc1f90ae7.csv", IMDB)

    assert counts(again)[:2] == (0, 0)
    assert lists_of(api, "kind", "imdbId", "minutes", "genres", "curatorNote", "rating") == {
        "From IMDb": [
            ("MOVIE", "tt0000011", 131, ["Drama", "Mystery"], "Go early", 3.5),
            ("SHOW", "tt0000022", 48, ["Crime"], "", None),
            ("SHOW", "tt0000033", None, [], "", None),
            ("OTHER", "tt0000044", None, [], "", None),
        ]
    }


def test_two_files_of_one_name_stay_two_lists(viewer, api):
    imported(viewer, "films.csv", "Title,Year\nA,2001\nB,2002\n")
    imported(viewer, "films.csv", "Title,Year\nC,2003\nD,2004\n")

    assert [each["itemCount"] for each in api.ok("GET", "lists")["items"]] == [2, 2]


def test_a_spreadsheet_is_read_as_people_type_it(viewer, api):
    text = (
        "My films\n\nFilm;Year;Runtime;Rating;Watched\nA;1.998;2h 11m;4,5;\n"
        "B;2015–2019;48 min;★★½;no\nC;soon;1:30;;03/04/2026\n;2001;;;\n"
    )
    job = imported(viewer, "to_see.csv", text)

    assert lists_of(api, "year", "minutes", "rating", "isDone") == {
        "To see": [(1998, 131, 4.5, True), (2015, 48, 2.5, False), (None, 90, None, True)]
    }
    assert job.problems == (
        "Line 7 was left out. It has no title.",
        "The list item “C”: Line 6: “soon” is not a year.",
    )


def test_a_row_of_totals_does_not_make_the_ratings_out_of_ten(viewer, api):
    imported(viewer, "a.csv", "Title,Year,Rating\nThe\u00a0A,2001,\uff14\nB,2002,3\nTotal,,7\n")
    imported(viewer, "b.csv", "Title,Year,Rating\nC,2003,4\n", ratingScale="10")

    assert lists_of(api, "title", "rating") == {"A": [("The A", 4), ("B", 3)], "B": [("C", 2)]}


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Title,Year", "watchlist-csv"),
        ("Name,Genre,Notes,Rating", "watchlist-csv"),
        ("Title,Author,ISBN", "watchlist-csv"),
        ("Const,Your Rating,Date Rated,Title", "imdb"),
        (FILMS, "letterboxd"),
        ("Title,Notes", "task-csv"),
        ("Title,Year,Due Date", "task-csv"),
        ("Title,Year,Status,Priority", "task-csv"),
        ("Task,Genre,Rating", "task-csv"),
        ("Title,Genre,Status", "task-csv"),
        ("Title,Year,Category", "task-csv"),
        ("Title,Kind", "task-csv"),
        ("Title,Released,Effort", "task-csv"),
        ("Titel,Jahr,Erledigt", "task-csv"),
        ("Title,Watchers,Watched By", "task-csv"),
        ("Title,Date,Genre", "calendar-csv"),
        ("Title,Start Date,Start Time,Director,IMDb", "calendar-csv"),
        ("Title,Year,imdbID,Tags", "watchlist-csv"),
        ("Film,Year,Date,Time,Notes", "watchlist-csv"),
    ],
)
def test_a_table_of_tasks_stays_with_the_tasks(header, name):
    assert [each.name for each in importers_for(upload("a.csv", f"{header}\n"))] == [name]


@pytest.mark.parametrize(
    ("header", "usual", "other"),
    [("Title,Year", "TITLES", "TASKS"), ("Title,Genre,Status", "TASKS", "TITLES")],
)
def test_the_preview_asks_what_a_table_in_doubt_holds(viewer, api, header, usual, other):
    text = f"{header}\nTide\n"
    for answers in ({}, {"tableOf": other}):
        [(_, preview)] = preview_parts(viewer, upload("a.csv", text, **answers))
        assert [(it.name, it.default) for it in preview.questions] == [("tableOf", usual)]

    imported(viewer, "a.csv", text, tableOf=other)

    made = {"TITLES": api.ok("GET", "lists")["items"], "TASKS": api.ok("GET", "tasks")["items"]}
    assert (len(made[usual]), len(made[other])) == (0, 1)
    with pytest.raises(InvalidInput, match="Set tableOf to"):
        imported(viewer, "a.csv", text, tableOf="EVENTS")


def test_the_preview_counts_in_words_and_asks_what_a_renamed_file_holds(viewer):
    file = upload("films (1).csv", EXPORT["watched.csv"], films="WATCHED")

    preview = importers.LetterboxdImporter().preview(viewer, file)

    assert preview.summary == "1 list, 2 list items and 2 watched titles"
    assert [question.name for question in preview.questions] == ["films"]


def test_past_the_limit_a_list_is_refused_and_a_history_goes_on(viewer, api, monkeypatch):
    monkeypatch.setattr(importers, "MAX_ITEMS", 1)

    with pytest.raises(InvalidInput, match="at most 1 items"):
        imported(viewer, "rain.csv", LIST)
    imported(viewer, "watched.csv", EXPORT["watched.csv"])

    assert lists_of(api) == {"Watched": ["Tide, The"], "Watched 2": ["1917 Days"]}


def test_the_csv_is_for_letterboxd_safe_in_a_spreadsheet_and_comes_back(viewer, stranger):
    films = OneList(viewer, visibility="SITE")
    films.add('=HYPERLINK("x")', year=1998, tmdbId=11, curatorNote="-a\nb\\", rating=4.5)
    films.add("Long Nights", kind="SHOW", tmdbId=11, imdbId="tt0000022", genres=["Crime"])
    other = films.seen_by(stranger)

    own, theirs = (
        it.api.send("GET", f"{films.path}/export.csv").getvalue() for it in (films, other)
    )

    first, second = csv.DictReader(io.StringIO(own.decode("utf-8-sig")))
    assert (first["Title"], first["Year"], first["Rating"]) == ('\'=HYPERLINK("x")', "1998", "4.5")
    assert (first["tmdbID"], second["tmdbID"], second["imdbID"]) == ("11", "", "tt0000022")
    assert b"4.5" not in theirs
    stranger.refresh()
    imported(stranger, "films.csv", own)
    fields = "kind", "title", "year", "genres", "curatorNote", "rating", "isDone"
    assert lists_of(other.api, *fields) == lists_of(films.api, *fields)


def test_a_csv_past_letterboxds_limit_comes_in_parts(viewer, client, monkeypatch):
    monkeypatch.setattr(csv_out, "MOST_BYTES", 250)
    films = OneList(viewer, "A", "B", "C", "D")

    archive = zipfile.ZipFile(io.BytesIO(client.get(f"{films.url}export.csv").getvalue()))

    parts = [archive.read(name).decode("utf-8-sig") for name in archive.namelist()]
    assert len(parts) > 1
    assert [row["Title"] for it in parts for row in csv.DictReader(io.StringIO(it))] == [*"ABCD"]


def test_a_letterboxd_note_loses_its_tags_and_gains_no_markdown(viewer, api):
    note = "Bring <i>tissues</i> &amp; 2*2_cups."
    imported(viewer, "rain.csv", LIST.replace("First.", note).encode())

    notes = lists_of(api, "curatorNote")["Rain, mostly"]
    assert notes[0] == ('Bring tissues & 2*2_cups.\n\nThen "more".',)

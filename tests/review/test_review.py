"""The week of Monday 1 March 2027, reviewed on its Friday in Berlin."""

from datetime import UTC, date, datetime

import pytest
import time_machine

from nexus_site.features.undo.actions import undo
from nexus_site.web import review_sections
from nexus_site.web.review_sections import ReviewSection, week_to_review
from notes_app.review_note import rewritten
from tasks_app.review.report import report_on
from tests.support.users import signed_in


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 3, 5, 15, tzinfo=UTC)) as traveller:
        yield traveller


@pytest.fixture
def browser(viewer):
    return signed_in(viewer, headers={"HX-Request": "true"})


def task(api, title, *blocks, **fields):
    made = api.ok("POST", "tasks", {"title": title} | fields)["id"]
    for day in blocks:
        times = {"startUtc": f"2027-03-{day}T09:00:00Z", "endUtc": f"2027-03-{day}T10:00:00Z"}
        api.ok("POST", "blocks", {"taskId": made} | times)
    return made


def report(viewer):
    viewer.refresh()
    return report_on(viewer, week_to_review(viewer, date(2027, 3, 1)))


def decide(browser, task_id, verdict):
    return browser.post(f"/tasks/review/2027-03-01/{task_id}/", {"verdict": verdict})


def finish(browser, api, **fields):
    answer = browser.post("/notes/review/2027-03-01/", fields)
    (note,) = api.ok("GET", "notes")["items"]
    return answer, note


def test_what_was_done_what_slipped_and_the_time_by_space(api, viewer, clock):
    work = api.ok("POST", "spaces", {"title": "Work"})["id"]
    project = api.ok("POST", "projects", {"title": "Launch", "spaceId": work})["id"]
    clock.move_to(datetime(2027, 3, 3, 15, tzinfo=UTC))
    api.ok(
        "PATCH",
        f"tasks/{task(api, 'Slides', '02', '04', projectId=project)}",
        {"status": "COMPLETED"},
    )
    task(api, "Call", status="COMPLETED", effortMinutes=15)
    clock.move_to(datetime(2027, 3, 5, 15, tzinfo=UTC))
    task(api, "Missed", "03", spaceId=work)
    task(api, "Late", dueUtc="2027-02-20", effortMinutes=30)
    task(api, "Sunday", dueUtc="2027-03-07")
    task(api, "Chosen", chosenWeek="2027-03-01")
    task(api, "Next week", "08", dueUtc="2027-03-08")
    task(api, "Undated")

    found = report(viewer)
    assert [each.title for each in found.done] == ["Slides", "Call"]
    left = {each.task.title: each.has_slipped for each in found.leftovers}
    assert left == {"Missed": True, "Late": True, "Sunday": False, "Chosen": False}
    tallies = [
        (it.title, it.done_tasks, it.planned_tasks, it.done_minutes, it.planned_minutes)
        for it in found.tallies
    ]
    assert tallies == [("Work", 1, 2, 60, 120), ("No space", 1, 4, 15, 45)]


def test_tasks_past_those_that_are_listed_still_count(api, viewer, browser, monkeypatch):
    for module in ("report", "views"):
        monkeypatch.setattr(f"tasks_app.review.{module}.MOST_LISTED", 1)
    work = api.ok("POST", "spaces", {"title": "Work"})["id"]
    project = api.ok("POST", "projects", {"title": "Launch", "spaceId": work})["id"]
    for place in ({"projectId": project}, {"spaceId": work}, {}):
        task(api, "Call", status="COMPLETED", effortMinutes=15, **place)

    found = report(viewer)

    assert (len(found.done), found.done_count) == (1, 3)
    tallies = [(it.title, it.done_tasks, it.done_minutes) for it in found.tallies]
    assert tallies == [("Work", 2, 30), ("No space", 1, 15)]
    assert "- and 2 more" in finish(browser, api)[1]["body"]


@pytest.mark.parametrize(
    ("verdict", "wanted"),
    [
        ("KEPT", {"chosenWeek": "2027-03-08", "dueUtc": "2027-03-03"}),
        ("POSTPONED", {"snoozedUntil": "2027-03-15", "dueUtc": "2027-03-17"}),
        ("SOMEDAY", {"isSomeday": True, "dueUtc": None}),
        ("DROPPED", {"status": "ARCHIVED", "completedAt": None}),
    ],
)
def test_a_verdict_keeps_its_row_and_can_be_undone(api, viewer, browser, verdict, wanted):
    late = task(api, "Late", dueUtc="2027-03-03")
    before = api.ok("GET", f"tasks/{late}")
    for _ in range(2):
        assert decide(browser, late, verdict).status_code == 204
    assert wanted.items() <= api.ok("GET", f"tasks/{late}").items()
    assert (report(viewer).slipped_count, report(viewer).undecided_count) == (1, 0)
    assert f'data-verdict="{verdict}"' in browser.get("/review/").text

    undo(viewer, viewer.revision.number)
    after = api.ok("GET", f"tasks/{late}")
    assert {name for name in after if after[name] != before[name]} <= {"version", "updatedAt"}


def test_a_dropped_task_can_be_kept_after_all_and_comes_up_next_week(api, browser, clock):
    chosen = task(api, "Chosen", chosenWeek="2027-03-01")
    decide(browser, chosen, "DROPPED")
    decide(browser, chosen, "KEPT")
    assert api.ok("GET", f"tasks/{chosen}")["status"] == "BACKLOG"
    clock.move_to(datetime(2027, 3, 12, 15, tzinfo=UTC))
    assert "1 to decide" in browser.get("/review/").text


@pytest.mark.parametrize("rrule", [None, "FREQ=WEEKLY;COUNT=5"])
@pytest.mark.parametrize("first", ["POSTPONED", "SOMEDAY", "DROPPED"])
def test_a_second_verdict_starts_from_the_dates_that_the_task_had(api, browser, first, rrule):
    dates = {"startUtc": "2027-03-01", "dueUtc": "2027-03-03", "rrule": rrule}
    late = task(api, "Late", **dates)
    for _ in range(2):
        decide(browser, late, first)
        api.ok("PATCH", f"tasks/{late}", {"priority": 1})
        decide(browser, late, "KEPT")
        assert dates.items() <= api.ok("GET", f"tasks/{late}").items()


def test_a_second_verdict_brings_back_an_anchor_but_leaves_a_date_set_by_hand(api, browser):
    flight = api.ok("POST", "events", {"title": "Flight", "startUtc": "2027-03-06"})["id"]
    pack = task(api, "Pack", anchor={"type": "EVENT", "id": flight, "offsetMinutes": 0})
    decide(browser, pack, "SOMEDAY")
    decide(browser, pack, "KEPT")
    api.ok("PATCH", f"events/{flight}", {"startUtc": "2027-03-07"})
    assert api.ok("GET", f"tasks/{pack}")["dueUtc"] == "2027-03-07"

    decide(browser, pack, "POSTPONED")
    api.ok("PATCH", f"tasks/{pack}", {"dueUtc": "2027-04-01"})
    decide(browser, pack, "KEPT")
    assert api.ok("GET", f"tasks/{pack}")["dueUtc"] == "2027-04-01"


def test_dropping_a_repeat_skips_it_and_keeps_the_series(api, browser):
    bins = task(api, "Bins", dueUtc="2027-03-02", rrule="FREQ=WEEKLY")
    decide(browser, bins, "DROPPED")
    decide(browser, bins, "DROPPED")
    skipped = api.ok("GET", f"tasks/{bins}")
    assert (skipped["status"], skipped["dueUtc"]) == ("BACKLOG", "2027-03-09")


def test_a_second_review_updates_the_note_and_keeps_what_the_user_wrote(api, browser):
    late = task(api, "Late [[x]]", dueUtc="2027-03-03")
    answer, note = finish(browser, api, thoughts="Too many meetings.", goes_on="true")
    assert "week=2027-03-08" in answer["HX-Trigger"]
    assert (note["title"], note["mentions"]) == ("Weekly review, 1–7 Mar 2027", [])
    edited = "On top\n" + note["body"].replace("\n\n## Planned", "\n- Blame Tom\n\n## Planned")
    api.ok("PATCH", f"notes/{note['id']}", {"body": edited})
    api.ok("PATCH", f"tasks/{late}", {"status": "COMPLETED", "title": "Late"})

    body = finish(browser, api, thoughts="Sleep more.")[1]["body"]
    assert body.split("\n\n") == [
        "On top",
        "## Done\n- Late",
        "## Planned against done\n- All tasks: 1 of 1 done",
        "## Slipped",
        "- Blame Tom",
        "## Thoughts",
        "Too many meetings.",
        "Sleep more.",
    ]
    assert finish(browser, api)[1]["body"] == body


def test_a_line_of_the_users_that_reads_like_a_generated_one_stays():
    old = ["## Done", "- Call", "## Thoughts"]
    body = "## Done\n\n## Thoughts\n- Call"
    assert rewritten(body, old, ["## Thoughts"]) == "## Thoughts\n\n- Call"


def test_today_invites_late_in_the_week_until_there_is_a_note(api, browser, clock):
    assert "Weekly review" in browser.get("/palette/?q=review").text
    assert "Review your week" in browser.get("/today/").text
    finish(browser, api)
    assert "Review your week" not in browser.get("/today/").text
    clock.move_to(datetime(2027, 3, 8, 9, tzinfo=UTC))
    assert "Review your week" not in browser.get("/today/").text
    assert "1–7 Mar 2027" in browser.get("/review/").text
    assert browser.get("/review/1000-01-01/").status_code == 404


def test_an_app_adds_a_section_to_the_page_and_the_note(api, browser, monkeypatch):
    monkeypatch.setattr(review_sections, "_sections", dict(review_sections._sections))
    review_sections.add_review_section(
        ReviewSection("review/invitation.html", 50, lambda *_: {}, lambda *_: ["## Habits", "- 5"])
    )
    assert "Review your week" in browser.get("/review/").text
    assert "## Habits\n- 5" in finish(browser, api)[1]["body"]


def test_the_planned_total_follows_a_moved_block_and_says_so(api, viewer, browser):
    task(api, "Report", "02", "03")
    assert report(viewer).tallies[0].planned_minutes == 120
    moved = {"startUtc": "2027-03-08T09:00:00Z", "endUtc": "2027-03-08T10:00:00Z"}
    api.ok("PATCH", f"blocks/{api.ok('GET', 'blocks')['items'][0]['id']}", moved)
    assert report(viewer).tallies[0].planned_minutes == 60
    assert "as the plan stands now" in signed_in(viewer).get("/review/2027-03-01/").text

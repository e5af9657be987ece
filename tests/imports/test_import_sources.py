"""A file updates an earlier import only if its content shows that it is the same source."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from nexus_site.features.files.repository import files
from nexus_site.features.imports.actions import preview_parts
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.runner import run_plan
from nexus_site.lib.errors import InvalidInput
from notes_app.actions import edit_note
from notes_app.repository import notes
from tasks_app.repositories.projects import projects
from tasks_app.repositories.tasks import tasks
from tests.notes_app.importing import picture, zipped
from tests.support.app import on_both_back_ends, run_worker
from tests.support.ical import import_file, vcalendar
from tests.support.task_imports import counts, imported, previewed, undone, upload
from tests.support.users import signed_in

AUTUMN = {
    "Maths.md": "# Maths\n\nLimits and series. See [[Physics]].\n\n![[plot.png]]",
    "Physics.md": "# Physics\n\nNotes for semester 1",
    "Plan.md": "Exams are in February.",
    "plot.png": picture(),
}
SPRING = AUTUMN | {
    "Maths.md": "# Maths\n\nVector spaces. Eigenvalues come in week six.",
    "Physics.md": "# Physics\n\nNotes for semester 2",
    "plot.png": picture("GIF"),
}
EDITED = AUTUMN | {"Physics.md": "Rewritten from the start.", "New.md": "Something new."}


def vault(folder, content):
    return zipped({f"{folder}/{path}".lstrip("/"): data for path, data in content.items()})


def todoist(*rows):
    lines = (f"task,{row},1" for row in rows)
    return "\n".join(["TYPE,CONTENT,DESCRIPTION,DATE,INDENT", *lines])


def table(*rows):
    return "\n".join(["Task,Notes,Due", *rows])


SPRINT_1 = ("Plan,Pick the login stories,2027-03-01", "Review,,2027-03-12", "Stand-up,,")
SPRINT_2 = ("Plan,Pick the search stories,2027-03-15", "Review,,2027-03-26", "Stand-up,,")
MOVED = (SPRINT_1[0], "Review,,2027-03-13", SPRINT_1[2])


def bodies(viewer, title):
    return sorted(note.body for note in notes.every(viewer) if note.title == title)


def due_dates(viewer, title):
    return sorted(str(task.due_utc) for task in tasks.every(viewer) if task.title == title)


@pytest.fixture(params=["now", "format 1"])
def first_import(request, viewer, monkeypatch):
    """Format 1 stored each record under its plain key, and kept no list of sources."""

    def as_format_1(self, viewer, job, upload):
        plan = self.plan(viewer, upload)
        for record in plan.records:
            object.__setattr__(record, "source", None)
        return run_plan(viewer, job, self.name, plan)

    def run(name, data):
        with monkeypatch.context() as patch:
            if request.param == "format 1":
                patch.setattr(RecordImporter, "run", as_format_1)
            return imported(viewer, name, data)

    return run


@pytest.mark.parametrize(
    ("first", "second"),
    [("Semester 1", "Semester 2"), ("Notes 2026-09-01", "Notes 2027-03-01"), ("", "")],
)
def test_another_vault_overwrites_nothing_and_each_is_known_again(
    viewer, first_import, first, second
):
    first_import("Archive.zip", vault(first, AUTUMN))

    assert counts(imported(viewer, "Archive.zip", vault(second, SPRING))) == (4, 0, 0)
    assert counts(imported(viewer, "Archive.zip", vault(first, AUTUMN))) == (0, 0, 4)
    longer = SPRING | {"Physics.md": SPRING["Physics.md"] + "\nOptics"}
    assert counts(imported(viewer, "Archive.zip", vault(second, longer))) == (0, 1, 3)
    assert bodies(viewer, "Physics") == [AUTUMN["Physics.md"], longer["Physics.md"]]


TEMPLATES = {
    "Templates/Reading.md": "What is the main argument of this text?",
    "Lecture form.md": "Held on {{date}}",
    "Weekly review.md": "## Went well\n\n## To change",
}
COPIED = {"Library.md": "Open until ten.", "Printer.md": "Second floor.", "Wifi.md": "eduroam"}
FORM = "Bring a calculator and your student card to every session. The tutor records attendance."


def semester(subject, clashing, own=0, form=""):
    notes = {f"Week {n}.md": f"{form}\nPart {n} of {subject}." for n in range(clashing)}
    return notes | {f"{subject} {n}.md": f"{subject}, reading {n}" for n in range(own)}


@pytest.mark.parametrize(
    ("names", "shared", "shape"),
    [
        (("Semester", "Semester"), TEMPLATES, (3,)),
        (("Semester", "Semester"), TEMPLATES, (1,)),
        (("Autumn", "Spring"), TEMPLATES, (1,)),
        (("Semester", "Semester"), COPIED, (3,)),
        (("Semester", "Semester"), {}, (8, 0, FORM)),
        (("Autumn", "Spring"), TEMPLATES, (8, 0, FORM)),
    ],
)
def test_what_was_copied_between_vaults_does_not_make_them_one(
    viewer, first_import, names, shared, shape
):
    autumn, spring = (shared | semester(subject, *shape) for subject in ("Algebra", "Optics"))
    first_import("a.zip", vault(names[0], autumn))

    assert counts(imported(viewer, "a.zip", vault(names[1], spring))) == (len(spring), 0, 0)
    for name, content in zip(names, (autumn, spring), strict=True):
        longer = content | {"Week 0.md": content["Week 0.md"] + "\nRevised."}
        job = imported(viewer, "a.zip", vault(name, longer))
        assert counts(job) == (0, 1, len(content) - 1)
    assert ["Algebra" in body for body in bodies(viewer, "Week 0")] == [True, False]


def test_the_next_of_numbered_vaults_needs_more_in_common(viewer):
    imported(viewer, "a.zip", vault("Semester 1", COPIED | semester("Algebra", 1)))

    job = imported(viewer, "a.zip", vault("Semester 2", COPIED | semester("Optics", 1)))

    assert counts(job) == (4, 0, 0)


def test_an_import_that_came_in_beside_can_be_undone_and_made_an_update(viewer):
    autumn, spring = (vault("Semester", TEMPLATES | semester(it, 1)) for it in ("Maths", "Optics"))
    imported(viewer, "a.zip", autumn)
    for _ in range(2):
        job = imported(viewer, "a.zip", spring)
        assert counts(job) == (4, 0, 0)
        undone(viewer, job)

    assert counts(imported(viewer, "a.zip", spring, source="SAME")) == (0, 1, 3)


def test_a_few_shared_notes_among_many_others_replace_nothing_and_the_report_says_so(viewer):
    imported(viewer, "a.zip", vault("Semester", COPIED | semester("Algebra", 1, own=20)))

    job = imported(viewer, "a.zip", vault("Semester", COPIED | semester("Optics", 1, own=20)))

    assert counts(job) == (24, 0, 0)
    assert "came in beside it" in job.outcomes[0].text


@pytest.mark.parametrize("write", [todoist, table])
@pytest.mark.parametrize(
    "rows",
    [
        ("Plan,,", "Stand-up,,", "Retro,,", "Demo,Show the {0},", "Build {0},,", "Test {0},,"),
        ("Plan,,{1}", "Review,,{1}", "Retro,,{1}", "Release,,{1}", "Build {0},,"),
    ],
)
def test_sprints_of_one_name_with_the_same_routine_stay_apart(viewer, write, rows):
    for sprint in (("login", "2027-03-05"), ("billing", "2027-03-19")):
        job = imported(viewer, "Sprint.csv", write(*(row.format(*sprint) for row in rows)))

        assert (job.updated, job.unchanged) == (0, 0)


@pytest.mark.parametrize("write", [todoist, table])
def test_a_list_that_has_moved_on_is_still_updated(viewer, write):
    def rows(first, day):
        return [f"Job {n},,2027-03-{day if n in (9, 10) else 10}" for n in range(first, first + 20)]

    imported(viewer, "Home.csv", write(*rows(0, 10)))

    assert counts(imported(viewer, "Home.csv", write(*rows(8, 20))))[:2] == (8, 2)


@pytest.mark.parametrize("folder", ["Semester 1", "Semester 1 copy", "University"])
def test_a_vault_that_was_edited_and_renamed_is_updated(viewer, first_import, folder):
    first_import("a.zip", vault("Semester 1", AUTUMN))

    assert counts(imported(viewer, "b.zip", vault(folder, EDITED))) == (1, 1, 3)
    assert counts(imported(viewer, "c.zip", vault("Semester 1", AUTUMN))) == (0, 1, 3)
    assert bodies(viewer, "Physics") == [AUTUMN["Physics.md"]]
    assert len(list(files.every(viewer))) == 1


def test_a_vault_is_known_again_after_all_its_notes_were_rewritten_here(viewer, first_import):
    first_import("a.zip", vault("Uni", AUTUMN))
    for note in list(notes.every(viewer)):
        edit_note(viewer, note.id, body="Mine now")

    assert counts(imported(viewer, "a.zip", vault("Uni 2", AUTUMN))) == (0, 0, 4)


def test_notes_and_files_that_were_renamed_or_moved_are_not_doubled(viewer):
    long = "The shed needs a new roof. Ask Ada about the felt and the nails."
    imported(viewer, "a.zip", vault("Uni", AUTUMN | {"Shed.md": long, "Gone.md": "Short"}))
    later = {f"Old/{path}": data for path, data in AUTUMN.items()}
    later |= {"Roof.md": long, "Another.md": "Short"}

    assert counts(imported(viewer, "b.zip", vault("Studies", later))) == (1, 4, 1)
    assert counts(imported(viewer, "b.zip", vault("Studies", later))) == (0, 0, 6)
    tags = {note.title: sorted(note.tags) for note in notes.every(viewer)}
    assert (tags["Maths"], "Shed" in tags, "Gone" in tags) == (["Old"], False, True)


def test_a_single_file_is_known_by_its_text(viewer, first_import):
    text = "The shed needs a new roof. Ask Ada about the felt."
    first_import("Shed.md", text)

    assert counts(imported(viewer, "Shed.md", f"{text}\nAnd paint.")) == (0, 1, 0)
    assert counts(imported(viewer, "Garden.md", f"{text}\nAnd paint.")) == (0, 1, 0)
    assert counts(imported(viewer, "Garden.md", "Somebody else's garden.")) == (1, 0, 0)


def test_two_days_with_the_same_few_words_stay_two(viewer):
    imported(viewer, "2027-03-01.md", "Ran 5 km")

    assert counts(imported(viewer, "2027-03-02.md", "Ran 5 km")) == (1, 0, 0)


@pytest.mark.parametrize("write", [todoist, table])
@pytest.mark.parametrize("names", [("Sprint (1).csv", "Sprint (2).csv"), ("a.csv", "a.csv")])
def test_another_table_overwrites_nothing(viewer, first_import, write, names):
    first_import(names[0], write(*SPRINT_1))

    assert imported(viewer, names[1], write(*SPRINT_2)).updated == 0
    assert counts(imported(viewer, names[0], write(*MOVED)))[:2] == (0, 1)
    assert due_dates(viewer, "Review") == ["2027-03-13", "2027-03-26"]


@pytest.mark.parametrize("write", [todoist, table])
@pytest.mark.parametrize("name", ["Sprint.csv", "Sprint (1).csv", "March.csv"])
def test_a_table_that_was_edited_and_renamed_is_updated(viewer, first_import, write, name):
    first_import("Sprint.csv", write(*SPRINT_1))

    assert imported(viewer, name, write(*MOVED)).created == 0
    assert due_dates(viewer, "Review") == ["2027-03-13"]
    assert len(list(projects.every(viewer))) == (write is todoist)


def test_the_id_of_a_todoist_project_settles_it(viewer):
    imported(viewer, "a.zip", zipped({"Sprint [11].csv": todoist(*SPRINT_1)}))

    later = {"Iteration [11].csv": todoist(*SPRINT_2), "Sprint [22].csv": todoist(*SPRINT_1)}
    assert counts(imported(viewer, "b.zip", zipped(later))) == (4, 3, 1)
    assert sorted(each.title for each in projects.every(viewer)) == ["Iteration", "Sprint"]


def test_a_short_id_means_another_task_in_another_table(viewer, first_import):
    first_import("Home.csv", "ID,Task\nTASK-001,Paint the shed\n")

    assert counts(imported(viewer, "Work.csv", "ID,Task\nTASK-001,File the report\n")) == (1, 0, 0)


def test_keep_notes_with_no_time_are_not_known_by_their_name_alone(viewer):
    for text in ("Milk and eggs", "Nails and glue"):
        note = json.dumps({"title": "Shopping", "textContent": text, "isTrashed": False})
        imported(viewer, "Shopping.json", note)

    assert bodies(viewer, "Shopping") == ["Milk and eggs", "Nails and glue"]


@on_both_back_ends
def test_an_import_that_was_undone_comes_in_afresh(viewer):
    undone(viewer, imported(viewer, "a.csv", todoist(*SPRINT_1)))

    assert counts(imported(viewer, "b.csv", todoist(*SPRINT_1))) == (4, 0, 0)
    assert counts(imported(viewer, "a.csv", todoist(*SPRINT_1)))[0] == 0


def test_the_preview_lists_what_would_be_replaced_and_no_more(viewer, first_import):
    first_import("a.zip", vault("Semester 1", AUTUMN))

    def replaced(folder, content, **answers):
        [(_, preview)] = preview_parts(viewer, upload("a.zip", vault(folder, content), **answers))
        return preview.replaced, preview.questions[0].default

    assert replaced("Semester 1", AUTUMN) == ([], "SAME")
    assert replaced("University", EDITED) == (["Note: Physics"], "SAME")
    assert replaced("Semester 2", SPRING) == ([], "NEW")
    assert replaced("Semester 2", SPRING, source="SAME")[0] == ["Note: Maths", "Note: Physics"]


def test_the_user_has_the_last_word(viewer):
    imported(viewer, "a.zip", vault("Uni", AUTUMN))
    client, file = signed_in(viewer), SimpleUploadedFile("a.zip", vault("Uni", SPRING))
    preview = client.post("/import/", {"file": file}).url

    assert "Note: Physics" not in previewed(client, preview)
    assert "Note: Physics" in previewed(client, preview, {"source": "SAME"})
    client.post(preview, {"source": "SAME"})
    run_worker()
    viewer.refresh()

    assert bodies(viewer, "Physics") == [SPRING["Physics.md"]]
    assert counts(imported(viewer, "a.zip", vault("Uni", SPRING), source="new")) == (4, 0, 0)
    with pytest.raises(InvalidInput, match="SAME or NEW"):
        imported(viewer, "a.zip", vault("Uni", SPRING), source="maybe")


def test_a_renamed_table_keeps_the_project_that_was_named_after_it(viewer):
    data = "Task,Section\nPaint,Soon\nSand,Later\n"
    imported(viewer, "Shed.csv", data)

    assert counts(imported(viewer, "Shed (1).csv", data)) == (0, 0, 3)


def test_todos_that_are_merely_numbered_do_not_replace_each_other(viewer):
    def file(title, note=""):
        return vcalendar(
            f"BEGIN:VTODO\r\nUID:1\r\nSUMMARY:{title}\r\nDESCRIPTION:{note}\r\nEND:VTODO"
        )

    imported(viewer, "a.ics", file("Paint"))
    assert counts(imported(viewer, "b.ics", file("Report"))) == (1, 0, 0)

    later = file("Report", "By Friday")
    assert preview_parts(viewer, upload("b.ics", later))[0][1].replaced == ["Task: Report"]
    assert counts(imported(viewer, "b.ics", later)) == (0, 1, 0)
    assert counts(imported(viewer, "a.ics", file("Paint"))) == (0, 0, 1)
    assert sorted(task.title for task in tasks.every(viewer)) == ["Paint", "Report"]


def test_many_projects_and_a_large_renamed_vault_are_settled_at_once(viewer, first_import):
    backup = zipped({f"P{n} [{n}].csv": todoist("Plan,,") for n in range(110)})
    many = {f"{n}.md": f"Note number {n}" for n in range(110)}
    first_import("a.zip", backup)
    first_import("b.zip", vault("Old", many))

    for data, count in ((backup, 220), (vault("New", many), 110)):
        job = import_file(viewer, data, name="c.zip")
        assert (job.status, counts(job)) == ("DONE", (0, 0, count))


def test_a_renamed_file_is_known_once_its_dates_are_settled(viewer):
    data = table("Paint,,03/04/2027", "Sand,,05/04/2027")
    imported(viewer, "a.csv", data, dateOrder="DMY")
    client = signed_in(viewer)
    preview = client.post("/import/", {"file": SimpleUploadedFile("b.csv", data.encode())}).url

    assert 'name="source"' not in previewed(client, preview)
    assert client.post(preview, {"dateOrder": "DMY"}).status_code == 302
    run_worker()
    viewer.refresh()

    assert due_dates(viewer, "Paint") == ["2027-04-03"]

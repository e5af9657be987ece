from django.urls import reverse

from calendar_app.repositories import calendars
from nexus_site.features.undo.actions import undo
from nexus_site.lib.ical.reading import MAX_ENTRY_LINES
from tasks_app.tasks.actions import edit_task
from tests.dav.todos.support import edit_on_phone, stored_tasks
from tests.support.app import run_worker
from tests.support.ical import import_file, shown, vcalendar, vevent
from tests.support.users import signed_in


def vtodo(*lines):
    return "\r\n".join(["BEGIN:VTODO", *lines, "END:VTODO"])


def counts(job):
    assert (job.status, job.done) == ("DONE", job.total)
    return job.created, job.updated, job.unchanged


def titles(viewer):
    return [task.title for task in stored_tasks(viewer)]


def test_importing_again_doubles_nothing_and_keeps_edits(viewer):
    unnamed = vtodo("SUMMARY:Call")
    file = vcalendar(vevent(), vtodo("UID:one", "SUMMARY:Pay"), unnamed, unnamed)
    assert counts(import_file(viewer, file)) == (4, 0, 0)
    edit_task(viewer, stored_tasks(viewer)[0].id, title="Mine")
    assert counts(import_file(viewer, file)) == (0, 0, 4)
    assert titles(viewer) == ["Mine", "Call", "Call"]


def test_importing_again_keeps_a_phones_edit(viewer, dav):
    file = vcalendar(vtodo("UID:one", "SUMMARY:Pay"))
    import_file(viewer, file)
    edit_on_phone(dav, f"tasks/{stored_tasks(viewer)[0].id}.ics", "STATUS:COMPLETED")
    assert counts(import_file(viewer, file)) == (0, 0, 1)
    assert stored_tasks(viewer)[0].is_done


def test_only_a_later_version_updates_a_task(viewer):
    for sequence, outcome in [(2, (1, 0, 0)), (3, (0, 1, 0)), (1, (0, 0, 1))]:
        file = vcalendar(vtodo("UID:one", f"SEQUENCE:{sequence}", f"SUMMARY:{sequence}"))
        assert counts(import_file(viewer, file)) == outcome
    assert titles(viewer) == ["3"]


def test_one_undo_takes_back_an_import_of_many_commits(viewer):
    file = vcalendar(vevent(), *(vtodo(f"UID:{n}", f"SUMMARY:{n}") for n in range(60)))
    job = import_file(viewer, file)
    assert (counts(job), len(titles(viewer))) == ((61, 0, 0), 60)
    undo(viewer, job.undo_id)
    assert titles(viewer) == shown(viewer) == []
    assert counts(import_file(viewer, file)) == (61, 0, 0)


def test_the_report_offers_undo_only_when_something_changed(viewer):
    client, file = signed_in(viewer), vcalendar(vtodo("UID:one", "SUMMARY:Pay"))
    first, again = (import_file(viewer, file) for _ in range(2))
    reports = [client.get(reverse("import-report", args=[job.id])).text for job in (first, again)]
    address = reverse("undo-import", args=[first.id])
    assert address in reports[0]
    assert reverse("undo-import", args=[again.id]) not in reports[1]
    client.post(address)
    run_worker()
    assert titles(viewer) == []


def test_bad_todos_are_named_and_a_file_of_todos_makes_no_calendar(viewer):
    before = list(calendars.every(viewer))
    file = vcalendar(
        vtodo("UID:a", "SUMMARY:Vague", "DUE:soon"),
        vtodo("UID:b", "SUMMARY:Long", *["X-DATA:x"] * MAX_ENTRY_LINES),
        vtodo("UID:c", "SUMMARY:Large", f"X-DATA:{'x' * 450_000}"),
    )
    job = import_file(viewer, file)
    assert (counts(job), titles(viewer)) == ((2, 0, 0), ["Vague", "Large"])
    assert job.problems[0] == "The to-do “Vague” (a): Its DUE “soon” cannot be read."
    assert job.problems[1].startswith("The to-do “Long” (b) was left out. It has over")
    assert list(calendars.every(viewer)) == before

"""A template fails on a value that is missing, so the branches that few users reach are drawn."""

from io import BytesIO

import pytest
from django import forms
from django.urls import reverse

from calendar_app.repositories import events
from calendar_app.subscriptions.actions import subscribe
from nexus_site.core.jobs import JobStatus, save_job
from nexus_site.features.export.actions import start_export
from nexus_site.features.files.actions import add_file
from nexus_site.features.imports.undoing import start_undo
from nexus_site.web.rendering import render_html
from tasks_app.projects.actions import create_project
from tasks_app.tasks.actions import create_task, edit_task
from tests.support.app import run_worker
from tests.support.ical import import_file, vcalendar, vevent
from tests.support.users import signed_in


@pytest.fixture
def page(viewer):
    client = signed_in(viewer, headers={"HX-Request": "true"})

    def get(url):
        response = client.get(url)
        assert response.status_code == 200
        return " ".join(response.text.split())

    return get


def test_the_form_for_a_forgotten_password(table, client, inbox):
    assert "Send the link" in client.get("/password/forgotten/").text
    assert "is required" in client.post("/password/forgotten/", {"username": ""}).text


def test_the_report_of_an_undone_import(viewer, api, page):
    job = import_file(viewer, vcalendar(vevent("UID:a"), vevent("UID:b")))
    api.ok("PATCH", f"events/{next(iter(events.every(viewer))).id}", {"title": "Mine"})
    viewer.refresh()
    start_undo(viewer, job.id)
    report = reverse("import-report", args=[job.id])
    assert "Undoing the import" in page(report)

    run_worker()

    assert all(words in page(report) for words in ("Import undone", "What stays", "“Mine” stays"))


def test_files_offer_more(viewer, page):
    for name in ("a.txt", "b.txt"):
        add_file(viewer, BytesIO(name.encode()), name)
    assert 'href="/files/?show=31" data-behaviour="next-rows"' in page("/files/?show=1")


def test_a_long_history_offers_more(viewer, page):
    task = create_task(viewer, title="0")
    for number in range(1, 52):
        edit_task(viewer, task.id, title=str(number))
    assert "Show more" in page(reverse("history", args=["task", task.id]))


def test_an_event_with_a_meeting_and_a_web_page(viewer, page):
    lines = ("LOCATION:https://meet.google.com/abc-defg-hij", "URL:https://example.org/agenda")
    import_file(viewer, vcalendar(vevent(*lines)))
    [event] = events.every(viewer)
    panel = page(f"/events/{event.id}/")
    assert 'href="https://meet.google.com/abc-defg-hij" target="_blank"' in panel
    assert '<dt>Web page</dt><dd><a class="link" href="https://example.org/agenda"' in panel


def test_a_subscription_lists_its_problems(viewer, page, web_server):
    feed = vcalendar(vevent("UID:good"), vevent("UID:bad", "DTSTART:never"))
    calendar = subscribe(viewer, web_server.serve("/feed.ics", feed))
    run_worker()
    assert "1 problem with its events" in page(reverse("calendar:edit", args=[calendar.id]))


def test_an_export_that_failed_says_why(viewer, page):
    job = start_export(viewer).changed(status=JobStatus.FAILED)
    save_job(viewer, job.with_problems("The disk is <full>."))
    assert "The disk is &lt;full&gt;." in page(reverse("export"))


def test_a_repeating_task_leads_to_the_next(viewer, api, page):
    fields = {"title": "Water", "dueUtc": "2047-03-22", "rrule": "FREQ=DAILY"}
    path = f"tasks/{api.ok('POST', 'tasks', fields)['id']}"
    api.ok("PATCH", path, {"status": "COMPLETED"})
    assert "Due 23 Mar 2047" in page(f"/{path}/")


def test_a_subtask_shows_when_it_is_due(viewer, page):
    parent = create_task(viewer, title="Move")
    create_task(viewer, title="Pack", parent_id=parent.id, due_utc="2047-03-22")
    assert "Due</span> 22 Mar 2047" in page(f"/tasks/{parent.id}/")


def test_a_project_adds_up_its_effort(viewer, page):
    project = create_project(viewer, title="Kitchen")
    for effort, status in ((30, "COMPLETED"), (60, "BACKLOG")):
        create_task(viewer, title="A", project_id=project.id, effort_minutes=effort, status=status)
    assert "<b>30 min</b> of 1 h 30 min" in page(f"/projects/{project.id}/")


def test_a_hidden_field_is_drawn_with_its_error():
    class Example(forms.Form):
        place = forms.IntegerField(widget=forms.HiddenInput)

    state = {"form": Example({"place": "first"}), "request_key": "", "csrf_input": ""}
    html = render_html("shared/form_state.html", state)
    assert '<input type="hidden" name="place" value="first"' in html
    assert "Place: Enter a whole number." in html

"""A project's page and board, and projects on the other pages."""

import re

import pytest
from django.urls import reverse

from nexus_site.features.spaces.actions import create_space
from tasks_app.projects.actions import create_project
from tasks_app.repositories.projects import projects
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, edit_task
from tests.support.users import signed_in

HTMX = {"HX-Request": "true"}


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


@pytest.fixture
def project(viewer):
    return create_project(viewer, title="Kitchen <b>", sections=["Plan", "Buy"])


@pytest.fixture
def ids(viewer, project):
    def add(title, **fields):
        return create_task(viewer, title=title, project_id=project.id, **fields).id

    made = {title: add(title, section="Plan") for title in "abc"} | {"d": add("d", section="Buy")}
    made["a1"] = create_task(viewer, title="a1", parent_id=made["a"]).id
    create_task(viewer, title="loose")
    return made


def outline(client, project):
    html = client.get(f"/projects/{project.id}/").text
    return " ".join(re.findall(r'(?:<h2 class="truncate"|"outline-keys")>([^<]+)</[ah]', html))


def cards(client, url):
    return sorted(re.findall(r'<span class="clamp">([^<]+)', client.get(url).text))


def post(client, url, **values):
    response = client.post(url, values, headers=HTMX)
    assert response.status_code == 204, response.headers.get("HX-Trigger") or response.text


def test_a_task_moves_with_its_subtasks(viewer, client, project, ids):
    def move(title, section, above=""):
        url = f"/projects/{project.id}/tasks/{ids[title]}/move/"
        post(client, url, section=section, above_id=ids.get(above, ""))
        return outline(client, project)

    assert move("c", "Plan", "a") == "Plan a a1 c b Buy d"
    assert move("d", "Plan") == "Plan d a a1 c b Buy"
    assert move("a", "Buy") == "Plan d c b Buy a a1"
    assert move("c", "") == "c Plan d b Buy a a1"
    assert tasks.get(viewer, ids["a1"]).section == "Buy"


def test_a_task_fits_between_two_of_one_rank(viewer, client, project):
    a, _, c = (
        create_task(viewer, title=title, project_id=project.id, project_rank="8") for title in "abc"
    )
    post(client, f"/projects/{project.id}/tasks/{c.id}/move/", above_id=a.id)
    assert outline(client, project) == "a c b Plan Buy"


def test_sections_are_added_renamed_moved_and_removed(client, project, ids):
    url = f"/projects/{project.id}/sections"
    post(client, f"{url}/add/", title="Work")
    post(client, f"{url}/rename/?section=Plan", name="Think")
    post(client, f"{url}/down/", section="Think")
    post(client, f"/projects/{project.id}/tasks/add/", title="e", section="Work")
    assert outline(client, project) == "Buy d Think a a1 b c Work e"
    post(client, f"{url}/remove/", section="Work")
    assert outline(client, project) == "e Buy d Think a a1 b c"
    refused = client.post(f"{url}/rename/?section=Buy", {"name": " Think"}, headers=HTMX)
    assert refused.status_code == 422


def test_boards_narrow_to_a_project_or_its_space(viewer, api, client, project, ids):
    space = create_space(viewer, title="Home")
    api.ok("PATCH", f"projects/{project.id}", {"spaceId": space.id})
    own = f"/projects/{project.id}/board/"
    for url in (own, f"/tasks/?project={project.id}", f"/tasks/?space={space.id}"):
        assert cards(client, url) == sorted(ids)
    assert cards(client, "/tasks/?project=gone") == []
    for url in ("/tasks/", "/tasks/list/", f"/spaces/{space.id}/", own):
        html = client.get(url).text
        assert "Kitchen &lt;b&gt;" in html
        assert "Kitchen <b>" not in html


def test_someone_without_projects_never_meets_them(viewer, client):
    task = create_task(viewer, title="loose")
    for url in ("/tasks/", "/tasks/list/", "/tasks/new/", f"/tasks/{task.id}/"):
        assert not re.search(r'[">]Project\b', client.get(url).text)


def test_the_panel_moves_a_task_and_its_subtasks_out(viewer, client, project, ids):
    post(client, f"/tasks/{ids['a']}/subtasks/add/", title="a2")
    assert outline(client, project) == "Plan a a1 a2 b c Buy d"
    post(client, f"/tasks/{ids['a']}/project/", project_id="")
    assert outline(client, project) == "Plan b c Buy d"


def test_the_form_stores_a_budget(viewer, client):
    fields = {"title": "Trip", "status": "PAUSED", "icon": "plane", "color": "red"}
    post(client, "/projects/new/", **fields, amount="80.5", currency="chf")
    [project] = projects.every(viewer)
    assert (str(project.budget), project.status) == ("80.50 CHF", "PAUSED")


@pytest.mark.parametrize(
    ("text", "title", "is_filed"),
    [
        ("Buy tiles +kitchen <b> tomorrow", "Buy tiles", True),
        ("+kit Buy tiles", "Buy tiles", True),
        ("todo: Invite Sam +1 +other", "Invite Sam +1 +other", False),
    ],
)
def test_quick_add_files_a_task_in_the_project_it_names(
    viewer, client, project, text, title, is_filed
):
    post(client, reverse("quick-add"), text=text)
    [task] = tasks.every(viewer)
    assert (task.title, task.project_id) == (title, project.id if is_filed else None)


def test_a_deadline_shows_on_the_week_and_stays_on_today_while_active(viewer, client):
    create_project(viewer, title="Trip", deadline=viewer.today)
    create_project(viewer, title="Late", deadline="2020-01-01")
    create_project(viewer, title="Resting", deadline="2020-01-01", status="PAUSED")
    assert "Deadline: Trip" in client.get("/").text
    assert set(re.findall(r">Deadline: (\w+)", client.get("/today/").text)) == {"Trip", "Late"}


def test_a_sections_tally_counts_archived_tasks_as_the_project_does(client, viewer, project):
    def add(*statuses, **fields):
        task = create_task(viewer, title="Tiles", **fields)
        for status in statuses:
            edit_task(viewer, task.id, status=status)
        return task.id

    place = {"project_id": project.id, "section": "Buy"}
    add("COMPLETED", "ARCHIVED", parent_id=add(**place))
    add("COMPLETED", "ARCHIVED", **place)
    add("ARCHIVED", **place)

    context = client.get(f"/projects/{project.id}/").context
    buy = context["outline"].sections[-1]
    assert (buy.share, context["progress"].tasks, len(buy.rows)) == ((2, 3), (2, 3), 1)


def test_a_task_in_no_project_is_offered_the_projects(viewer, client, project):
    page = client.get(f"/tasks/{create_task(viewer, title='Loose').id}/").text
    assert 'aria-label="Project: None"' in page
    assert f'name="project_id" value="{project.id}"' in page


@pytest.mark.parametrize("url", ["/tasks/new/", "/projects/new/"])
def test_cancel_closes_the_form_of_a_new_item(client, url):
    assert "data-close>Cancel</button>" in client.get(url, headers=HTMX).text

"""A time block has the colour of its task's project or space."""

from nexus_site.accounts.registration import add_sample_week
from nexus_site.features.spaces.actions import create_space, edit_space
from nexus_site.reads.spaces import member_ids, spaces
from tasks_app.blocks.actions import create_block
from tasks_app.projects.actions import create_project, edit_project
from tasks_app.repositories.projects import projects
from tasks_app.tasks.actions import create_task, edit_task
from tests.calendar_app.pages.support import with_class
from tests.support.users import signed_in


def colors(viewer, day):
    page = signed_in(viewer).get(f"/calendar/day/{day}/")
    return [block["data-color"] for block in with_class(page, "entry--time-block")]


def test_a_block_follows_its_tasks_space_and_project_and_their_colours(viewer):
    task, day = create_task(viewer, title="Paint"), "2027-03-22"
    create_block(viewer, task.id, start_utc=f"{day}T09:00Z", end_utc=f"{day}T10:00Z")
    assert colors(viewer, day) == ["blue"]

    space = create_space(viewer, title="Home", color="lime")
    edit_task(viewer, task.id, space_id=space.id)
    assert colors(viewer, day) == ["lime"]
    edit_space(viewer, space.id, color="red")
    assert colors(viewer, day) == ["red"]

    project = create_project(viewer, title="Kitchen", color="violet", space_id=space.id)
    edit_task(viewer, task.id, project_id=project.id)
    assert colors(viewer, day) == ["violet"]
    edit_project(viewer, project.id, color="amber")
    assert colors(viewer, day) == ["amber"]


def test_the_sample_week_has_a_space_and_a_project_that_colours_todays_block(viewer):
    add_sample_week(viewer)
    (space,), (project,) = spaces.by_title(viewer), projects.by_id(viewer).values()
    assert project.id in member_ids(viewer, space.id)
    assert colors(viewer, viewer.today) == [project.color]

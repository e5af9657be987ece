"""The project of the sample week, and the space that it belongs to."""

from nexus_site.core.space import Fact
from nexus_site.core.work import Work
from nexus_site.features.spaces.actions import create_space
from nexus_site.lib.fields import Color
from nexus_site.lib.icons import Icon
from nexus_site.lib.moments import DAY
from tasks_app.projects.actions import create_project
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import edit_task

_SECTIONS = {
    "Words": ("Write launch post", "Edit pricing copy", "Publish the press kit"),
    "Site": ("Audit site navigation", "Fix sign-up form", "Pick photos"),
}
_IN_THE_SPACE = ("Send invoice", "Renew domain", "Check redirects")
_FACTS = (
    Fact(category="Office", label="Door code", value="2468"),
    Fact(category="Office", label="Post arrives", value="Weekdays, before noon"),
)


def save_sample_project(work: Work) -> None:
    space = create_space(
        work,
        title="Studio",
        icon=Icon.WORK,
        color=Color.LIME,
        description="A space gathers the projects, tasks, notes and facts of one part of life.",
        facts=_FACTS,
    )
    project = create_project(
        work,
        title="Website launch",
        color=Color.CYAN,
        description="Everything that must be ready before the new site goes live.",
        deadline=work.today + DAY * 10,
        sections=tuple(_SECTIONS),
        space_id=space.id,
    )
    # Tasks come oldest first, so a sample replaces an older task of the same title.
    ids = {task.title: task.id for task in tasks.every(work)}
    for section, titles in _SECTIONS.items():
        for title in titles:
            edit_task(work, ids[title], project_id=project.id, section=section)
    for title in _IN_THE_SPACE:
        edit_task(work, ids[title], space_id=space.id)

"""The accounts that the `routes` section walks: everything in them is tied to something else."""

from datetime import timedelta
from random import Random

from nexus_site.core.use_case import in_chunks
from nexus_site.features.spaces.actions import create_space
from notes_app.actions import create_note
from tasks_app.models.task import MAX_DEPENDENCIES
from tasks_app.projects.actions import create_project
from tasks_app.tasks.actions import create_task
from tests.benchmarks.filling import note_fields, task_fields, words

HUB, LONG_NOTE, PROJECT, SPACE = "The hub", "A very long note", "The project", "The space"


def add_linked_items(viewer, count):
    """`count` tasks and as many notes, which all link to one note and count in one space."""
    random = Random(count)
    space = create_space(viewer, title=SPACE)
    project = create_project(viewer, title=PROJECT, space_id=space.id, sections=["Now", "Later"])
    create_note(viewer, title=HUB, body=words(random, 30), space_id=space.id)
    body = "\n\n".join(f"## {words(random, 3)}\n\n{words(random, 120)}" for _ in range(100))
    create_note(viewer, title=LONG_NOTE, body=body)

    def add_task(work, number):
        fields = task_fields(random, number // 2, number % 2 == 0, viewer.today)
        text = f"{fields.pop('description')} See [[{HUB}]]."
        create_task(work, **fields, description=text, project_id=project.id)

    def add_note(work, number):
        fields = note_fields(random, number)
        text = f"{fields.pop('body')}\n\nSee [[{HUB}]]."
        create_note(work, **fields, body=text, space_id=space.id)

    in_chunks(viewer, range(count), add_task)
    in_chunks(viewer, range(count), add_note)


def add_tangled_tasks(viewer, depth):
    """Layers of open tasks, each of which waits for the whole layer before it."""
    random, awaited = Random(depth), []
    for layer in range(depth):
        awaited = [
            create_task(
                viewer,
                title=f"Step {layer}.{place}",
                depends_on=awaited,
                priority=random.randint(1, 5),
                effort_minutes=random.choice([None, 15, 60]),
                due_utc=viewer.today + timedelta(days=random.randrange(14)),
            ).id
            for place in range(MAX_DEPENDENCIES)
        ]

from tasks_app.models.summary import ProgressTotals, TaskSummary
from tasks_app.projects.actions import create_project
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, delete_task, edit_task

SECTION = '"],[\\ Été 🌞'


def test_summaries_and_standings_say_what_the_whole_tasks_do(viewer):
    home, work = (create_project(viewer, title=name, sections=[SECTION]) for name in "AB")
    made = [
        create_task(viewer, title="Step", project_id=home.id, section=SECTION, effort_minutes=15)
        for _ in range(6)
    ]
    create_task(viewer, title="Part", project_id=home.id, parent_id=made[5].id)
    assert ProgressTotals.of(tasks.standings(viewer)[home.id]) == ((0, 7), (0, 90))

    edit_task(viewer, made[0].id, status="COMPLETED")
    edit_task(viewer, made[1].id, status="ARCHIVED")
    edit_task(viewer, made[2].id, project_id=work.id)
    delete_task(viewer, made[3].id)

    standings = tasks.standings(viewer)
    assert ProgressTotals.of(standings[home.id]) == ((1, 4), (15, 45))
    assert ProgressTotals.of(standings[work.id]) == ((0, 1), (0, 15))
    assert tasks.summaries_in_project(viewer, home.id) == [
        tuple(getattr(task, name) for name in TaskSummary._fields)
        for task in tasks.in_project(viewer, home.id)
    ]

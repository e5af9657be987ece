from datetime import date

from tasks_app.tasks.actions import edit_task
from tests.dav.todos.support import edit_on_phone, send, stored_tasks, todo


def test_a_task_stays_chosen_through_a_phones_edit(viewer, dav):
    send(dav, "tasks/a.ics", todo("SUMMARY:Write", uid="a"))
    edit_task(viewer, stored_tasks(viewer)[0].id, chosen_week=date(2027, 3, 22))
    edit_on_phone(dav, "tasks/a.ics", "SUMMARY:Rewrite")
    (task,) = stored_tasks(viewer)
    assert (task.title, task.chosen_week) == ("Rewrite", date(2027, 3, 22))

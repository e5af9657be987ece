from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task, edit_task
from tests.support.users import signed_in


def test_an_undo_whose_answer_was_lost_can_be_sent_again(viewer):
    task, client = create_task(viewer, title="First"), signed_in(viewer)
    edit_task(viewer, task.id, title="Second")
    outdated = viewer.undo_id
    edit_task(viewer, task.id, title="Third")

    def undo(undo_id):
        return client.post(f"/undo/{undo_id}/", headers={"HX-Request": "true"})["HX-Trigger"]

    assert "changed since" in undo(outdated)
    for _ in range(2):
        assert '"Undone' in undo(viewer.undo_id)
    viewer.refresh()
    assert tasks.get(viewer, task.id).title == "Second"

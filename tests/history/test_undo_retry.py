from tasks_app.tasks.actions import create_task, edit_task
from tasks_app.tasks.repository import tasks
from tests.support.users import signed_in


def test_an_undo_whose_answer_was_lost_can_be_sent_again(account):
    task, client = create_task(account, title="First"), signed_in(account)
    edit_task(account, task.id, title="Second")
    outdated = account.undo_id
    edit_task(account, task.id, title="Third")

    def undo(undo_id):
        return client.post(f"/undo/{undo_id}/", headers={"HX-Request": "true"})["HX-Trigger"]

    assert "changed since" in undo(outdated)
    for _ in range(2):
        assert '"Undone"' in undo(account.undo_id)
    account.refresh()
    assert tasks.get(account, task.id).title == "Second"

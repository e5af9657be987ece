"""A checklist line that becomes a task, and how the two stay ticked alike."""

import pytest

from nexus_site.features.history.versions import restore_version
from nexus_site.features.links.reading import links_from
from nexus_site.features.undo.actions import undo
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.markdown import checklist_items
from notes_app import actions
from notes_app.merging import Typed, base_of
from notes_app.repository import notes
from tasks_app.models.task import Status
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import change_many, create_task, delete_task, edit_task, move_task
from tests.support.users import signed_in


def made(viewer, body="- [ ] Pack\n- [ ] Book the van", line=-1):
    note = actions.create_note(viewer, title="Move", body=body)
    note = actions.make_task(viewer, note.id, checklist_items(body)[line].key)
    return note, list(tasks.every(viewer))[-1]


def ticks(viewer, note, task):
    boxes = [item.is_done for item in checklist_items(notes.get(viewer, note.id).body)]
    return boxes, tasks.get(viewer, task.id).is_done


def test_the_line_and_its_task_link_to_each_other(viewer):
    note, task = made(viewer)

    assert (task.title, task.description, task.origin.id) == ("Book the van", "", note.id)
    assert [each.id for each in links_from(viewer, note)] == [task.id]
    assert [each.id for each in links_from(viewer, task)] == [note.id]
    with pytest.raises(InvalidInput, match="already a task"):
        actions.make_task(viewer, note.id, checklist_items(note.body)[1].key)


def test_a_ticked_line_makes_a_finished_task_that_keeps_its_markdown(viewer):
    label = "Read **the** [terms](https://example.com) & <b>sign</b>"
    note, task = made(viewer, f"- [x] {label}")

    assert (task.title, task.description) == ("Read the terms & <b>sign</b>", label)
    assert ticks(viewer, note, task) == ([True], True)


def with_second_ticked(note):
    return note.body.replace("[ ] [[", "[x] [[")


WAYS = {
    "box": lambda a, n, t: actions.tick_item(a, n.id, checklist_items(n.body)[1].key, True),
    "text": lambda a, n, t: actions.edit_note(a, n.id, body=with_second_ticked(n)),
    "autosave": lambda a, n, t: actions.save_draft(
        a, Typed(n.changed(body=with_second_ticked(n)), base_of(n)), is_new=False
    ),
    "task": lambda a, n, t: edit_task(a, t.id, status=Status.COMPLETED),
    "board": lambda a, n, t: move_task(a, t.id, Status.COMPLETED),
    "bulk": lambda a, n, t: change_many(a, [t.id], status=Status.COMPLETED),
}


@pytest.mark.parametrize("way", WAYS)
def test_ticking_either_ticks_both_in_one_commit_that_undo_takes_back(viewer, way):
    note, task = made(viewer)
    revision = viewer.revision.number

    WAYS[way](viewer, note, task)

    assert ticks(viewer, note, task) == ([False, True], True)
    assert viewer.revision.number == revision + 1
    undo(viewer, viewer.undo_id)
    assert ticks(viewer, note, task) == ([False, False], False)


def test_the_tie_outlasts_a_rename_and_moved_lines(viewer, api):
    note, task = made(viewer)
    api.ok("PATCH", f"tasks/{task.id}", {"title": "Hire a lorry"})
    moved = "\n".join(reversed(note.body.split("\n")))
    api.ok("PATCH", f"notes/{note.id}", {"body": f"Soon\n\n{moved}"})

    api.ok("PATCH", f"tasks/{task.id}", {"status": "COMPLETED"})
    assert ticks(viewer, note, task) == ([True, False], True)

    api.ok("PATCH", f"notes/{note.id}", {"body": moved})
    assert ticks(viewer, note, task) == ([False, False], False)


def test_restoring_an_earlier_text_brings_its_tasks_along(viewer):
    note, task = made(viewer)
    edit_task(viewer, task.id, status=Status.COMPLETED)

    restore_version(viewer, note, viewer.revision.number, None)

    assert ticks(viewer, note, task) == ([False, False], False)


def test_a_line_that_only_links_to_a_task_does_not_tick_it(viewer):
    task = create_task(viewer, title="Launch")
    note = actions.create_note(viewer, body="- [ ] [[Launch]]")

    actions.edit_note(viewer, note.id, body="- [x] [[Launch]]")

    assert ticks(viewer, note, task) == ([True], False)


def test_deleting_either_leaves_the_other_whole(viewer):
    note, task = made(viewer)
    delete_task(viewer, task.id)
    assert notes.get(viewer, note.id) == note
    assert "[x]" in actions.edit_note(viewer, note.id, body=with_second_ticked(note)).body

    note, task = made(viewer)
    actions.delete_note(viewer, note.id)
    assert edit_task(viewer, task.id, status=Status.COMPLETED).is_done


def test_undo_turns_the_task_back_into_a_line(viewer):
    note, _ = made(viewer, "- [ ] Pack")

    undo(viewer, viewer.undo_id)

    assert (notes.get(viewer, note.id).body, list(tasks.every(viewer))) == ("- [ ] Pack", [])


def test_a_bulk_change_ticks_more_lines_than_one_commit_holds(viewer):
    note = actions.create_note(viewer, body="\n".join(f"- [ ] Box {n}" for n in range(35)))
    for item in checklist_items(note.body):
        actions.make_task(viewer, note.id, item.key)

    change_many(viewer, [task.id for task in tasks.every(viewer)], status=Status.COMPLETED)
    assert notes.get(viewer, note.id).body.count("[x]") == 35

    undo(viewer, viewer.undo_id)
    assert "[x]" not in notes.get(viewer, note.id).body


def test_only_lines_without_a_task_offer_to_make_one(viewer):
    note, task = made(viewer)
    client = signed_in(viewer)

    assert client.get(f"/notes/{note.id}/").text.count('aria-label="Make task"') == 1
    delete_task(viewer, task.id)
    assert client.get(f"/notes/{note.id}/").text.count('aria-label="Make task"') == 2


def test_one_edit_ticks_any_number_of_tasks(viewer):
    note = actions.create_note(viewer, body="\n".join(f"- [ ] Box {n}" for n in range(60)))
    for item in checklist_items(note.body):
        note = actions.make_task(viewer, note.id, item.key)

    actions.edit_note(viewer, note.id, body=note.body.replace("[ ]", "[x]"))

    assert [task.is_done for task in tasks.every(viewer)] == [True] * 60

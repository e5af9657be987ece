import pytest

from nexus_site.lib.markdown import checklist_items
from notes_app import actions


@pytest.mark.parametrize(
    ("line", "title", "due"),
    [
        ("Send the quote by 3 March 2031 p1", "Send the quote", "2031-03-03"),
        ("Send the quote by February 31", "Send the quote by February 31", None),
        ("Read [[Notes 3 March 2031]]", "Read Notes 3 March 2031", None),
    ],
)
def test_a_line_is_read_as_plain_english(viewer, api, line, title, due):
    note = actions.create_note(viewer, title="Plan", body=f"- [ ] {line}")
    actions.make_task(viewer, note.id, checklist_items(note.body)[0].key)
    [task] = api.ok("GET", "tasks?status=BACKLOG")["items"]
    assert (task["title"], task["dueUtc"]) == (title, due)


@pytest.mark.parametrize(("line", "space"), [("Send the quote", "Work"), ("Paint @Home", "Home")])
def test_the_task_is_in_its_notes_space_unless_the_line_names_one(viewer, api, line, space):
    ids = {title: api.ok("POST", "spaces", {"title": title})["id"] for title in ("Work", "Home")}
    viewer.refresh()
    note = actions.create_note(viewer, title="Plan", body=f"- [ ] {line}", space_id=ids["Work"])
    actions.make_task(viewer, note.id, checklist_items(note.body)[0].key)
    [task] = api.ok("GET", "tasks?status=BACKLOG")["items"]
    assert task["spaceId"] == ids[space]

import pytest

from nexus_site.core.log import priors_of
from nexus_site.features.history.entries import history_of
from nexus_site.features.history.versions import restore_version
from nexus_site.lib.markdown import checklist_items
from notes_app import actions
from notes_app.merging import base_of
from notes_app.note import Note
from notes_app.repository import notes
from tasks_app.models.task import Status
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import edit_task
from tests.support.users import new_viewer, signed_in


@pytest.fixture
def send(viewer):
    client = signed_in(viewer)

    def send(opened, **typed):
        """Autosave from an editor that was opened on this note."""
        fields = {"title": opened.title, "body": opened.body, "color": opened.color}
        state = {"id": opened.id, "base": base_of(opened), "is_new": not opened.version}
        was = {"was_body": opened.body, "was_tags": ", ".join(opened.tags)}
        posted = {"user": viewer.user_id} | fields | state | was | typed
        return client.post("/notes/autosave/", posted).json()

    return send


@pytest.fixture
def note(viewer):
    return actions.create_note(viewer, title="Plan", body="first")


def test_a_new_note_is_made_once_however_often_it_is_sent(send, viewer):
    blank = Note()
    assert [send(blank, body="Hello")["outcome"] for _ in range(2)] == ["saved", "saved"]
    assert [(note.body, note.version) for note in notes.every(viewer)] == [("Hello", 1)]


def test_an_empty_note_is_never_made(send, viewer):
    assert send(Note(), body=" \n", tags="work")["outcome"] == "refused"
    assert list(notes.every(viewer)) == []


def test_what_the_server_tidies_is_no_conflict_for_the_next_save(send, note):
    base = send(note, title=" A ", tags="#b,a", body="x\r\ny\x07")["base"]
    assert send(note, base=base, title="B", tags="c", body="z")["outcome"] == "saved"


def test_a_field_changed_only_elsewhere_stays_through_every_save(send, viewer, note):
    actions.edit_note(viewer, note.id, title="Renamed", is_pinned=True)
    send(note, body="third", base=send(note, body="second")["base"])
    stored = notes.get(viewer, note.id)
    assert (stored.title, stored.body, stored.is_pinned) == ("Renamed", "third", True)


def test_a_field_changed_on_both_sides_waits_for_a_choice(send, viewer, note):
    actions.edit_note(viewer, note.id, body="theirs")
    answer = send(note, body="mine")
    assert (answer["outcome"], answer["theirs"]) == ("conflict", {"body": "theirs"})
    assert notes.get(viewer, note.id).body == "theirs"
    send(note, body="mine", base=answer["base"])
    assert notes.get(viewer, note.id).body == "mine"


def test_a_deleted_note_is_not_brought_back_unasked(send, viewer, note):
    actions.delete_note(viewer, note.id)
    assert send(note, body="late")["outcome"] == "deleted"
    assert list(notes.every(viewer)) == []


def test_a_draft_reaches_only_the_account_that_wrote_it(send, viewer):
    stranger = new_viewer("stranger")
    theirs = actions.create_note(stranger, body="private")
    assert send(Note(), body="secret", user=stranger.user_id)["outcome"] == "signedOut"
    assert send(theirs, body="taken")["outcome"] == "deleted"
    assert list(notes.every(viewer)) == []
    assert notes.get(stranger, theirs.id).body == "private"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [({"body": "é" * 102_401}, "200 KB"), ({"title": "x" * 501}, "500"), ({"id": "a#b"}, "Id")],
    ids=["text", "title", "id"],
)
def test_a_refusal_names_its_cause_and_saves_nothing(send, viewer, note, typed, cause):
    assert cause in send(note, **typed)["message"]
    assert notes.get(viewer, note.id) == note


def versions(viewer, note):
    return [prior["item"]["body"] for prior in priors_of(viewer, note.id)]


def write(send, viewer, note, *bodies):
    """Opens an editor, and saves each text from it."""
    opened = notes.get(viewer, note.id)
    base = base_of(opened)
    for body in bodies:
        base = send(opened, body=body, base=base)["base"]


def test_text_that_was_closed_is_a_version_once_another_editor_changes_it(send, viewer, note):
    write(send, viewer, note, "first a", "first ab", "first abc")
    assert versions(viewer, note) == ["first"]
    write(send, viewer, note, "first x")
    write(send, viewer, note, "first y")
    assert versions(viewer, note) == ["first x", "first abc", "first"]


@pytest.mark.parametrize("left", ["", "x", "Other words, of about the length of the first ones"])
def test_a_large_deletion_keeps_the_text_before_it(send, viewer, note, left):
    text = "first, a sentence that took some time to think of"
    write(send, viewer, note, text[:20], text[:-3] + "xy", text, left)
    assert versions(viewer, note) == [text, "first"]


def test_a_paragraph_that_is_deleted_from_a_long_note_is_kept(send, viewer, note):
    rest, paragraph = "first" + " more" * 2000, "\nOne line of ordinary length, " * 3
    write(send, viewer, note, rest, rest + paragraph, rest)
    assert versions(viewer, note) == [rest + paragraph, "first"]


def settle(send, opened, keep=None, **typed):
    """Does as the editor does: chooses if asked, takes the merge in, and saves that."""
    answer = send(opened, **typed)
    if keep:
        assert answer["outcome"] == "conflict"
        answer = send(opened, **typed, keep=keep, seen=answer["base"])
    merged = {
        name: "".join(text for mark, text in stretches if mark != "removed")
        for name, stretches in answer["merged"].items()
    }
    assert send(opened, **typed | merged, base=answer["base"])["outcome"] == "saved"


def test_changes_to_different_parts_are_merged(send, viewer):
    note = actions.create_note(viewer, body="One\nTwo\nThree", tags={"a", "b"})
    actions.edit_note(viewer, note.id, body="One!\nTwo\nThree", tags={"b", "c"})
    settle(send, note, body="One\nTwo\nThree?", tags="a, d")
    stored = notes.get(viewer, note.id)
    assert (stored.body, stored.tags) == ("One!\nTwo\nThree?", {"c", "d"})


@pytest.mark.parametrize(
    ("keep", "kept", "in_history"),
    [("mine", "Me", "Them"), ("theirs", "Them", "Me"), ("both", "Me\nThem", "Them")],
)
def test_a_choice_decides_only_the_clash_and_loses_nothing(send, viewer, keep, kept, in_history):
    note = actions.create_note(viewer, body="Top\n\nWho\n\nEnd")
    actions.edit_note(viewer, note.id, body="Top!\n\nThem\n\nEnd")
    assert send(note, body="Top\n\nMe\n\nEnd!")["theirs"] == {"body": "Them"}
    settle(send, note, keep, body="Top\n\nMe\n\nEnd!")
    assert notes.get(viewer, note.id).body == f"Top!\n\n{kept}\n\nEnd!"
    assert any(in_history in body for body in versions(viewer, note))


def test_the_version_that_was_passed_over_is_restored_from_the_history(send, viewer, note):
    actions.edit_note(viewer, note.id, title="Theirs", body="theirs")
    settle(send, note, "theirs", title="Mine", body="mine")
    viewer.refresh()
    stored = notes.get(viewer, note.id)
    assert (stored.title, stored.body) == ("Theirs", "theirs")
    last, *earlier = history_of(viewer, stored)
    assert ("set aside" in str(last.phrase), len(earlier)) == (True, 3)
    restored = restore_version(viewer, stored, last.revision, None)
    assert (restored.title, restored.body) == ("Mine", "mine")


def test_a_choice_is_asked_for_again_if_their_text_has_moved_on(send, viewer, note):
    actions.edit_note(viewer, note.id, body="theirs")
    seen = send(note, body="mine")["base"]
    actions.edit_note(viewer, note.id, body="unseen")
    assert send(note, body="mine", keep="mine", seen=seen)["theirs"] == {"body": "unseen"}


def test_a_draft_that_lacks_its_base_text_clashes_where_the_lines_differ(send, viewer):
    note = actions.create_note(viewer, body="a\nb\nc")
    actions.edit_note(viewer, note.id, body="a\nc")
    answer = send(note, body="a\nb\nc\nd", was_body="")
    assert answer["mine"] == {"body": "b\n…\nd"}


@pytest.mark.parametrize("keep", ["mine", "theirs", "both"])
@pytest.mark.parametrize("is_removed", [False, True])
def test_no_choice_reopens_a_task_that_was_completed_elsewhere(send, viewer, keep, is_removed):
    note = actions.create_note(viewer, body="Move\n\n- [ ] Pack")
    note = actions.make_task(viewer, note.id, checklist_items(note.body)[0].key)
    (task,) = tasks.every(viewer)
    edit_task(viewer, task.id, status=Status.COMPLETED)
    theirs = "Move\n" if is_removed else notes.get(viewer, note.id).body + " today"
    actions.edit_note(viewer, note.id, body=theirs)
    settle(send, note, keep, body=note.body + " soon")
    body = notes.get(viewer, note.id).body
    assert (tasks.get(viewer, task.id).is_done, body.count("Move")) == (True, 1)
    assert is_removed or "[ ]" not in body


def test_a_note_that_is_saved_anew_after_its_deletion_keeps_its_links(send, viewer):
    target = actions.create_note(viewer, title="Old")
    note = actions.create_note(viewer, body="[[Old]]")
    actions.edit_note(viewer, target.id, title="New")
    actions.delete_note(viewer, note.id)
    send(anew := Note(), body="[[Old]]!", copied_from=note.id)
    assert notes.get(viewer, anew.id).mentions[0].target.id == target.id

import pytest

from nexus_site.features.jobs.running import run_job
from nexus_site.lib.markdown import render_markdown
from notes_app.importers.incoming import parts_of
from notes_app.importers.vault.front_matter import split_front_matter
from tests.notes_app.importing import (
    all_notes,
    by_title,
    counts,
    imported,
    linked,
    picture,
    send,
    zipped,
)
from tests.support.app import on_both_back_ends, run_worker
from tests.support.users import signed_in

LINK_FORMS = {
    "[[Zoo plan]]": "[[Zoo plan]]",
    "[[zoo PLAN.md]]": "[[Zoo plan|zoo PLAN]]",
    "[[Trips/Zoo plan]]": "[[Zoo plan]]",
    "[[Zoo plan|the plan]]": "[[Zoo plan|the plan]]",
    "[[Zoo plan#Food]]": "[[Zoo plan|Zoo plan \u203a Food]]",
    "[[Zoo plan#^a1b2c3]]": "[[Zoo plan]]",
    "![[Zoo plan]]": "[[Zoo plan]]",
    "[[Outing]]": "[[Zoo plan|Outing]]",
    "[it](Zoo%20plan.md)": "[[Zoo plan|it]]",
    '[it](<./Trips/Zoo plan.md#Food> "Title")': "[[Zoo plan|it]]",
    "| a |\n|---|\n| [[Zoo plan\\|it]] |": "| a |\n|---|\n| [[Zoo plan\\|it]] |",
    "a | b\n---|---\n1 | [[Outing]]": "a | b\n---|---\n1 | [[Zoo plan\\|Outing]]",
    "- a\n\n\t- [[Outing]]": "- a\n\n\t- [[Zoo plan|Outing]]",
}


def vault(files, **options):
    files = {".obsidian/app.json": "{}", **files}
    return zipped({f"My vault/{path}": data for path, data in files.items()}, **options)


def test_every_form_of_link_reaches_a_note_that_comes_later(api):
    sources = {f"{number}.md": text for number, text in enumerate(LINK_FORMS)}
    imported(api, vault(sources | {"Trips/Zoo plan.md": "---\naliases: [Outing]\n---\nGo ^a1b2c3"}))

    notes = by_title(api)
    target = notes.pop("Zoo plan")
    assert [notes[str(n)]["body"] for n in range(len(notes))] == list(LINK_FORMS.values())
    assert linked(api, target, "backlinks") == {note["id"] for note in notes.values()}
    assert (target["tags"], target["body"]) == (["Trips"], "Go \n\n**aliases:** Outing")


@on_both_back_ends
def test_notes_that_share_a_name_stay_apart(api):
    api.ok("POST", "notes", {"title": "Index", "body": "Mine"})
    files = {
        "A/Both.md": "[[Home/Plan]] [x](../Work/Plan.md) [[Index]]",
        "Home/Plan.md": "home",
        "Index.md": "index",
        "Work/Near.md": "[[Plan]]",
        "Work/Plan.md": "work",
    }

    imported(api, vault(files))

    ids, notes = {note["body"]: note["id"] for note in all_notes(api)}, by_title(api)
    assert linked(api, notes["Both"]) == {ids["home"], ids["work"], ids["index"]}
    assert linked(api, notes["Near"]) == {ids["work"]}


def test_a_link_to_nothing_waits_for_its_note(api):
    imported(api, b"[[Ideas/Later.md|soon]] [web](https://example.org/a.md)", "One.md")

    later = api.ok("POST", "notes", {"title": "Later"})

    note = by_title(api)["One"]
    assert note["body"] == "[[Later|soon]] [web](https://example.org/a.md)"
    assert linked(api, note) == {later["id"]}


def test_code_is_left_alone(api):
    code = "[[B.md]] ![[a.png]] #tag"
    text = f"`{code}` ``a ` {code}``\n\n    {code}\n\n~~~\n{code}\n~~~\n\n> ```\n> {code}\n> ```"

    imported(api, vault({"A.md": text, "B.md": ""}))

    note = by_title(api)["A"]
    assert (note["body"], note["tags"], linked(api, note)) == (text, [], set())


def test_obsidians_own_markup_shows_properly(api):
    text = "Text\n| a |\n|---|\n| b |\n\n1) one\n2) two\n\n> [!tip]- Early\n\n[^1]: Source"

    imported(api, text.encode(), "A.md")

    html = render_markdown(by_title(api)["A"]["body"])
    for shown in ("<td>b</td>", "<li>two</li>", "<strong>Tip:</strong> Early", "[^1]: Source"):
        assert shown in html


def test_files_are_shown_attached_or_reported(api):
    text = "![[a b.png|100]] ![Map](img/a%20b.png) [[list.txt]] ![[lost.png]]"
    files = {"img/a b.png": picture(), "list.txt": "x", "spare.ics": "x", ".trash/Old.md": "x"}

    job = imported(api, vault({"A.md": text} | files))

    [note] = all_notes(api)
    stored = {file["fileName"]: file for file in api.ok("GET", "files")["items"]}
    image, other = (f"/files/{stored[name]['id']}/" for name in ("a b.png", "list.txt"))
    assert note["body"] == (
        f"![a b.png]({image}content) ![Map]({image}content) [list.txt]({other}) \\[lost.png\\]"
    )
    assert render_markdown(note["body"]).count("<img") == 2
    owners = {name: len(file["attachedTo"]) for name, file in stored.items()}
    assert owners == {"a b.png": 1, "list.txt": 1, "spare.ics": 0}
    assert job["problems"] == [
        "What is in the vault's trash was left out (1).",
        "The note “A”: It points to “lost.png”, which is not in this file.",
    ]


@pytest.mark.parametrize(
    ("tags", "encoding", "line_end"),
    [
        ("tags: [café, no]", "utf-8", "\n"),
        ("Tags:\n\t- café\n\t- '#no'", "utf-8-sig", "\r\n"),
        ("tags: café, no", "utf-16", "\r\n"),
        ("tag: #café #no", "cp1252", "\r"),
    ],
)
def test_front_matter_and_tags_however_they_were_saved(api, tags, encoding, line_end):
    body = (
        "# Déjà vu: crème brûlée à la fenêtre, où ça?\n#Café #a/b, #12 C# https://example.org/#top"
    )
    text = f"---\n{tags}\ncreated: 2021-02-03\nrating: 1.10\n---\n{body}\n"

    imported(api, text.replace("\n", line_end).encode(encoding), "Note.MD")

    note = by_title(api)["Note"]
    assert (note["tags"], note["createdAt"]) == (["a/b", "café", "no"], "2021-02-02T23:00:00Z")
    assert note["body"] == f"{body}\n\n**created:** 2021-02-03\n**rating:** 1.10"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("a: &a [x]\nb: [*a, *a]", "references"),
        ("a: " + "[" * 500 + "]" * 500, "nested"),
        ("a: " + "x" * 20_000, "20,000"),
        ("a: b: c", "not valid"),
    ],
    ids=["references", "deep", "long", "invalid"],
)
def test_front_matter_that_cannot_be_read_stays_as_text(source, reason):
    front, text = split_front_matter(f"---\n{source}\n---\nBody")

    assert reason in front.problem
    assert text == f"````yaml\n{source}\n````\n\nBody"


def test_a_yaml_tag_makes_no_object():
    front, _ = split_front_matter("---\na: !!python/object/apply:len [xy]\n---\n")

    assert front.properties == {"a": ["xy"]}


def test_daily_notes_become_journals_where_the_day_is_free(api):
    mine = api.ok("POST", "notes", {"title": "Mine", "journalDate": "2024-03-02"})
    names = ("2024-03-01", "2024-03-02", "2024-02-31")

    job = imported(api, vault({f"Daily/{name}.md": "Text" for name in names}))

    days = {note["journalDate"]: note["title"] for note in all_notes(api) if note["journalDate"]}
    assert days == {"2024-03-01": "2024-03-01", "2024-03-02": mine["title"]}
    assert (job["created"], len(job["problems"])) == (3, 1)
    assert by_title(api)["2024-03-01"]["updatedAt"] == "2024-05-06T10:00:00Z"


def test_a_long_note_is_split_into_parts_that_link_on(api):
    paragraphs = [f"{number} {'é' * 500}" for number in range(220)]

    job = imported(api, "\n\n".join(paragraphs).encode(), "Long.md")

    parts = sorted(all_notes(api), key=lambda note: note["title"])
    kept = (it for part in parts for it in part["body"].split("\n\n") if "Continued" not in it)
    assert list(kept) == paragraphs
    assert linked(api, parts[0]) == {parts[1]["id"]}
    assert "split into 3" in job["problems"][0]


def test_a_split_closes_code_and_respects_every_limit():
    code = parts_of("```\n" + "a line of code\n" * 15_000 + "```")
    assert [(part[:4], part[-4:]) for part in code] == [("```\n", "\n```")] * 3

    for text in ("語" * 100_000, " ".join(f"[[Note {number}]]" for number in range(1500))):
        parts = parts_of(text)
        assert "".join(parts) == text
        assert all(len(part.encode()) < 200_000 for part in parts)
        assert all(part.count("[[") == part.count("]]") < 1000 for part in parts)


@pytest.mark.parametrize(
    ("content", "reason"), [(b"x" * (5 * 2**20 + 1), "5 MB"), (picture(), "not text")], ids=len
)
def test_a_file_that_cannot_be_a_note_is_refused_or_reported(api, content, reason):
    assert reason in send(api, content, "A.md").json()["message"]

    job = imported(api, vault({"A.md": content, "B.md": "Fine"}))

    assert job["created"] == 1
    assert reason in job["problems"][0]


def test_importing_again_doubles_nothing_and_keeps_edits(api):
    files = {"A.md": "[[B]] [[X/B]] ![[a.png]]", "B.md": "b", "X/B.md": "", "a.png": picture()}
    imported(api, vault(files))
    api.ok("PATCH", f"notes/{by_title(api)['A']['id']}", {"color": "red"})

    again = imported(api, vault(files, saved_at=(2025, 1, 1, 0, 0, 0)), "Other name.zip")
    later = imported(api, vault(files | {"A.md": "new", "B.md": "[[A]]"}))

    assert (counts(again), again["problems"]) == ((0, 0, 4), [])
    assert later["created"] == 0
    assert "[[A]]" in {note["body"] for note in all_notes(api)}
    assert by_title(api)["A"]["body"] != "new"


def test_another_vault_or_file_replaces_no_note_of_the_same_name(api):
    imported(api, zipped({"Home/Index.md": "1"}))
    imported(api, zipped({"Work/Index.md": "2"}))
    imported(api, zipped({"Index.md": "2"}), "work (1).zip")
    for text in (b"3", b"4", b"4"):
        imported(api, text, "Index.md")

    assert sorted(note["body"] for note in all_notes(api)) == ["1", "2", "3", "4"]


def test_undo_takes_back_notes_and_files(api, viewer):
    content = vault(
        {f"{n}.md": f"[[{n + 1}]] ![[a.png]]" for n in range(30)} | {"a.png": picture()}
    )
    job = imported(api, content)

    signed_in(viewer).post(f"/import/{job['id']}/undo/")
    run_worker()

    assert (all_notes(api), api.ok("GET", "files")["items"]) == ([], [])
    assert counts(imported(api, content)) == (31, 0, 0)


def test_links_to_later_notes_hold_when_the_job_resumes(api, viewer):
    files = {f"{n // 30}/{n % 30}.md": f"{n} [[{1 - n // 30}/{n % 30}]]" for n in range(60)}
    job_id = send(api, vault(files)).json()["id"]

    while not run_job(viewer, job_id, should_pause=lambda: True):
        viewer.refresh()

    notes = {int(note["body"].split()[0]): note for note in all_notes(api)}
    assert len(notes) == 60
    assert (linked(api, notes[0]), linked(api, notes[59])) == ({notes[30]["id"]}, {notes[29]["id"]})

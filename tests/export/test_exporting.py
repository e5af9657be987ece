"""What the zip holds, and how its owner gets it."""

import csv
import re
from datetime import UTC, timedelta
from io import BytesIO, StringIO
from posixpath import normpath
from urllib.parse import unquote

import pytest
import time_machine
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from calendar_app.repositories import calendars
from nexus_site.accounts import users
from nexus_site.core.viewer import Viewer
from nexus_site.features.channels.actions import set_up
from nexus_site.features.channels.destination import Channel
from nexus_site.features.export.exporter import Export
from nexus_site.features.export.paths import ZipPaths
from nexus_site.features.export.tables import csv_blocks
from nexus_site.features.export.writing import write_zip
from nexus_site.features.files.actions import add_file
from nexus_site.features.files.storage import erase_bytes
from nexus_site.lib.encryption import decrypt
from nexus_site.store import Query
from notes_app.actions import create_note
from tasks_app.projects.actions import create_project
from tests.export.life import exported, fill, members
from tests.support.app import run_worker
from tests.support.users import signed_in


def test_the_zip_holds_open_formats_whose_links_work(viewer):
    fill(viewer)

    contents = members(exported(viewer))

    assert b"RECURRENCE-ID" in contents["calendars/club.ics"]
    assert b"Asia/Tokyo" in contents["README.txt"]
    note = contents["notes/Old one.md"].decode()
    assert "[the plan](Plan.md) Pack `[[Plan]]` [[Nothing]]" in note
    assert "[Renamed later](plan%202.md)" in contents["notes/Plan.md"].decode()
    reached = [normpath(f"notes/{unquote(it)}") for it in re.findall(r"\]\((.*?)\)", note)]
    assert reached == ["files/a photo.png", "notes/Plan.md", "files/_Thumbs.db"]
    assert set(reached) <= set(contents)
    assert contents["tables/tasks.csv"].startswith(b"\xef\xbb\xbf")
    rows = csv.DictReader(StringIO(contents["tables/tasks.csv"].decode("utf-8-sig")))
    task = next(row for row in rows if row["Title"] == "'=1+1")
    assert (task["Project"], task["Space"], task["Waits for"]) == ("Move", "Home", "Boxes")


def test_a_link_in_a_table_works_and_stays_in_its_cell(viewer):
    create_note(viewer, title="Seeds")
    create_note(viewer, title="Beds", body="| a |\n|---|\n| [[Seeds\\|sow]] |")

    assert b"| [sow](Seeds.md) |" in members(exported(viewer))["notes/Beds.md"]


def export_while(viewer, edits):
    """Makes one of the edits in each try, after the first kinds have been written."""
    create_note(viewer, title="Mine")
    export, file, last = Export(viewer), BytesIO(), 1
    for done in write_zip(export, file):
        if done == 1 and last and edits:
            edits.pop()(Viewer.load(viewer.user_id))
        last = done - 1
    return export.problems, members(file.getvalue())


def add_project_with_note(viewer):
    create_project(viewer, title="Late")
    create_note(viewer, title="Later", body="[[Late]]")


def test_an_edit_during_an_export_is_in_it_whole(viewer):
    problems, contents = export_while(viewer, [add_project_with_note])

    assert problems == []
    assert {"notes/Later.md", "data/projects-1.json", "tables/projects.csv"} <= set(contents)


def test_an_export_that_never_finds_a_quiet_moment_says_so(viewer):
    problems, contents = export_while(viewer, [add_project_with_note] * 3)

    assert ["kept changing" in problem for problem in problems] == [True]
    assert "nexus-export.json" in contents


def test_the_zip_holds_no_secret(viewer, table):
    fill(viewer)
    set_up(viewer, Channel.WEBHOOK, url="https://hook.invalid/hook-secret", secret="signing-key")
    signed_in(viewer).post(f"/calendars/{next(calendars.every(viewer)).id}/publish/")
    items = list(table.query_all(Query(viewer.partition.key)))
    kept = [decrypt(item["secret"]) for item in items if item.get("secret")]
    digests = [it["SK"].split("#")[1] for it in items if it["SK"].startswith(("TOKEN", "SESSION"))]
    assert len(kept) == len(digests) == 2

    everything = b"".join(members(exported(viewer)).values())

    password_hash = users.get(viewer.user_id).password_hash
    for secret in (*kept, *digests, password_hash, "hook-secret", "feed-password"):
        assert secret.encode() not in everything


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(1)", "\tx", " =A1", "\uff1dA1"])
def test_no_cell_is_a_formula(text):
    table = b"".join(csv_blocks([{"Title": text, "Note": 'a,"b"\n=c'}], UTC)).decode("utf-8-sig")

    assert list(csv.reader(StringIO(table)))[1] == [f"'{text}", 'a,"b"\n=c']


def test_names_are_safe_and_unique():
    names = ZipPaths()
    given = ["../a/b.md", "A B.md", "a b 2.md", "CON.md", "...", "é" * 200 + ".md", "._x\u202e"]

    assert [names.give(name, "n", name) for name in given] == [
        "n/a b.md",
        "n/A B 2.md",
        "n/a b 2 2.md",
        "n/_CON.md",
        "n/Untitled",
        f"n/{'é' * 60}.md",
        "n/_x",
    ]


def test_the_page_starts_an_export_and_offers_it_for_a_day(viewer):
    create_note(viewer, title="Mine")
    client = signed_in(viewer)

    assert b"<progress" in client.post("/export/", follow=True).content
    run_worker()
    address = re.search(r"/export/\w+/download/", client.get("/export/").content.decode())[0]
    assert "notes/Mine.md" in members(client.get(address).getvalue())

    with time_machine.travel(viewer.now + timedelta(hours=25)):
        assert client.get(address).status_code == 404
        assert b"has expired" in client.get("/export/").content
        run_worker()
    assert default_storage.listdir(f"{viewer.user_id}/exports")[1] == []


def test_the_api_runs_one_at_a_time_keeps_the_latest_and_reports_a_lost_file(viewer, api):
    erase_bytes(viewer, add_file(viewer, b"text", "lost.txt").id)
    first = api.ok("POST", "exports")
    assert api.ok("POST", "exports")["id"] == first["id"]
    assert api.send("GET", f"exports/{first['id']}/content").status_code == 404
    run_worker()
    second = api.ok("POST", "exports")
    run_worker()

    report = api.ok("GET", f"exports/{second['id']}")
    assert (report["status"], report["done"]) == ("DONE", report["total"])
    assert "“lost.txt” was left out" in report["problems"][0]
    assert len(api.send("GET", f"exports/{second['id']}/content").getvalue()) == report["size"]
    assert api.send("GET", f"exports/{first['id']}/content").status_code == 404
    assert default_storage.listdir(f"{viewer.user_id}/exports")[1] == [f"{second['id']}.zip"]


def test_the_command_writes_a_private_zip(viewer, tmp_path):
    create_note(viewer, title="Mine")
    path = tmp_path / "out.zip"

    call_command("export", "owner", path, stdout=StringIO())

    assert "notes/Mine.md" in members(path.read_bytes())
    assert path.stat().st_mode & 0o077 == 0
    with pytest.raises(CommandError, match="cannot be written"):
        call_command("export", "owner", tmp_path / "none" / "out.zip")

"""A damaged file is refused, or imported with its problems listed. No job crashes on it."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.access.owned import fill
from tests.faults import samples
from tests.faults.fuzzing import FACTOR, damaged, damaged_bytes, damaged_json
from tests.notes_app.importing import send, zipped
from tests.notes_app.test_keep_import import SHOPPING
from tests.support.app import Api, run_worker
from tests.support.task_imports import previewed
from tests.support.users import new_viewer, signed_in
from tests.tasks_app.tasks.importers.test_todoist import HOME
from tests.tasks_app.tasks.importers.test_trello import board


def text(name, sample, fragments=()):
    return lambda chance: (name, damaged(chance, sample, fragments).encode())


def calendar(chance):
    return text("a.ics", chance.choice(samples.CALENDARS), samples.CALENDAR_LINES)(chance)


def keep(chance):
    note = json.dumps(damaged_json(chance, SHOPPING | {"isTrashed": False}))
    return "a.zip", zipped({"Takeout/Keep/a.json": note})


FORMATS = {
    "icalendar": calendar,
    "events": text("a.csv", samples.EVENT_TABLE),
    "tasks": text("a.csv", samples.TASK_TABLE),
    "todoist": text("a.csv", HOME),
    "markdown": text(
        "a.md", samples.FRONT_MATTER + samples.MARKDOWN, samples.YAML_MARKS + samples.MARKDOWN_MARKS
    ),
    "mail": text("a.eml", samples.MAIL),
    "trello": lambda chance: ("a.json", json.dumps(damaged_json(chance, board())).encode()),
    "keep": keep,
    "zip": lambda chance: ("a.zip", damaged_bytes(chance, zipped({"a/b.md": samples.MARKDOWN}))),
}


def import_each(files, errors):
    """Through the page, which previews, and the API, for a new user every ten files."""
    finished = 0
    for number, (name, content) in enumerate(files):
        if number % 10 == 0:
            viewer = new_viewer(f"user-{number}")
            api, browser = Api(viewer), signed_in(viewer)
        with errors.trying(content):
            held = browser.post("/import/", {"file": SimpleUploadedFile(name, content)})
            if held.status_code == 302:
                previewed(browser, held.url)
            response = send(api, content, name)
            run_worker()
            if response.status_code == 202:
                finished += api.ok("GET", f"imports/{response.json()['id']}")["status"] == "DONE"
    assert finished


@pytest.mark.usefixtures("table")
@pytest.mark.parametrize("name", FORMATS)
def test_a_damaged_file(name, chance, errors):
    import_each((FORMATS[name](chance) for _ in range(8 * FACTOR)), errors)


def test_a_damaged_export(viewer, api, chance, errors):
    export = api.send("GET", f"exports/{fill(viewer)['export_id']}/content")
    with ZipFile(BytesIO(export.getvalue())) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}

    def with_one_value_changed():
        name = chance.choice([name for name in members if name.endswith(".json")])
        changed = json.dumps(damaged_json(chance, json.loads(members[name])))
        return "a.zip", zipped(members | {name: changed})

    import_each((with_one_value_changed() for _ in range(4 * FACTOR)), errors)

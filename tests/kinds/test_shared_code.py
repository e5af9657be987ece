"""Shared code reaches the apps through registries, so it names none of them in a string."""

import ast
import re
from pathlib import Path

import pytest

from nexus_site.core.kinds import all_kinds
from tasks_app.projects.actions import create_project
from tests.support.users import signed_in

ROOT = Path(__file__).parents[2]
APPS = ("calendar_app", "tasks_app", "notes_app", "habits_app", "lists_app", "mail_app")
# These are the apps' URL namespaces, and also their folders of templates and scripts.
FOLDERS = (
    *("calendar", "tasks", "projects", "blocks", "reminders", "planning", "focus", "notes"),
    *("habits", "lists", "mail"),
    *("booking", "book", "meeting_polls", "imip", "invitations"),
)
ALLOWED = {
    "nexus_site/settings.py": "It installs the apps.",
    "nexus_site/urls.py": "It includes their routes.",
    "nexus_site/ops/maintenance/": "A migration knows the items that were stored.",
    "nexus_site/lib/ical/alarms.py": "SNOOZE is also a word of iCalendar.",
    "nexus_site/api/root.py": "Published operation ids hold the names of modules.",
    "nexus_site/dav/addresses.py": "CalDAV has its own /calendars/.",
}


def app_names():
    of_apps = [kind for kind in all_kinds() if kind.model.__module__.startswith(APPS)]
    assert len(of_apps) >= 8
    assert {kind.route.partition(":")[0] for kind in of_apps if kind.route} <= set(FOLDERS)
    types = "|".join(kind.type for kind in of_apps)
    folders = "|".join(FOLDERS)
    return re.compile(
        rf"{'|'.join(APPS)}|[\"']({types})[\"'#]|[\"'`]({folders}):\w"
        rf"|[\"'`(|][./]*({folders}|events|calendars)\\?/"
    )


def python_strings():
    for path in ROOT.glob("nexus_site/**/*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        values = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
        yield path, "\n".join(f'"{value}"' for value in values if isinstance(value, str))


def templates():
    for path in ROOT.glob("templates/**/*.*"):
        if path.relative_to(ROOT).parts[1] not in FOLDERS:
            yield path, path.read_text()


def scripts():
    """Those that every page loads, with all that they import, and the service worker's."""
    folder = ROOT / "static/js"
    paths = [folder / "app.js", folder / "shell.js", *folder.glob("service-worker/*.js")]
    for path in paths:
        yield path, (text := path.read_text())
        imported = {(path.parent / n).resolve() for n in re.findall(r'"(\.[\w./-]+\.js)"', text)}
        paths.extend(imported - set(paths))


@pytest.mark.parametrize("texts", [python_strings, templates, scripts])
def test_shared_code_names_no_app(texts):
    pattern = app_names()
    named = {
        name: found[0]
        for path, text in texts()
        if not (name := path.relative_to(ROOT).as_posix()).startswith(tuple(ALLOWED))
        if (found := pattern.search(text))
    }
    assert named == {}


@pytest.mark.parametrize(
    "text", ["'notes:list'", '"calendar/drop.html"', '"TASK"', '"../notes/a.js"', "`/notes/${id}/`"]
)
def test_each_way_to_name_an_app_is_noticed(text):
    assert app_names().search(text)


def test_shared_pages_have_what_the_apps_registered(viewer):
    client, project = signed_in(viewer), create_project(viewer, title="Kitchen")

    page = client.get("/notifications/").text
    assert re.search(r'href="/reminders/" data-open\s+aria-label="Back to reminders"', page)
    assert re.search(r"</svg>Back to\s+reminders</a>", page)
    for part in ('data-behaviour="file-drop"', "js/notes/startup.js", "/tasks/ID/complete/"):
        assert page.count(part) == 1
    page = client.get(f"/projects/{project.id}/").text
    assert re.search(r'href="/spaces/"[^>]*aria-current="page"', page)

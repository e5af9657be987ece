"""Shared code takes what it knows of a kind from the registry."""

import ast
import re
from pathlib import Path

from nexus_site.core.kinds import all_kinds

SHARED = Path(__file__).resolve().parents[2] / "nexus_site"
MAY_NAME = (
    # These put the apps together.
    "settings.py",
    "urls.py",
    # A migration knows the stored types of its day.
    "ops/maintenance/",
    # The grammar has a reading for each of four types, and SNOOZE is also a word of iCalendar.
    "features/phrases/",
    "lib/ical/alarms.py",
    # An import's project is recognised by its tasks.
    "features/imports/sources/adoption.py",
)


def test_shared_code_names_no_kind_or_route_of_an_app():
    of_apps = [kind for kind in all_kinds() if not kind.model.__module__.startswith(SHARED.name)]
    types = "|".join(kind.type for kind in of_apps)
    spaces = "|".join({kind.route.partition(":")[0] for kind in of_apps if kind.route})
    naming = re.compile(rf"{types}|({spaces})[:/][a-z_-]+(\.html)?")

    named = [
        (name, node.value)
        for path in SHARED.rglob("*.py")
        if not (name := str(path.relative_to(SHARED))).startswith(MAY_NAME)
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and naming.fullmatch(str(node.value))
    ]

    assert len(of_apps) >= 8
    assert named == []

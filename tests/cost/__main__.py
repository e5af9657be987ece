"""Prints the bill. Each argument is an input: `visible_minutes=480`."""

import os
import sys
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory

import django

from tests.cost.inputs import Inputs


def chosen_inputs(arguments):
    types, values = {each.name: each.type for each in fields(Inputs)}, {}
    for argument in arguments:
        name, _, text = argument.partition("=")
        try:
            values[name] = types[name](text)
        except (KeyError, ValueError):
            sys.exit(f"Cannot read {argument}. Give name=number, with one of: {', '.join(types)}.")
        least = 1e-9 if name in {"utilisation", "visits", "web_processes", "pages"} else 0
        if not least <= values[name] < 1e6:
            sys.exit(f"{argument} is out of range.")
    return Inputs(**values)


def main():
    inputs = chosen_inputs(sys.argv[1:])
    # These settings use a temporary folder, and forget any of AWS's variables.
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.test.utils import setup_test_environment

    from nexus_site.store.format import open_table
    from nexus_site.store.sqlite import SqliteTable
    from tests.cost.bare import BareDay, BareTab
    from tests.cost.bill import measure
    from tests.cost.extras import EditingDay, PhoneDay
    from tests.cost.report import report

    setup_test_environment()
    with TemporaryDirectory() as folder:
        tables = (open_table(SqliteTable(Path(folder, name))) for name in "abcd")
        whole = measure(next(tables), inputs)
        bare = measure(next(tables), inputs, BareTab, BareDay)
        extras = {
            "A phone that syncs over CalDAV": measure(next(tables), inputs, day_class=PhoneDay),
            "Edits": measure(next(tables), inputs, day_class=EditingDay),
        }
    print(report(whole, bare, extras, inputs))


if __name__ == "__main__":
    main()

"""Measures a real server against every speed target. docs/performance.md gives the method."""

import os
import platform
import shutil
import sys
import time
import traceback
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import (
    booking,
    commenting,
    footprint,
    habit_crowd,
    habit_history,
    importing,
    inviting,
    lists,
    load,
    long_lists,
    mailing,
    painting,
    planning,
    routes,
    searching,
    shared_weeks,
    shared_writes,
    shown_lists,
    weeks,
)
from tests.benchmarks.figures import Row, table
from tests.benchmarks.filling import BUSY, Sizes, fill
from tests.benchmarks.installation import Installation

# In the order in which they run. `history` reads the accounts that `imports` fills.
SECTIONS = {
    "week": weeks.week,
    "merged": shared_weeks.merged_week,
    "rivals": weeks.beside_rivals,
    "pages": lists.pages,
    "api": lists.api,
    "routes": routes.routes,
    "planner": planning.planning,
    "booking": booking.slots,
    "search": searching.search,
    "comments": commenting.comments,
    "guests": inviting.guests,
    "habits": habit_history.habits,
    "habit-crowd": habit_crowd.habit_crowd,
    "long-lists": long_lists.long_lists,
    "discover": shown_lists.discover,
    "public-list": shown_lists.public_page,
    "likes": shown_lists.likes,
    "paint": painting.painting,
    "load": load.load,
    "writers": shared_writes.writers,
    "imports": importing.imports,
    "history": weeks.history,
    "mail": mailing.mail,
    "memory": footprint.memory,
    "scripts": footprint.scripts,
}
# These make the accounts that they need.
SELF_FILLING = {
    "mail",
    *("routes", "habits", "habit-crowd", "long-lists", "planner", "merged", "writers"),
    *("discover", "public-list", "likes"),
}


def section_names(text):
    names = text.split(",")
    if unknown := set(names) - set(SECTIONS):
        raise ArgumentTypeError(f"no section {min(unknown)}: choose from {', '.join(SECTIONS)}")
    return [name for name in SECTIONS if name in names]


def accounts_for(sections, sizes):
    names = [BUSY] if set(sections) - SELF_FILLING else []
    names += sizes.crowd if "load" in sections else ()
    if "history" in sections and "imports" not in sections:
        names += sizes.histories
    return names


def measured(name, site):
    """A section that meets a wrong answer fails, and the others still run."""
    started = time.monotonic()
    try:
        for row in SECTIONS[name](site):
            print(row, file=sys.stderr)
            yield row
    except Exception:
        traceback.print_exc()
        print(f"The server's log ends:\n{site.server.log.read_text()[-1500:]}", file=sys.stderr)
        yield Row(f"The section `{name}`", "failed: see its error above", "", holds=False)
    print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)


def main():
    parser = ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--only", type=section_names, default=list(SECTIONS), metavar="A,B")
    parser.add_argument("--scale", type=float, default=1.0, help="0.05 makes a quick trial")
    parser.add_argument("--data", type=Path, help="keep the filled folder here, and reuse it")
    parser.add_argument(
        "--messages", type=int, default=mailing.DEFAULT_MESSAGES, help="in the large mailing list"
    )
    arguments = parser.parse_args()
    sizes, started = Sizes(arguments.scale), time.monotonic()
    load_before = os.getloadavg()[0]
    with TemporaryDirectory() as folder:
        site = Installation(folder, sizes)
        site.message_count = arguments.messages
        fill(arguments.data or site.data, sizes, accounts_for(arguments.only, sizes))
        if arguments.data:
            shutil.copytree(arguments.data, site.data)
        rows = [row for name in arguments.only for row in measured(name, site)]
    print(f"\n{table(rows)}\n")
    print(
        f"{sum(row.holds for row in rows)} of {len(rows)} hold at scale {sizes.scale:g}."
        f" {os.cpu_count()} cores ({platform.machine()}), {platform.system()},"
        f" Python {platform.python_version()}, load average {load_before:.1f} at the start."
        f" The run took {time.monotonic() - started:.0f} s."
    )
    return int(not all(row.holds for row in rows))


if __name__ == "__main__":
    sys.exit(main())

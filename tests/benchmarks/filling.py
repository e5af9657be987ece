"""The accounts that `make bench` measures, written through the product's own use cases."""

import sys
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import accumulate, product
from pathlib import Path
from random import Random
from typing import NamedTuple

from nexus_site.accounts import users
from nexus_site.core.connection import using_table
from nexus_site.core.use_case import in_chunks
from nexus_site.store.format import open_table
from nexus_site.store.sqlite import SqliteTable
from notes_app.actions import create_note
from tasks_app.tasks.actions import create_task
from tests.support.busy_calendar import FORMS, LAST_DAY, PER_DAY, TOPICS, busy_calendar
from tests.support.ical import import_file
from tests.support.users import new_viewer

BUSY, SHORT_HISTORY, LONG_HISTORY = "busy", "short-history", "long-history"
# The last week that the calendar fills, whatever its size.
WEEK = date(2027, 12, 20)
# Five weeks, each as full as the busy user's.
EVENTS_OF_THE_CROWD = 35 * PER_DAY
TAGS = [topic.lower() for topic in TOPICS]

_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
_INVENTED = Random(1).sample(["".join(each) for each in product(_SYLLABLES, repeat=3)], 5000)
# The commonest first. As in a language, the nth word is used 1/n as often as the first.
WORDS = [*_INVENTED[:30], *TAGS, *FORMS, *_INVENTED[30:]]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


class Sizes(NamedTuple):
    scale: float = 1

    def of(self, full, least=1):
        return max(least, round(full * self.scale))

    @property
    def events(self):
        return self.of(10_000, least=EVENTS_OF_THE_CROWD)

    @property
    def tasks(self):
        """There are as many notes."""
        return self.of(5000, least=50)

    @property
    def histories(self):
        return {SHORT_HISTORY: self.events, LONG_HISTORY: 10 * self.events}

    @property
    def crowd(self):
        return [f"crowd-{number}" for number in range(self.of(50, least=2))]


def full_weeks(events):
    """The Mondays of the weeks that have eight single events a day, the latest first."""
    first_day = LAST_DAY.date() - timedelta(days=events // PER_DAY - 1)
    return [WEEK - timedelta(weeks=n) for n in range((WEEK - first_day).days // 7 + 1)]


@contextmanager
def table_in(folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    with using_table(open_table(SqliteTable(Path(folder, "ProductivityData.sqlite3")))):
        yield


def fill(folder, sizes, names):
    """Add those of the named users that the folder lacks. The note of its scale is written last."""
    note = folder / "scale"
    if folder.exists() and any(folder.iterdir()):
        if not note.exists():
            sys.exit(f"{folder} is not a folder that the benchmark finished filling.")
        if float(note.read_text()) != sizes.scale:
            sys.exit(f"{folder} was filled at the scale {note.read_text()}.")
    with table_in(folder):
        for name in names:
            if users.named(name) is None:
                note.unlink(missing_ok=True)
                print(f"Filling the account {name} ...", file=sys.stderr)
                if name == BUSY:
                    _add_busy_user(sizes)
                else:
                    with_calendar(name, sizes.histories.get(name, EVENTS_OF_THE_CROWD))
                note.write_text(str(sizes.scale))


def _add_busy_user(sizes):
    viewer, random = with_calendar(BUSY, sizes.events), Random(2027)
    still_open = sizes.of(300, least=10)

    def add_task(work, fields):
        create_task(work, **fields)

    def add_note(work, fields):
        create_note(work, **fields)

    numbers = range(sizes.tasks)
    in_chunks(
        viewer, [task_fields(random, n, n < still_open, viewer.today) for n in numbers], add_task
    )
    in_chunks(viewer, [note_fields(random, n) for n in numbers], add_note)


def with_calendar(name, events, **fields):
    viewer = new_viewer(name, **fields)
    job = import_file(viewer, busy_calendar(events), name="busy.ics")
    assert job.created >= events, job
    return viewer


def task_fields(random, number, is_open, today):
    """A third of the open ones are due around today, and a third around the measured week."""
    if is_open:
        status = "IN_PROGRESS" if number % 10 == 0 else "BACKLOG"
        around = (today, WEEK, None)[number % 3]
        due = around and around + timedelta(days=number // 3 % 50 - 7)
    else:
        status, due = "COMPLETED", today - timedelta(days=random.randrange(1, 1200))
    return {
        "title": f"Task {number} {words(random, 3)}",
        "description": words(random, random.choice([0, 10, 30])),
        "status": status,
        "priority": random.randint(1, 5),
        "effort_minutes": random.choice([None, 30, 60]),
        "labels": random.sample(TAGS, random.randrange(3)),
        "due_utc": due,
    }


def note_fields(random, number):
    parts = [words(random, 30) for _ in range(random.randint(1, 4))]
    if number % 5 == 0:
        parts.append(f"- [ ] **{words(random, 2)}**\n- [x] {words(random, 4)}")
    return {
        "title": f"Note {number} {words(random, 3)}",
        "body": "\n\n".join(parts),
        "tags": random.sample(TAGS, random.randrange(3)),
        "is_pinned": number < 5,
    }


def words(random, count):
    return " ".join(random.choices(WORDS, cum_weights=_WEIGHTS, k=count))

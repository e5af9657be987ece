"""The time blocks of the sample week."""

from datetime import date, datetime, time, timedelta

from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.moments import DAY, Window, resolve
from nexus_site.reads.agenda import entries_in
from tasks_app.blocks.actions import create_block
from tasks_app.tasks.repository import tasks

# The days from today until each sample task's block.
_DAYS = {"Audit site navigation": -2, "Write launch post": 0, "Check redirects": 2}
_LIKED_HOURS = (13, 10, 15, 16)


def save_sample_blocks(work: Work) -> None:
    # In order of creation, so a sample takes the place of an older task with the same title.
    by_title = {task.title: task for task in tasks.every(work)}
    for title, days in _DAYS.items():
        task = by_title[title]
        length = timedelta(minutes=task.minutes_needed)
        start = _quietest_start(work.committed, work.today + DAY * days, length)
        create_block(work, task.id, start_utc=start, end_utc=start + length, is_done=task.is_done)


def _quietest_start(viewer: Viewer, day: date, length: timedelta) -> datetime:
    zone = viewer.zone
    busy = [entry for entry in entries_in(viewer, Window(day, 1, zone)) if entry.is_busy]

    def clashes(start: datetime) -> int:
        end = start + length
        return sum(resolve(e.start, zone) < end and start < resolve(e.end, zone) for e in busy)

    starts = (resolve(datetime.combine(day, time(hour)), zone) for hour in _LIKED_HOURS)
    return min(starts, key=clashes)

"""A phone that keeps to-dos, and reads what it is given with another library than ours."""

import pytest
from icalendar import Calendar

from tasks_app.repositories.tasks import tasks
from tests.support.dav import ics

PATH = "tasks/one.ics"


def todo(*lines, uid="one"):
    return ics(uid, *lines, component="VTODO")


def stored_tasks(viewer):
    """Oldest first."""
    viewer.refresh()
    return sorted(tasks.every(viewer), key=lambda task: task.id)


def lines_of(dav, path):
    """Unfolded, without the calendar around them and its zones."""
    response = dav.get(path)
    assert response.status_code == 200, response.content
    assert not any(part.errors for part in Calendar.from_ical(response.content).walk())
    text = response.content.decode().replace("\r\n ", "")
    while "BEGIN:VTIMEZONE" in text:
        text = text.partition("BEGIN:VTIMEZONE")[0] + text.partition("END:VTIMEZONE\r\n")[2]
    lines = text.split("\r\n")
    first = next(n for n, line in enumerate(lines) if n and line.startswith("BEGIN:"))
    return lines[first:-2]


def send(dav, path, data):
    response = dav.put(path, data)
    if response.status_code not in (201, 204):
        pytest.fail(f"{response.status_code} {response.content}")


def edit_on_phone(dav, path, *lines):
    """Each line replaces those of its name. A bare name removes them."""
    names = {_name(line) for line in lines}
    first, *kept = (line for line in lines_of(dav, path) if _name(line) not in names)
    body = [first, *(line for line in lines if ":" in line), *kept]
    send(dav, path, "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *body, "END:VCALENDAR", ""]))


def _name(line):
    return line.partition(":")[0].partition(";")[0]

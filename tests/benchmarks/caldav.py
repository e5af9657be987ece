"""CalDAV with 10,000 events: a sync with no change, and one week beside Radicale and Xandikos.

Run `make bench-caldav [ICS=FILE.ics]`, or `python -m tests.benchmarks.caldav --help`.
"""

import re
import statistics
import sys
import time
from argparse import ArgumentParser
from contextlib import closing
from datetime import datetime, timedelta
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from xml.etree import ElementTree

from calendar_app.repositories import calendars
from nexus_site.core.connection import using_table
from nexus_site.store.format import open_table
from tests.benchmarks.rivals import radicale, xandikos
from tests.support.busy_calendar import busy_calendar
from tests.support.dav import basic
from tests.support.ical import import_file, vcalendar
from tests.support.server import Server
from tests.support.users import new_viewer, token_for

SYNC_TARGET_MS = 10
WEEK_TARGET_FACTOR = 20
# Xandikos builds its index once a filter has been used more than five times.
WARM_UPS = 8
RUNS, RIVAL_RUNS = 50, 7

MONDAY = datetime(2027, 3, 21, 23)
WEEK = """<c:calendar-query xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">
<prop><getetag/><c:calendar-data/></prop>
<c:filter><c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">
<c:time-range start="{:%Y%m%dT%H%M%SZ}" end="{:%Y%m%dT%H%M%SZ}"/>
</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"""
SYNC = """<sync-collection xmlns="DAV:"><sync-token>{}</sync-token>
<sync-level>1</sync-level><prop><getetag/></prop></sync-collection>"""
LISTING = '<propfind xmlns="DAV:"><prop><getetag/></prop></propfind>'


def week_query(start=MONDAY):
    return WEEK.format(start, start + timedelta(weeks=1))


class Calendar:
    """Every request opens a connection of its own, and is timed until its last byte."""

    def __init__(self, url, path, user, password):
        self.address, self.path = urlsplit(url).netloc, path
        self.headers = {
            "Authorization": basic(user, password),
            "Content-Type": "application/xml; charset=utf-8",
        }

    def ask(self, method, body, depth):
        started = time.perf_counter()
        with closing(HTTPConnection(self.address, timeout=900)) as connection:
            connection.request(method, self.path, body.encode(), self.headers | {"Depth": depth})
            response = connection.getresponse()
            content = response.read()
        elapsed = time.perf_counter() - started
        assert response.status == 207, content[:500]
        return elapsed * 1000, ElementTree.fromstring(content)

    def timed(self, method, body, depth, runs, warm_ups=WARM_UPS):
        """The median in milliseconds, and the last answer."""
        results = [self.ask(method, body, depth) for _ in range(warm_ups + runs)][warm_ups:]
        return statistics.median(elapsed for elapsed, _ in results), results[-1][1]

    def week(self, runs, start=MONDAY):
        elapsed, answer = self.timed("REPORT", week_query(start), "1", runs)
        return elapsed, uids_in("\n".join(answer.itertext()))


def uids_in(text):
    return set(re.findall(r"(?m)^UID:([^\r\n]+)", re.sub(r"\r?\n[ \t]", "", text)))


def one_file_each(data):
    """A series and its overrides share a file, which has the time zones too."""
    text, by_uid = re.sub(r"\r?\n", "\r\n", data.decode()), {}
    for event in re.findall(r"(?ms)^BEGIN:VEVENT.*?^END:VEVENT", text):
        by_uid.setdefault(min(uids_in(event.partition("BEGIN:VALARM")[0])), []).append(event)
    zones = re.findall(r"(?ms)^BEGIN:VTIMEZONE.*?^END:VTIMEZONE", text)
    return [vcalendar("PRODID:-//Benchmark//EN", *zones, *events) for events in by_uid.values()]


def filled(server, data):
    """The path of a calendar that holds the file, and its user's name and token."""
    with using_table(open_table(server.table())):
        viewer = new_viewer("busy")
        import_file(viewer, data)
        [calendar] = calendars.every(viewer)
        return f"/dav/calendars/busy/{calendar.id}/", "busy", token_for(viewer)


def measure_nexus(data, resources):
    with TemporaryDirectory() as folder, Server(folder) as server:
        calendar = Calendar(server.url, *filled(server, data))
        _, everything = calendar.ask("REPORT", SYNC.format(""), "0")
        token = everything.findtext("{DAV:}sync-token")
        sync, changes = calendar.timed("REPORT", SYNC.format(token), "0", RUNS)
        assert changes.find("{DAV:}response") is None
        listing, members = calendar.timed("PROPFIND", LISTING, "1", 3, warm_ups=0)
        assert len(members) == resources + 1
        first_week, _ = calendar.ask("REPORT", week_query(), "1")
        week, uids = calendar.week(RUNS)
        later = [week_query(MONDAY + timedelta(weeks=n)) for n in range(1, 21)]
        unseen = [calendar.ask("REPORT", query, "1")[0] for query in later]
    row("Nexus: a sync with no change", sync)
    row(f"Nexus: the ETags of {resources:,} resources", listing)
    row("Nexus: one week, the first time", first_week)
    row(f"Nexus: one week ({len(uids)} resources)", week)
    row("Nexus: a week that has not been asked for before", statistics.median(unseen))
    assert uids, "The file has nothing in the week of 22 March 2027."
    return sync, week, uids


def measure_rival(start, files, expected_uids):
    with start(files) as rival:
        calendar = Calendar(rival.url, rival.calendar_path, rival.user, rival.password)
        week, uids = calendar.week(RIVAL_RUNS)
    row(f"{rival.name}: one week", week)
    assert uids == expected_uids, f"{rival.name} differs in {sorted(uids ^ expected_uids)}"
    return week


def row(case, milliseconds):
    print(f"| {case} | {milliseconds:,.1f} ms |", flush=True)


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="a calendar to use instead")
    parser.add_argument("--alone", action="store_true", help="leave out the other two servers")
    arguments = parser.parse_args()
    data = arguments.file.read_bytes() if arguments.file else busy_calendar()
    files = one_file_each(data)
    print("| Case | Time |\n|---|---|")
    sync, week, uids = measure_nexus(data, len(files))
    if arguments.alone:
        return int(sync >= SYNC_TARGET_MS)
    factor = min(measure_rival(start, files, uids) for start in (radicale, xandikos)) / week
    print(f"\nAll three give the same UIDs. Nexus is {factor:.0f} times as fast as the next.")
    return int(sync >= SYNC_TARGET_MS or factor < WEEK_TARGET_FACTOR)


if __name__ == "__main__":
    sys.exit(main())

"""A filled data folder, and the real `serve` on it."""

import json
import re
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request

from urllib3 import encode_multipart_formdata

from nexus_site.accounts import users
from nexus_site.core.viewer import Viewer
from nexus_site.ops.serving.management.commands.serve import Command as Serve
from tests.benchmarks.filling import BUSY, table_in
from tests.benchmarks.visitor import Visitor
from tests.support.server import RemoteUser, Server, opener
from tests.support.users import new_viewer, token_for


class DefaultServer(Server):
    """With as many web workers as `serve` chooses."""

    workers = Serve().create_parser("nexus", "serve").get_default("workers")

    def processes(self):
        """The ids of `serve` and all below it, each with its parent's. Known on Linux only."""
        parents, waiting = {self.process.pid: None}, [self.process.pid]
        while waiting:
            parent = waiting.pop()
            for children in Path(f"/proc/{parent}/task").glob("*/children"):
                waiting += (found := list(map(int, _read(children).split())))
                parents |= dict.fromkeys(found, parent)
        return parents

    def web_workers(self):
        def is_gunicorn(pid):
            return "gunicorn" in _read(Path(f"/proc/{pid}/cmdline"))

        return [pid for pid, parent in self.processes().items() if is_gunicorn(parent)]


def peak_megabytes(pid):
    """The most that a process has had resident, pages shared with others included."""
    return _megabytes(f"/proc/{pid}/status", "VmHWM")


def proportional_megabytes(pid):
    """What it has resident now. A shared page is split between those that share it."""
    return _megabytes(f"/proc/{pid}/smaps_rollup", "Pss")


def _megabytes(path, field):
    found = re.search(rf"(?m)^{field}:\s+(\d+) kB", _read(Path(path)))
    return int(found[1]) * 1024 / 1e6 if found else 0


def _read(path):
    """A process or a thread can end at any time."""
    try:
        return path.read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


class Installation:
    def __init__(self, folder, sizes):
        self.server, self.sizes = DefaultServer(folder), sizes
        self.data = Path(self.server.env["NEXUS_DATA_DIR"])
        self.web_worker_peaks = []

    @contextmanager
    def serving(self):
        """A new server each time, so that no measure finds the caches of another."""
        self.server.port = 0
        self.server.start()
        try:
            yield self.server
            self.web_worker_peaks += map(peak_megabytes, self.server.web_workers())
        finally:
            # Stopping gracefully would wait for the kept connections.
            self.server.kill()

    def has_user(self, name):
        with table_in(self.data):
            return users.named(name) is not None

    def user(self, name=BUSY):
        """An empty account is made if there is none of that name."""
        with table_in(self.data):
            user = users.named(name)
            viewer = Viewer.load(user.id) if user else new_viewer(name)
            return RemoteUser(self.server, name, token_for(viewer))

    def visitor(self, name=BUSY):
        return Visitor(self.user(name))


def timed_import(user, name, content):
    """The job, and the seconds from the start of the upload until it is seen to have ended."""
    body, content_type = encode_multipart_formdata({"file": (name, content)})
    headers = {"Authorization": f"Bearer {user.token}", "Content-Type": content_type}
    request = Request(f"{user.server.url}/api/v1/users/me/imports", body, headers)
    started = time.monotonic()
    with opener.open(request, timeout=120) as response:
        job = json.load(response)
    while job["status"] in ("QUEUED", "RUNNING"):
        assert time.monotonic() - started < 3600, job
        time.sleep(0.25)
        job = user.api("GET", f"imports/{job['id']}")
    assert (job["status"], job["problems"]) == ("DONE", []), job
    return job, time.monotonic() - started

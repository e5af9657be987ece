"""Every method of every route, at the usual size and at ten times that, private and shared."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple
from urllib.parse import urlencode

from tests.access.owned import path_of
from tests.access.routes import ADMIN, AMONG_USERS, CALDAV, OWN_ITEMS, OWN_LISTS, PUBLIC
from tests.benchmarks.figures import Row
from tests.benchmarks.filling import table_in
from tests.benchmarks.installation import Installation
from tests.benchmarks.linked_accounts import (
    add_private_account,
    add_sharing_account,
    add_tangled_tasks,
)
from tests.benchmarks.route_requests import (
    API,
    ASKS,
    DAV,
    NOT_TIMED,
    WIDE_BOUND,
    Ask,
    usual_fields,
    usual_query,
)
from tests.benchmarks.route_subjects import Standing, Subjects, unique, wait_for_worker
from tests.benchmarks.visitor import ANSWERED
from tests.support.users import new_viewer
from tests.support.web_server import WebServer

ROUTES = PUBLIC + ADMIN + OWN_LISTS + OWN_ITEMS + AMONG_USERS + CALDAV
READING = ("GET", "PROPFIND", "REPORT")
SAMPLES = 3
# A time may grow twice as fast as its answer. Below ten reads of one task, growth is noise.
GROWTH_ALLOWED, GROWTH_FLOOR = 2, 10
_ONE_TASK = "GET", f"{API}tasks/<task_id>", Ask()


class Measured(NamedTuple):
    ms: float
    length: int
    bound: int


def routes(site):
    """It has a folder of its own, since the walk changes the site's settings."""
    (folder := site.server.folder / "routes").mkdir()
    log, site = site.server.log, Installation(folder, site.sizes)
    site.server.log = log
    site.server.env["NEXUS_ALLOW_PRIVATE_ADDRESSES"] = "127.0.0.1"
    with table_in(site.data):
        add_accounts(site.sizes)
        with site.serving(), WebServer() as web_server:
            usual, tenfold, member = (Standing(site.visitor(it), web_server) for it in _ACCOUNTS)
            before = one_task_ms(tenfold)
            small, large, shared = walk(usual), walk(tenfold), walk(member)
            unit = min(before, one_task_ms(tenfold))
            tangle = _tangled_plan(site)
    for name, found in large.items():
        times = (f"{each.ms:9.1f}" for each in (small[name], found, shared[name]))
        print(*times, "ms ", name, file=sys.stderr)
    yield from verdicts("at ten times the usual size", small, large | tangle, unit)
    yield from verdicts("with as much in a shared space", {}, shared, unit)


# How each is filled, and how many times the usual size it is.
_ACCOUNTS = {
    "usual": (add_private_account, 1),
    "tenfold": (add_private_account, 10),
    "member": (add_sharing_account, 10),
}


def add_accounts(sizes):
    for name, (add_account, times) in _ACCOUNTS.items():
        print(f"Filling the account {name} ...", file=sys.stderr)
        add_account(name, events=times * sizes.of(1000), tasks=times * sizes.of(150))
    add_tangled_tasks(new_viewer("tangled"), depth=sizes.of(20))


def one_task_ms(standing):
    subjects = Subjects(standing)
    return median(_send(subjects, *_ONE_TASK).ms for _ in range(200))


def walk(standing, samples=SAMPLES):
    """By the name of each request. A route that refuses its request fails the walk."""
    for_reading, found, refusals = Subjects(standing), {}, []
    for method, route, ask in _requests(for_reading):
        name = f"{method} /{route.replace(API, 'api/…/')}{ask.label and f' ({ask.label})'}"
        try:
            answers = [_sample(for_reading, method, route, ask) for _ in range(samples)]
        except (AssertionError, AttributeError, LookupError) as refusal:
            refusals.append(f"{name}: {refusal!r}")
        else:
            ms = median(answer.ms for answer in answers)
            found[name] = Measured(ms, len(answers[-1].text), ask.bound)
    assert not refusals, "Give these their input in route_requests.py:\n" + "\n".join(refusals)
    return found


def verdicts(label, small, large, unit):
    """A row for each miss, and one for all that hold."""
    misses = [
        Row(f"`{name}`", _in_words(small.get(name), found, unit), target, holds=False)
        for name, found in sorted(large.items(), key=lambda pair: -pair[1].ms / pair[1].bound)
        if (target := _missed_target(small.get(name), found, unit))
    ]
    held = f"{len(large) - len(misses)} of {len(large)} hold (one task takes {unit:.2f} ms)"
    return [Row(f"Every route, {label}", held, "all", not misses), *misses]


def _missed_target(small, large, unit):
    if large.ms > large.bound * unit:
        return f"{large.bound} reads of one task"
    if small and large.ms > GROWTH_FLOOR * unit:
        growth = max(1, large.length / max(1, small.length))
        if large.ms > GROWTH_ALLOWED * growth * small.ms:
            return f"growing as its answer does, {growth:.1f} times"
    return ""


def _in_words(small, large, unit):
    usual = f"; {small.ms:,.1f} ms at the usual size" if small else ""
    return f"{large.ms / unit:,.0f} reads ({large.ms:,.1f} ms{usual})"


def _requests(subjects):
    """Reads come first. Erasing drops the catalogue, so what concerns the trash comes last."""
    wanted = [
        (method, route)
        for route in ROUTES
        for method in sorted(_methods(subjects, route))
        if f"{method} {route}" not in NOT_TIMED
    ]
    unknown = ASKS.keys() - {f"{method} {route}" for method, route in wanted}
    assert not unknown, f"There are no such routes: {unknown}"
    wanted.sort(key=lambda each: 0 if each[0] in READING else 1 + ("trash" in each[1]))
    for method, route in wanted:
        asks = ASKS.get(f"{method} {route}", Ask())
        for ask in asks if isinstance(asks, list) else [asks]:
            yield method, route, ask


def _methods(subjects, route):
    if route == DAV:
        allowed = subjects.visitor.dav("OPTIONS", f"/dav/{subjects.member}").headers["Allow"]
        return set(allowed.split(", ")) - {"HEAD", "OPTIONS"}
    if route in CALDAV:
        return {"PROPFIND"}
    return subjects.visitor.methods_of(path_of(route, _Parameters(subjects, {})))


def _sample(for_reading, method, route, ask):
    with _subjects_for(method, for_reading) as subjects:
        return _send(subjects, method, route, ask, before=subjects.standing.write)


@contextmanager
def _subjects_for(method, for_reading):
    """An action gets new items each time, since it may use them up."""
    if method in READING:
        yield for_reading
        return
    subjects = Subjects(for_reading.standing)
    yield subjects
    wait_for_worker()
    subjects.remove()


def _send(subjects, method, route, ask, before=lambda: None):
    path = path_of(route, _Parameters(subjects, ask.ids(subjects)))
    query = urlencode(usual_query(route) | ask.query(subjects))
    path, body, visitor = f"{path}{query and '?'}{query}", ask.body(subjects), subjects.visitor
    if route in CALDAV:
        headers = {"Depth": "1"} if method in READING else {}
        if method in ("COPY", "MOVE"):
            headers["Destination"] = f"/dav/{subjects.home}{subjects.small_calendar_id}/a.ics"
        before()
        return visitor.dav(method, path, body.get("content", ""), **headers)
    before()
    if ask.file:
        return visitor.upload(path, *ask.file)
    if route.startswith("api/"):
        names = dict.fromkeys(["title", "name"], unique())
        return visitor.api(path, method, None if method == "GET" else names | body, ANSWERED)
    if method != "GET":
        return visitor.save(path, usual_fields() | body, ANSWERED)
    answer = visitor.page(path, ANSWERED)
    assert not answer.headers.get("Location", "").startswith("/login/"), "It was signed out."
    return answer


@dataclass
class _Parameters:
    subjects: Subjects
    chosen: dict

    def __getitem__(self, name):
        return self.chosen.get(name) or getattr(self.subjects, name)


def _tangled_plan(site):
    visitor = site.visitor("tangled")
    answers = [visitor.page("/plan/") for _ in range(SAMPLES)]
    found = Measured(median(each.ms for each in answers), len(answers[0].text), WIDE_BOUND)
    return {"GET /plan/ (dependencies 50 wide and 20 deep)": found}

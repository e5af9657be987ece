"""The cost model's tab sends what Chromium and its service worker send for the same actions."""

import re
import time
from collections import Counter
from datetime import UTC, datetime

import time_machine
from django.core.signals import request_started
from playwright.sync_api import expect

from tests.cost.day import Day
from tests.cost.inputs import Inputs
from tests.cost.meter import Meter
from tests.cost.tab import Tab
from tests.support.browser import sign_in, watched_page
from tests.support.editor import editor_in
from tests.support.flaky_link import FlakyLink
from tests.support.users import new_viewer

# Longer than a tab waits before it renews its offline copies.
QUIET_SECONDS = 2.5
# The model's days begin with the files in the cache. Routine polls follow the clock, not actions.
NOT_COMPARED = re.compile(r"/static/|/sw\.js|/manifest|/poll/.*receipt=.")


def tally(requests):
    return Counter(
        f"{method} {re.sub(r'[0-9a-f]{28}|[0-9-]{10}', '*', url.partition('?')[0])}"
        for method, url in requests
        if not NOT_COMPARED.match(url)
    )


def fill_the_week(api):
    """The model's user is busy. A Today that leaves room on the screen asks for later days."""
    for hour in range(10, 16):
        event = {"title": "Daily", "startUtc": f"2026-03-09T{hour}:00:00Z", "rrule": "FREQ=DAILY"}
        api("POST", "events", event)


def modelled(table):
    meter, morning, sent = Meter(), datetime(2027, 3, 9, 7, tzinfo=UTC), []

    def record(environ, **_):
        sent.append(
            (environ["REQUEST_METHOD"], f"{environ['PATH_INFO']}?{environ['QUERY_STRING']}")
        )

    with time_machine.travel(morning, tick=False) as clock, meter.watching(table):
        viewer = new_viewer("owner")
        tab = Tab(viewer, meter, clock)
        day = Day(tab, viewer, Inputs(alarms=0, typing_seconds=1))
        fill_the_week(day.api.ok)
        actions = {
            "load": lambda: tab.load("", "", "/"),
            "step": tab.step_to_next_week,
            "event": day.create_event,
            "board": lambda: tab.visit("Board", "/tasks/"),
            "task": day.create_task,
            "complete": day.complete_task,
            "notes": lambda: tab.visit("Notes", "/notes/"),
            "note": day.write_note,
            "today": lambda: tab.visit("Today", "/today/"),
            "return": lambda: (tab.hide(), tab.show()),
        }
        request_started.connect(record)
        try:
            for name, act in actions.items():
                act()
                tab.wait(QUIET_SECONDS)
                yield name, tally(sent)
                sent.clear()
        finally:
            request_started.disconnect(record)


def real_actions(page):
    panel = page.locator("#panel")

    def step():
        link = page.get_by_role("link", name="Next week")
        with page.expect_response("**/calendar/week/*/"):
            link.hover()
        link.click()
        page.mouse.move(0, 0)

    def event():
        page.keyboard.press("n")
        panel.locator("[name=title]").fill("Review")
        page.keyboard.press("Control+Enter")

    def task():
        page.locator("#add-BACKLOG summary").dispatch_event("click")
        page.locator("#add-BACKLOG [name=title]").fill("Send")
        page.keyboard.press("Enter")

    def complete():
        page.keyboard.press("Escape")
        page.get_by_role("checkbox", name="Complete Send").dispatch_event("click")

    def note():
        page.keyboard.press("n")
        editor_in(panel).fill("Go")
        expect(page.locator("[data-status]")).to_have_text("Saved")
        page.keyboard.press("Control+Enter")

    def leave_and_return():
        for is_hidden in (True, False):
            page.evaluate(
                """(value) => {
                  Object.defineProperty(document, "hidden", { value, configurable: true });
                  document.dispatchEvent(new Event("visibilitychange"));
                }""",
                is_hidden,
            )

    return {
        "load": lambda: page.goto("/"),
        "step": step,
        "event": event,
        "board": lambda: page.keyboard.press("3"),
        "task": task,
        "complete": complete,
        "notes": lambda: page.keyboard.press("5"),
        "note": note,
        "today": lambda: page.keyboard.press("2"),
        "return": leave_and_return,
    }


def wait_for_quiet(page, link, expected):
    """Until what is expected has come or time is up, and then for anything further."""
    deadline = time.monotonic() + 15
    while expected - tally(link.requests) and time.monotonic() < deadline:
        page.wait_for_timeout(50)
    page.wait_for_timeout(QUIET_SECONDS * 1000)


def test_the_model_sends_what_a_browser_does(browser, server, page_user, sqlite_table):
    expected, real = dict(modelled(sqlite_table)), {}
    fill_the_week(page_user.api)
    with FlakyLink(server) as link, watched_page(browser, link, service_workers="allow") as page:
        # Today is refreshed as each minute begins, which this puts off.
        page.clock.set_fixed_time(datetime.now(UTC).replace(second=0))
        sign_in(page, page_user.name)
        page.goto("/settings/offline/")
        page.wait_for_function("() => navigator.serviceWorker.controller")
        page.evaluate("localStorage[`nexus.keeps.${document.body.dataset.user}`] = 'yes'")
        page.goto("about:blank")
        for name, act in real_actions(page).items():
            link.requests.clear()
            act()
            wait_for_quiet(page, link, expected[name])
            real[name] = tally(link.requests)

    assert real == expected

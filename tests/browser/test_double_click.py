"""The second click of a double click may fall on the next item's control."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from tests.browser.test_reminders import ring

TICKS = '#main .checkbox[hx-post$="/complete/"]'
COUNT_WRITES = """() => {
  window.writes = 0;
  addEventListener("htmx:configRequest", ({ detail }) => (writes += detail.verb !== "get"));
}"""


def middle(control):
    control.hover()
    box = control.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def click(page, control, count):
    control.hover()
    page.mouse.down(click_count=count)
    page.mouse.up(click_count=count)


def acts_once(page, controls):
    """On the first of two, with the second click as late as it can be. A new click acts again."""
    expect(controls).to_have_count(2)
    page.evaluate(COUNT_WRITES)
    click(page, controls.first, 1)
    expect(controls).to_have_count(1)
    click(page, controls, 2)
    assert page.evaluate("writes") == 1
    click(page, controls, 1)
    expect(controls).to_have_count(0)


@pytest.mark.parametrize("url", ["/tasks/", "/today/"])
def test_a_tick(page, page_user, url):
    for title in ("Post", "Paint"):
        page_user.api("POST", "tasks", {"title": title, "dueUtc": "2020-01-01"})
    page.goto(url)

    acts_once(page, page.locator(TICKS))


def test_restore_in_the_trash(page, page_user):
    for title in ("Old", "Older"):
        page_user.api("DELETE", f"notes/{page_user.api('POST', 'notes', {'title': title})['id']}")
    page.goto("/trash/")

    acts_once(page, page.locator("#main").get_by_role("button", name="Restore"))


def test_done_on_a_toast(page, page_user):
    ring(page_user, "Call", "Pay")
    page.goto("/notes/")

    acts_once(page, page.locator(".toast--alert").get_by_role("button", name="Done"))


def test_two_taps_that_the_browser_does_not_count(phone, page_user):
    for title in ("Post", "Paint"):
        page_user.api("POST", "tasks", {"title": title})
    phone.goto("/tasks/")
    ticks, devtools = phone.locator(TICKS), phone.context.new_cdp_session(phone)
    point, now = middle(ticks.first), datetime.now(UTC).timestamp()
    phone.evaluate("Object.defineProperty(UIEvent.prototype, 'detail', {value: 1})")

    def tap(at):
        for name, points in (("touchStart", [point]), ("touchEnd", [])):
            touch = {"type": name, "touchPoints": points, "timestamp": at}
            devtools.send("Input.dispatchTouchEvent", touch)

    tap(now)
    expect(ticks).to_have_count(1)
    phone.evaluate(COUNT_WRITES)
    tap(now + 0.3)
    assert phone.evaluate("writes") == 0
    tap(now + 5)
    expect(ticks).to_have_count(0)

"""A day without a connection: the service worker's copies and the queue together."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.support.browser import sign_in, watched_page
from tests.support.editor import editor_in
from tests.support.server import wait_until

HAS_EVERY_COPY = """async () => {
  const index = await (await caches.match("/offline/index"))?.json();
  return Boolean(index?.copies.length) && index.copies.every(({ url }) => index.held[url]);
}"""


def test_read_the_week_capture_a_task_and_find_it_once(browser, server, page_user):
    today = datetime.now(ZoneInfo("Europe/Berlin")).date()
    days = {"startUtc": str(today), "endUtc": str(today + timedelta(days=1)), "isAllDay": True}
    page_user.api("POST", "events", {"title": "Fair", **days})
    with watched_page(browser, server, service_workers="allow") as page:
        sign_in(page, page_user.name)
        page.goto("/settings/offline/")
        page.get_by_role("switch", name="Keep copies on this device").check()
        page.goto("/")
        wait_until(lambda: page.evaluate(HAS_EVERY_COPY), seconds=60)

        page.context.set_offline(True)
        page.reload()
        # Only the worker's stand-in has this, so its own requests are cut off too.
        expect(page.locator("#main[data-from-copy]")).to_contain_text("Fair")
        page.keyboard.press("ControlOrMeta+k")
        page.keyboard.type("Buy stamps p1\n")
        expect(page.get_by_role("button", name="1 waiting")).to_be_visible()
        page.reload()
        page.get_by_role("button", name="1 waiting").click()
        expect(page.locator("#waiting li")).to_contain_text("Buy stamps p1")
        page.keyboard.press("Escape")
        page.get_by_role("link", name="Notes").click()
        page.get_by_role("link", name="New note").click()
        editor_in(page).fill("An idea")
        page.get_by_role("button", name="2 waiting").click()
        assert page_user.api("GET", "tasks")["items"] == []

        page.context.set_offline(False)
        expect(page.locator("#waiting")).to_be_hidden()
        page.get_by_role("link", name="Board").click()
        expect(page.locator(".task-card")).to_contain_text("Buy stamps")
    assert [note["body"] for note in page_user.api("GET", "notes")["items"]] == ["An idea"]
    tasks = page_user.api("GET", "tasks")["items"]
    assert [(task["title"], task["priority"]) for task in tasks] == [("Buy stamps", 1)]

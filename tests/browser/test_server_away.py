"""What the shell does when answers are late, or do not come."""

import re

from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.server import wait_until

SHORTEN_TIMEOUTS = """
addEventListener("htmx:beforeSend", ({ detail }) => (detail.xhr.timeout /= 100), { once: true })
"""
ONE_EVENT = b"BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20270101\nEND:VEVENT\nEND:VCALENDAR\n"


def test_saving_undo_and_back_can_each_be_tried_again(page):
    page.goto("/notes/")
    page.get_by_role("link", name="Board").click()
    expect(page).to_have_url("/tasks/")
    page.keyboard.press("n")
    page.locator("#panel").get_by_label("Title").fill("Precious")
    page.route("**/tasks/new/", lambda route: None, times=1)
    page.evaluate(SHORTEN_TIMEOUTS)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("What you typed is still here")).to_be_visible()
    page.keyboard.press("Control+Enter")
    card = page.locator("#main").get_by_role("link", name="Precious")
    expect(card).to_have_count(1)

    page.context.set_offline(True)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("cannot undo that just now")).to_be_visible()
    page.context.set_offline(False)
    page.get_by_role("button", name="Undo").click()
    expect(card).to_have_count(0)

    page.get_by_role("link", name="Notes").click()
    expect(page).to_have_url("/notes/")
    page.context.set_offline(True)
    page.go_back()
    expect(page.get_by_text("Nexus cannot be reached")).to_be_visible()
    expect(page).to_have_url("/notes/")
    page.context.set_offline(False)
    page.go_back()
    expect(page).to_have_title("Board · Nexus")


def test_cancel_ends_an_upload(page):
    held = []
    page.goto("/notes/")
    page.evaluate("htmx.ajax('GET', '/import/', '#dialog')")
    page.route("**/import/", lambda route: held.append(route))
    file = {"name": "club.ics", "mimeType": "text/calendar", "buffer": ONE_EVENT}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    # Playwright calls a route's handler only while it is asked for something.
    wait_until(lambda: page.title() and held)
    with page.expect_event("requestfailed") as failed:
        page.get_by_role("button", name="Cancel").click()
    assert failed.value.url.endswith("/import/")


def test_a_form_survives_a_lost_sign_in_and_a_lost_reply_and_is_saved_once(page, page_user):
    page_user.api("POST", "notes", {"title": "The first change in the log"})
    # A poll that noticed first would put the form out of sight.
    page.route("**/poll/?*", lambda route: route.abort())
    page.goto("/tasks/new/")
    panel = page.locator("#panel")
    panel.get_by_label("Title").fill("Precious")
    save = panel.get_by_role("button", name="Save")

    page.context.clear_cookies()
    save.click()
    expect(page.get_by_text("The form had expired")).to_be_visible()
    save.click()
    expect(page.locator("#toasts").get_by_role("link", name="Sign in")).to_be_visible()
    sign_in(page, page_user.name)

    def lose_the_reply(route):
        assert re.search(r"request_key=1\.[0-9a-f]{8}\.", route.request.post_data)
        route.fetch()
        route.abort()

    page.route("**/tasks/new/", lose_the_reply, times=1)
    save.click()
    expect(page.get_by_text("Nexus cannot be reached")).to_be_visible()
    expect(panel.get_by_label("Title")).to_have_value("Precious")
    save.click()
    expect(page.get_by_text("This has already been saved.")).to_be_visible()
    assert [task["title"] for task in page_user.api("GET", "tasks")["items"]] == ["Precious"]

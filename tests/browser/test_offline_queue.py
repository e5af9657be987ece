"""Changes that wait in the browser, through everything that can go wrong on their way."""

import re

from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.editor import editor_in


def titles(user, collection):
    return sorted(item["title"] for item in user.api("GET", collection)["items"])


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_a_tick_a_note_and_a_refusal_outlast_a_lost_reply_and_another_user(page, page_user, server):
    daily = {"title": "Water", "dueUtc": "2031-03-03", "rrule": "FREQ=DAILY"}
    page_user.api("POST", "tasks", daily)
    note = page_user.api("POST", "notes", {"title": "Plan", "body": "first"})
    context = page.context
    context.route("**/complete/", lose_the_reply)
    context.route("**/quick-add/", lose_the_reply)
    context.route("**/notes/autosave/", lambda route: route.abort())
    context.route(re.compile(r"/(palette|poll|tasks/new)/\?"), lambda route: route.abort())
    context.route("**/csrf-token/", lambda route: route.abort())

    page.goto("/tasks/")
    page.get_by_role("checkbox", name="Complete Water").click()
    expect(page.locator("[data-waiting]")).to_be_checked()
    page.get_by_role("link", name="New task").click()
    expect(page.get_by_text("You can still type the new task.")).to_be_visible()
    page.keyboard.type("Buy milk\n")
    expect(page.get_by_role("button", name="2 waiting")).to_be_visible()
    context.route("**/quick-add/", lambda route: route.abort())
    page.keyboard.press("ControlOrMeta+k")
    page.keyboard.type("Run every day starting 1 June 2031 9am until 2031-05-20 <b>\n")
    expect(page.get_by_role("button", name="3 waiting")).to_be_visible()

    page.mouse.move(0, 0)
    expect(page.locator("[data-waiting]")).to_have_css("opacity", "1")

    page.goto(f"/notes/{note['id']}/edit/")
    editor_in(page).fill("mine")
    expect(page.get_by_role("button", name="4 waiting")).to_be_visible()
    page.goto(f"/notes/{note['id']}/")
    expect(page.locator(".note .prose:visible")).to_have_text("mine")
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_label("Sign out").click()
    page_user.api("PATCH", f"notes/{note['id']}", {"body": "theirs"})

    context.clear_cookies()
    stranger = server.add_user()
    sign_in(page, stranger.name)
    context.unroute("**/csrf-token/")
    context.unroute("**/complete/")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_role("button", name="4 waiting: sign in")).to_be_visible()
    context.unroute_all()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page).to_have_url("/")
    page.goto("/notes/")
    expect(page.get_by_text("No notes yet")).to_be_visible()
    page.get_by_label("Sign out").click()
    expect(page).to_have_url("/login/")
    page.close()
    assert titles(stranger, "tasks") == titles(stranger, "notes") == []

    context.clear_cookies()
    page, other = context.new_page(), context.new_page()
    sign_in(page, page_user.name)
    page.goto("/notes/")
    other.goto("/notes/")
    expect(page.get_by_role("link", name="Plan (offline copy)")).to_be_visible()
    page.get_by_role("button", name="1 not saved", exact=True).click()
    expect(page.locator("#waiting li")).to_contain_text("2031-05-20 <b>")
    expect(page.locator("#waiting li")).to_contain_text("The repeat ends before it starts.")
    assert titles(page_user, "tasks") == ["Buy milk", "Water", "Water"]
    written = {each["title"]: each["body"] for each in page_user.api("GET", "notes")["items"]}
    assert written == {"Plan": "theirs", "Plan (offline copy)": "mine"}
    assert len(titles(page_user, "notes")) == 2

    page.keyboard.press("Escape")
    other.once("dialog", lambda question: question.accept())
    other.get_by_label("Sign out").click()
    expect(other).to_have_url("/login/")
    sign_in(other, page_user.name)
    expect(page.get_by_role("button", name="1 not saved")).to_be_hidden()

"""Changes that wait in the browser, through everything that can go wrong on their way."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.browser import sign_in
from tests.support.editor import editor_in

LOADED = """(names) => names.every((name) =>
  performance.getEntriesByType("resource").some((each) => each.name.endsWith(name)))"""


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


def press(page, locator, drag_by=0):
    """A long press, and then a drag downwards."""
    box, finger = locator.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] * 0.6, box["y"] + 15

    def touch(kind, *points):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    touch("touchStart", {"x": x, "y": y})
    page.locator(".is-lifted, [role=menu]").first.wait_for(state="attached")
    for step in range(1, 5) if drag_by else ():
        touch("touchMove", {"x": x, "y": y + drag_by * step / 4})
    touch("touchEnd")


@contextmanager
def offline_on(page, path, waiting):
    page.goto(path)
    page.wait_for_load_state("networkidle")
    page.touchscreen.tap(2, 2)
    page.wait_for_function(LOADED, arg=["item-menu.js", "queue-marks.js"])
    page.context.set_offline(True)
    yield
    expect(page.get_by_role("button", name=f"{waiting} waiting")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_role("button", name=re.compile(r"\d waiting"))).to_be_hidden()


def test_a_phone_postpones_a_task_and_finishes_a_reminder_offline(phone, page_user):
    task = page_user.api("POST", "tasks", {"title": "Pay <b>", "dueUtc": "2037-03-03"})
    page_user.api("POST", "reminders", {"title": "Pills", "triggerUtc": "2037-03-03T09:00:00Z"})
    with offline_on(phone, "/today/2037-03-03/", waiting=2):
        press(phone, phone.locator(".row", has_text="Pay <b>"))
        phone.get_by_role("menuitem", name="Postpone a day").tap()
        done = phone.get_by_role("button", name="Complete Pills")
        done.tap()
        expect(done).to_have_css("outline-style", "dashed")
    assert page_user.api("GET", f"tasks/{task['id']}")["dueUtc"] == "2037-03-04"
    expect(done).to_be_hidden()


def test_a_phone_moves_an_event_and_ticks_a_notes_lines_offline(phone, page_user):
    times = {"startUtc": "2037-03-03T09:00:00Z", "endUtc": "2037-03-03T10:00:00Z"}
    event = page_user.api("POST", "events", {"title": "Brunch"} | times)
    note = page_user.api("POST", "notes", {"title": "Bag", "body": "- [ ] Map\n- [ ] Hat"})
    with offline_on(phone, "/calendar/day/2037-03-03/", waiting=1):
        press(phone, phone.locator("[data-entry]", has_text="Brunch"), drag_by=100)
    assert page_user.api("GET", f"events/{event['id']}")["startUtc"] > times["endUtc"]

    with offline_on(phone, f"/notes/{note['id']}/", waiting=2):
        for name in ("Map", "Hat"):
            phone.locator("#panel").get_by_role("checkbox", name=name).tap()
    assert page_user.api("GET", f"notes/{note['id']}")["body"] == "- [x] Map\n- [x] Hat"


def test_a_block_is_ticked_and_a_projects_row_is_moved_offline(phone, page_user):
    project = page_user.api("POST", "projects", {"title": "Kitchen"})
    for title in ("Measure", "Paint"):
        task = page_user.api("POST", "tasks", {"title": title, "projectId": project["id"]})
    times = {"startUtc": "2037-03-03T09:00:00Z", "endUtc": "2037-03-03T10:00:00Z"}
    block = page_user.api("POST", "blocks", {"taskId": task["id"]} | times)
    rows = phone.locator(".step .row__title")
    with offline_on(phone, f"/projects/{project['id']}/", waiting=1):
        before = rows.all_inner_texts()
        rows.first.press("Shift+ArrowDown")
    phone.reload()
    expect(rows).to_have_text(before[::-1])

    with offline_on(phone, "/calendar/day/2037-03-03/", waiting=1):
        phone.locator("[data-timed]").get_by_role("checkbox").tap()
    assert page_user.api("GET", f"blocks/{block['id']}")["isDone"]

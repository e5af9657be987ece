"""Postponing, the inbox, dragged chips, and Z."""

from playwright.sync_api import expect

from tests.support.gestures import drag, press, visit, within
from tests.support.server import wait_until

WEEK = "/calendar/week/2031-03-03/"


def add(user, title, **fields):
    return user.api("POST", "tasks", {"title": title, **fields})["id"]


def expect_stored(user, field, **expected):
    def stored():
        return {task["title"]: task[field] for task in user.api("GET", "tasks")["items"]}

    wait_until(lambda: stored() == expected)


def toast(page):
    return page.locator(".toast__message")


def test_a_key_postpones_and_z_walks_back_after_a_reload(page, page_user):
    task_id = add(page_user, "Rent", dueUtc="2031-03-03")
    visit(page, WEEK)
    chip = page.locator(".entry--task a")

    chip.focus()
    press(page, ".", ".")
    expect(page.locator('.entry--task[data-start="2031-03-05"] a')).to_be_focused()
    page.goto(f"/tasks/{task_id}/", wait_until="networkidle")
    press(page, ">")
    expect_stored(page_user, "dueUtc", Rent="2031-03-10")

    page.reload(wait_until="networkidle")
    press(page, "z", "z")
    expect_stored(page_user, "dueUtc", Rent="2031-03-04")
    expect(toast(page)).to_contain_text("Undone: “Rent”, due date changed to")
    press(page, "Shift+Z")
    expect_stored(page_user, "dueUtc", Rent="2031-03-05")

    page_user.api("PATCH", f"tasks/{task_id}", {"priority": 1})
    for words in ("It has been changed since", "It has been changed since", "Nothing to undo"):
        with page.expect_response("**/undo/"):
            press(page, "z")
        expect(toast(page)).to_contain_text(words)


def test_a_due_chip_moves_by_mouse_and_by_key(page, page_user):
    add(page_user, "Rent", dueUtc="2031-03-03")
    add(page_user, "Call", dueUtc="2031-03-04T09:00:00Z")

    def chip(title):
        return page.locator(".entry--task", has_text=title)

    for url, day in ((WEEK, "06"), ("/calendar/month/2031-03-03/", "19")):
        visit(page, url)
        for title in ("Rent", "Call"):
            cell = page.locator(f'[data-date="2031-03-{day}"]:not([data-gaps])').last
            drag(page, within(chip(title)), within(cell))
            expect(
                page.locator(f'.entry--task[data-start^="2031-03-{day}"]', has_text=title)
            ).to_be_visible()
        expect_stored(page_user, "dueUtc", Rent=f"2031-03-{day}", Call=f"2031-03-{day}T09:00:00Z")

    chip("Rent").locator("a").focus()
    press(page, "Space", "ArrowRight", "ArrowDown", "Enter")
    expect_stored(page_user, "dueUtc", Rent="2031-03-27", Call="2031-03-19T09:00:00Z")


def test_the_inbox_is_cleared_with_one_key_a_task(page, page_user):
    project_id = page_user.api("POST", "projects", {"title": "Move"})["id"]
    for title in "abcdef":
        add(page_user, title)
    page.goto("/tasks/", wait_until="networkidle")

    press(page, "i")
    expect(page.locator(".inbox-keys")).to_be_visible()
    press(page, "ArrowDown")
    for title, key in zip("abcdef", ("t", ",", "p", ".", "x", "Delete"), strict=True):
        expect(page.get_by_role("link", name=title, exact=True)).to_be_focused()
        press(page, key)
        if key == "p":
            expect(page.get_by_role("button", name="Move", exact=True)).to_be_focused()
            press(page, "Enter")

    expect(page.get_by_text("The inbox is clear")).to_be_visible()
    expect(page.locator(".selection-bar")).to_be_hidden()
    expect_stored(page_user, "projectId", a=None, b=None, c=project_id, d=None, e=None)
    expect_stored(page_user, "isSomeday", a=False, b=True, c=False, d=False, e=False)


def test_the_bar_asks_for_a_date(page, page_user):
    add(page_user, "a"), add(page_user, "b")
    page.goto("/tasks/list/", wait_until="networkidle")

    page.get_by_label("Select all rows").click()
    page.get_by_role("button", name="Date").click()
    page.get_by_role("link", name="Choose a date…").click()
    page.get_by_label("Due on").fill("2031-03-07")
    page.get_by_role("button", name="Save").click()

    expect_stored(page_user, "dueUtc", a="2031-03-07", b="2031-03-07")


def test_moves_and_ticks_wait_offline(page, page_user):
    add(page_user, "Rent", dueUtc="2031-03-03")
    add(page_user, "Paid", dueUtc="2031-03-04", status="COMPLETED")
    visit(page, WEEK)
    page.route("**/csrf-token/", lambda route: route.abort())
    page.route("**/tasks/*/re*/", lambda route: route.abort())

    page.locator(".entry--task a", has_text="Rent").focus()
    for day in ("04", "05"):
        press(page, "Space", "ArrowRight", "Enter")
        waiting = page.locator(f'.slot[data-waiting][data-start="2031-03-{day}"]:visible')
        expect(waiting).to_have_text("Rent")
        page.reload(wait_until="networkidle")
        waiting.focus()
    page.get_by_role("checkbox", name="Done: Paid").click()
    expect(page.get_by_role("checkbox", name="Done: Paid")).not_to_be_checked()
    expect(page.get_by_role("button", name="2 waiting")).to_be_visible()

    page.unroute_all()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect_stored(page_user, "dueUtc", Rent="2031-03-05", Paid="2031-03-04")
    expect_stored(page_user, "status", Rent="BACKLOG", Paid="BACKLOG")


def test_a_card_and_a_checklist_wait_offline_and_z_takes_the_last_back(page, page_user):
    task_id = add(page_user, "Pack", description="- [ ] Socks\n- [ ] Hat\n- [ ] Map")
    page.goto(f"/tasks/{task_id}/", wait_until="networkidle")
    for path in ("csrf-token", "move", "checklist"):
        page.route(f"**/{path}/*", lambda route: route.abort())

    page.locator(".task-card a").focus()
    press(page, "Shift+ArrowRight")
    for count, name in enumerate(("Socks", "Hat", "Map"), start=1):
        expect(page.get_by_role("button", name=f"{count} waiting")).to_be_visible()
        page.get_by_role("checkbox", name=name).click()
    expect(page.get_by_role("button", name="4 waiting")).to_be_visible()
    press(page, "z")
    expect(page.get_by_role("button", name="3 waiting")).to_be_visible()
    page.reload(wait_until="networkidle")
    expect(page.locator("#cards-IN_PROGRESS .task-card[data-waiting]")).to_be_visible()
    expect(page.locator(".task-description [aria-checked=true]")).to_have_count(2)

    page.unroute_all()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect_stored(page_user, "description", Pack="- [x] Socks\n- [x] Hat\n- [ ] Map")
    expect_stored(page_user, "status", Pack="IN_PROGRESS")

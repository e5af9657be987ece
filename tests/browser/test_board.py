"""The board in a browser: by mouse, keyboard and touch."""

import re

from playwright.sync_api import expect

from tests.support.browser import PHONE, sign_in, watched_page
from tests.support.dates import fill_date
from tests.support.server import wait_until


def add(user, titles, **fields):
    for title in titles:
        user.api("POST", "tasks", {"title": title} | fields)


def card(page, title):
    return page.locator("#board .task-card", has=page.get_by_role("link", name=title, exact=True))


def column(page, status):
    return page.locator(f"#cards-{status} h3")


def expect_saved(page, user, status, titles):
    """On the server, and still on the page once that has caught up with the server."""

    def stored():
        return [task["title"] for task in user.api("GET", f"tasks?status={status}")["items"]]

    wait_until(lambda: stored() == list(titles))
    revision = user.api("GET", "changes?limit=1000")["items"][-1]["revision"]
    expect(page.locator(".page")).to_have_attribute("data-revision", str(revision))
    expect(column(page, status)).to_have_text(list(titles))


def point_in(locator, down=0.5):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] * down


def drag(page, title, target, down=0.5):
    x, y = point_in(card(page, title))
    end = point_in(target, down)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 10, y, steps=2)
    expect(page.locator("#board[data-hold-refresh]")).to_be_attached()
    page.mouse.move(*end)
    page.mouse.up()


def open_board(page):
    page.goto("/tasks/", wait_until="networkidle")


def test_add_edit_tick_delete_and_undo(page):
    panel = page.locator("#panel")
    open_board(page)
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    page.locator("#add-BACKLOG summary").click()
    expect(page.get_by_label("New task in Backlog")).to_be_focused()
    held = []
    page.route("**/add/", lambda route: held.append(route), times=1)
    page.keyboard.type("Pack\nBo")
    # Playwright calls a route's handler only while it is asked for something.
    wait_until(lambda: page.title() and held)[0].continue_()
    expect(card(page, "Pack")).to_be_visible()
    page.keyboard.type("ok\n")
    expect(card(page, "Book")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_label("New task in Backlog")).to_be_hidden()

    card(page, "Book").click()
    expect(page).to_have_url(re.compile(r"/tasks/\w+/$"))
    page.keyboard.press("e")
    panel.get_by_label("P1").check()
    panel.get_by_label("Effort").fill("1.5 h")
    fill_date(panel.get_by_label("Due date"), "2020-01-01")
    panel.get_by_label("Description").fill("The **night** train")
    page.keyboard.press("Control+Enter")
    expect(panel.locator(".prose strong")).to_have_text("night")
    expect(column(page, "BACKLOG")).to_have_text(["Book", "Pack"])
    expect(card(page, "Book")).to_contain_text("days overdue")
    expect(page.locator("#column-BACKLOG header")).to_contain_text("1 h 30 min")

    panel.get_by_label("Status: Backlog").click()
    panel.get_by_role("button", name="In progress").click()
    expect(column(page, "IN_PROGRESS")).to_have_text(["Book"])
    page.get_by_label("Complete Pack").click()
    expect(column(page, "COMPLETED")).to_have_text(["Pack"])

    page.reload()
    panel.get_by_label("Delete").click()
    expect(card(page, "Book")).to_be_hidden()
    page.get_by_role("button", name="Undo").click()
    expect(column(page, "IN_PROGRESS")).to_have_text(["Book"])


def test_move_cards_by_mouse_and_keyboard(page, page_user):
    add(page_user, "U", priority=1)
    add(page_user, "abc")
    open_board(page)

    drag(page, "c", card(page, "b"), down=0.2)
    expect_saved(page, page_user, "BACKLOG", "Uacb")
    drag(page, "b", card(page, "U"), down=0.2)
    expect_saved(page, page_user, "BACKLOG", "Ubac")
    drag(page, "b", card(page, "U"), down=0.2)
    expect(page.get_by_text("Cards are in order of priority")).to_be_visible()
    expect(page.locator("#panel")).to_be_hidden()

    page.route("**/move/", lambda route: route.fulfill(status=500))
    drag(page, "a", page.locator("#column-IN_PROGRESS"))
    expect(page.get_by_text("back where it was")).to_be_visible()
    expect(column(page, "BACKLOG")).to_have_text(list("Ubac"))
    page.unroute("**/move/")

    drag(page, "a", page.locator("#column-ARCHIVED"))
    expect_saved(page, page_user, "BACKLOG", "Ubc")
    page.get_by_label("Show archived tasks").click()
    expect(column(page, "ARCHIVED")).to_have_text(["a"])
    drag(page, "a", page.locator("#column-IN_PROGRESS"))
    expect_saved(page, page_user, "IN_PROGRESS", "a")

    card(page, "U").get_by_role("link").focus()
    for key in ("ArrowDown", "Shift+ArrowDown", "ArrowUp", "Shift+ArrowRight", "Shift+ArrowDown"):
        page.keyboard.press(key)
    expect_saved(page, page_user, "IN_PROGRESS", "ac")
    expect(card(page, "c").get_by_role("link")).to_be_focused()


def test_a_phone_shows_one_column_that_takes_a_finger_and_pages_in(browser, server, page_user):
    titles = [f"t{number}" for number in range(33)]
    add(page_user, titles)
    with watched_page(browser, server, viewport=PHONE, has_touch=True, is_mobile=True) as page:
        sign_in(page, page_user.name)
        open_board(page)
        screen = page.context.new_cdp_session(page)

        def touch(kind, *points):
            touches = [{"x": x, "y": y} for x, y in points]
            screen.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )

        x, y = point_in(card(page, "t1"))
        touch("Start", (x, y))
        expect(page.locator(".sortable-chosen")).to_be_visible()
        touch("Move", (x, y - 30))
        expect(page.locator("#board[data-hold-refresh]")).to_be_attached()
        touch("Move", point_in(page.locator("#tab-IN_PROGRESS")))
        touch("End")
        expect_saved(page, page_user, "IN_PROGRESS", ["t1"])
        expect(card(page, "t1")).to_be_hidden()

        expect(column(page, "BACKLOG")).to_have_count(30)
        page.locator(".column__more").scroll_into_view_if_needed()
        expect(column(page, "BACKLOG")).to_have_count(32)
        expect(page).to_have_url(re.compile("backlog=60"))
        page.get_by_role("button", name="Filter").tap()
        page.get_by_role("button", name="Select tasks").tap()
        card(page, "t32").tap()
        expect(page.locator("#selected-count")).to_have_text("1 selected")
        page.get_by_label("Stop selecting").tap()
        page.locator("#tab-IN_PROGRESS").tap()
        card(page, "t1").tap()
        expect(page.locator("#panel .panel__title")).to_have_text("t1")


def test_filter_select_many_and_sort_the_list(page, page_user):
    add(page_user, "abc", labels=["Web"])
    add(page_user, "z")
    open_board(page)
    count = page.locator("#selected-count")

    page.keyboard.press("f")
    page.locator("#filter-menu").get_by_role("link", name="Web").click()
    expect(column(page, "BACKLOG")).to_have_text(list("abc"))
    drag(page, "c", card(page, "a"), down=0.2)
    expect(page.locator("#board[data-hold-refresh]")).not_to_be_attached()
    card(page, "a").click()
    expect(page.locator("#panel h2").first).to_have_text("a")
    page.reload()
    expect(column(page, "BACKLOG")).to_have_text(list("cab"))
    page.keyboard.press("Escape")
    expect(page).to_have_url(re.compile(r"/tasks/\?label=Web$"))

    card(page, "c").click(modifiers=["Control"])
    card(page, "b").click(modifiers=["Shift"])
    card(page, "a").get_by_role("link").press("Space")
    expect(count).to_have_text("2 selected")
    page.get_by_role("button", name="Status", exact=True).click()
    page.get_by_role("button", name="In progress").click()
    expect(column(page, "IN_PROGRESS")).to_have_text(list("cb"))
    expect(card(page, "b").get_by_label("Select b")).to_be_checked()
    page.get_by_role("button", name="Undo").last.click()
    expect(column(page, "BACKLOG")).to_have_text(list("cab"))
    page.keyboard.press("Escape")
    expect(count).to_be_hidden()

    rows = page.locator(".task-row th")
    page.keyboard.press("v")
    page.get_by_role("link", name="Title").click()
    expect(rows).to_have_text(list("abc"))
    page.get_by_label("Select all rows").click()
    page.get_by_role("button", name="Labels").click()
    page.get_by_label("Labels to remove").fill("Web")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No tasks match")).to_be_visible()
    expect(count).to_have_text("0 selected")
    page.get_by_role("link", name="Clear filters").click()
    expect(rows).to_have_text(list("abcz"))
    page.go_back()
    expect(page.get_by_text("No tasks match")).to_be_visible()
    page.keyboard.press("?")
    expect(page.locator("#shortcuts")).to_contain_text("Select up to a task")

"""Curating a list, watching from it, and finding an evening."""

from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.gestures import Finger, press, within
from tests.support.server import wait_until
from tests.support.touch import touch_faults


def stored(user, path, field="title"):
    return [item[field] for item in user.api("GET", f"{path}/items")["items"]]


def title(page, name):
    return page.locator(".title", has_text=name)


def test_adding_ordering_rating_and_planning(page, page_user):
    page.goto("/lists/")
    page.get_by_role("link", name="New list").first.click()
    page.get_by_placeholder("Name the list").fill("Winter")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Nothing in this list yet")).to_be_visible()
    expect(page.get_by_label("Title to add")).to_be_focused()
    page.keyboard.type("Alien (1979)\n")
    page.get_by_role("heading", name="Winter").click()
    press(page, "n")
    page.keyboard.type("Heat\nRope\n")
    expect(page.locator(".title__name")).to_have_text(["Alien", "Heat", "Rope"])
    path = f"lists/{page_user.api('GET', 'lists')['items'][0]['id']}"

    start, end = within(title(page, "Rope")), within(title(page, "Heat"), across=0.2)
    page.mouse.move(*start)
    page.mouse.down()
    expect(page.locator(".sortable-chosen")).to_be_visible()
    page.mouse.move(*end, steps=8)
    expect(page.locator(".title__name").nth(1)).to_have_text("Rope")
    page.mouse.up()
    wait_until(lambda: stored(page_user, path) == ["Alien", "Rope", "Heat"])
    title(page, "Alien").get_by_role("link").focus()
    press(page, "Shift+ArrowRight", "Shift+ArrowRight", "w")
    wait_until(lambda: stored(page_user, path) == ["Rope", "Heat", "Alien"])
    expect(page.locator(".list-progress")).to_contain_text("1 of 3")
    press(page, "m")
    page.get_by_label("Position").fill("2")
    press(page, "Enter")
    expect(page.locator(".title__name")).to_have_text(["Rope", "Alien", "Heat"])

    title(page, "Rope").click(button="right")
    page.get_by_role("menuitem", name="Open").click()
    expect(page.locator("#panel .stars")).to_be_visible()
    page.mouse.click(*within(page.locator("#panel .stars"), across=0.65))
    expect(title(page, "Rope").get_by_role("img", name="3.5 of 5 stars")).to_be_visible()
    assert serious_findings(page) == []
    page.get_by_role("link", name="Find an evening").click()
    page.get_by_label("minutes").fill("80")
    press(page, "Tab")
    expect(page.locator(".evenings__time").last).to_contain_text("21:20")
    page.locator(".evenings__time").last.click()
    expect(page.locator("#toasts")).to_contain_text("In the calendar")
    assert [it["title"] for it in page_user.api("GET", "events")["items"]] == ["Rope"]


def test_on_a_phone_a_held_title_moves_and_a_tap_advances_a_show(phone, page_user):
    path = f"lists/{page_user.api('POST', 'lists', {'title': 'Winter', 'layout': 'ROWS'})['id']}"
    for name, kind in (("Alien", "MOVIE"), ("Dark", "SHOW")):
        page_user.api("POST", f"{path}/items", {"title": name, "kind": kind, "seasons": [1, 8]})
    phone.goto(f"/{path}/")
    phone.get_by_role("button", name="Watched S1 E1").tap()
    expect(title(phone, "Dark")).to_contain_text("S2 E1")
    assert touch_faults(phone, "#main") == []

    finger = Finger(phone)
    finger.send("touchStart", within(title(phone, "Dark"), across=0.4))
    expect(phone.locator(".sortable-chosen")).to_be_visible()
    # Long enough for the menu of a row that could not be moved.
    phone.wait_for_timeout(600)
    for down in (1, 0.6, 0.3, 0.1):
        finger.send("touchMove", within(phone.locator(".title").first, across=0.4, down=down))
    expect(phone.locator(".title__name").first).to_have_text("Dark")
    finger.send("touchEnd")

    wait_until(lambda: stored(page_user, path) == ["Dark", "Alien"])

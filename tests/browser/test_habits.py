"""A habit from its form to its streak, with keys on a desktop and a finger on a phone."""

from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.files import picture
from tests.support.touch import touch_faults

LONG = "Donaudampfschifffahrtsgesellschaftskapitänsmütze polieren, und was danach kommt"


def values(user, habit):
    return [it["value"] for it in user.api("GET", f"habits/{habit['id']}/checkins")["items"]]


def test_a_habit_is_made_and_kept_from_the_keyboard(page, page_user):
    page.goto("/habits/")
    expect(page.get_by_role("heading", name="Start a habit")).to_be_visible()
    page.keyboard.press("n")
    page.get_by_label("Title").fill("Stretch")
    page.get_by_label("Title").press("Enter")
    row = page.locator(".habit-row")
    expect(row).to_contain_text("Every day")
    expect(page.locator("#panel")).to_be_empty()

    page.keyboard.press("j")
    page.keyboard.press("x")
    expect(row).to_contain_text("1 day")
    for key in ("ArrowLeft", "ArrowLeft", "s"):
        page.keyboard.press(key)
    expect(row.locator("[data-look=skipped]")).to_be_focused()
    for key in ("ArrowLeft", "x"):
        page.keyboard.press(key)
    expect(row).to_contain_text("2 days")
    page.keyboard.press("z")
    expect(row).to_contain_text("1 day")
    assert serious_findings(page, "#main") == []

    row.get_by_role("link", name="Stretch").click()
    day = page.locator("rect[data-day]").nth(-3)
    day.click()
    page.get_by_label("Note", exact=True).fill("By the lake")
    page.get_by_label("Picture", exact=True).set_input_files(
        {"name": "lake.png", "mimeType": "image/png", "buffer": picture()}
    )
    page.get_by_role("button", name="Save").click()
    expect(day).to_have_class("done")
    expect(page.locator(".habit-notes img")).to_have_js_property("naturalWidth", 30)
    assert serious_findings(page, "#main") == []

    page.get_by_label("Another day").fill("3 May 2001")
    page.get_by_role("button", name="Fill in").click()
    expect(page.get_by_role("heading", name="Thu 3 May 2001")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".habit-figures")).to_contain_text("Done3 days")
    page.locator(".habit-year__scroll").press("ArrowUp")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.locator(".habit-notes")).to_have_count(0)

    page.get_by_role("button", name="Habit options").click()
    page.locator("#habit-menu").get_by_text("Delete").click()
    expect(page.get_by_role("heading", name="Start a habit")).to_be_visible()


def test_habits_are_put_in_order_by_drag_key_and_menu(page, page_user):
    for title in ("Read", "Run", "Swim"):
        page_user.api("POST", "habits", {"title": title})
    page.goto("/habits/")
    titles = page.locator("#habit-order .row__title")
    page.wait_for_function("() => window.Sortable")

    with page.expect_response("**/move/"):
        titles.nth(2).hover()
        page.mouse.down()
        top = titles.first.bounding_box()
        page.mouse.move(top["x"] + 20, top["y"], steps=8)
        expect(titles).to_have_text(["Swim", "Read", "Run"])
        page.mouse.up()
    with page.expect_response("**/move/"):
        titles.nth(1).press("Shift+ArrowDown")
    expect(titles.nth(2)).to_be_focused()
    titles.nth(1).click(button="right")
    page.get_by_role("menuitem", name="Move up").click()
    expect(titles).to_have_text(["Run", "Swim", "Read"])

    page.goto("/today/")
    expect(page.locator("#day-habit-checklist .row__title")).to_have_text(["Run", "Swim", "Read"])


def test_numbers_are_entered_with_a_finger(phone, page_user):
    run = page_user.api("POST", "habits", {"title": LONG, "target": 8000, "unit": "steps"})
    water = page_user.api("POST", "habits", {"title": "Water", "times": 2})
    phone.goto("/habits/")

    for figure in ("1", "2"):
        phone.get_by_label("Water, today").click()
        expect(phone.get_by_label("Water, today")).to_have_attribute("data-figure", figure)
    phone.get_by_label(f"{LONG}, today").tap()
    expect(phone.locator("#dialog [data-behaviour]:not([data-attaching])").first).to_be_visible()
    expect(phone.get_by_label("How many steps")).to_be_focused()
    phone.keyboard.type("9500\n")
    expect(phone.get_by_label(f"{LONG}, today")).to_have_attribute("data-figure", "9.5k")

    assert (values(page_user, run), values(page_user, water)) == ([9500], [2])
    page, found = f"{run['id']}/", []
    regions = {"": "#main", page: "#main", "new/": "#panel", f"{page}2020-02-03/": "#dialog"}
    for path, within in regions.items():
        phone.goto(f"/habits/{path}")
        found += touch_faults(phone, within)
    assert found == []

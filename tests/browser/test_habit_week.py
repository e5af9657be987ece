"""Habits from the palette, through a plan, to a check-in that waits offline."""

from datetime import date

from playwright.sync_api import expect

from tests.browser.test_offline_queue import offline_on
from tests.support.axe import serious_findings


def test_a_phrase_becomes_a_habit_that_is_planned_and_checked_in_by_key(page, page_user):
    page.goto("/today/")
    page.keyboard.press("ControlOrMeta+k")
    page.keyboard.type("Gym 3 times a week for 45 min")
    expect(page.get_by_role("listbox").get_by_text("3 times a week")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Habits").first).to_be_visible()
    page.goto("/today/")
    row = page.locator("#day-habit-checklist .row")
    expect(row).to_contain_text("0 of 3 this week")
    row.get_by_role("link", name="Gym").press("c")
    expect(row).to_contain_text("1 of 3 this week")

    page.goto("/plan/?week=2037-03-02")
    expect(page.locator(".entry--proposed")).to_have_count(3)
    page.get_by_role("button", name="Accept plan").click()
    blocks = page.locator(".entry--time-block")
    expect(blocks).to_have_count(3)
    assert serious_findings(page) == []
    blocks.first.hover()
    blocks.first.get_by_role("button", name="Remove the block").click()
    expect(blocks).to_have_count(2)


def test_the_title_of_a_new_habit_fills_its_form(page, page_user):
    page.goto("/habits/new/")
    page.get_by_label("Title").press_sequentially("Run 5 km every Mon and Thu at 7am for 30 min")
    page.keyboard.press("Enter")
    expect(page.get_by_text("At least 5 km, Mon, Thu").first).to_be_visible()
    page.wait_for_url(lambda url: "/new/" not in url)

    [habit] = page_user.api("GET", "habits")["items"]
    said = [habit[name] for name in ("title", "weekdays", "target", "reminderTime", "minutes")]
    assert said == ["Run", [0, 3], 5, "07:00:00", 30]


def test_a_phone_checks_in_offline_from_today_and_the_week(phone, page_user):
    for title, path, name in [("Read", "/today/", "Complete Read"), ("Walk", "/", "Done: Walk")]:
        habit = page_user.api("POST", "habits", {"title": title})
        with offline_on(phone, path, waiting=1):
            box = phone.get_by_role("checkbox", name=name).first
            day = date.fromisoformat(box.get_attribute("hx-post").split("/")[3])
            box.tap()
            expect(box).to_be_checked()

        found = page_user.api("GET", f"habits/{habit['id']}/checkins?from={day}&days=1")["items"]
        assert [each["value"] for each in found] == [1]


def test_every_quick_tap_counts_online_and_off(phone, page_user):
    habit = page_user.api("POST", "habits", {"title": "Water", "times": 12, "per": "DAY"})

    for path, shown in [
        ("/today/", phone.locator("#day-habit-checklist").get_by_text("3 of 12")),
        ("/habits/", phone.get_by_role("button", name="today: 6 of 12")),
    ]:
        phone.goto(path)
        phone.locator('[hx-post$="?adds_one=1"]:visible').last.click(click_count=3)
        expect(shown).to_be_visible()
    with offline_on(phone, "/today/", waiting=2):
        for _ in range(2):
            phone.get_by_role("checkbox", name="Complete Water").tap()
    assert page_user.api("GET", f"habits/{habit['id']}/checkins")["items"][0]["value"] == 8

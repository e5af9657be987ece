"""Plan my week in a browser."""

from datetime import date, timedelta

from playwright.sync_api import expect

CHOSEN = {"chosenWeek": str(date.today())}


def test_a_plan_is_seen_discarded_accepted_and_undone(page, page_user):
    page_user.api("POST", "tasks", {"title": "Write the report", "effortMinutes": 180} | CHOSEN)
    page_user.api("POST", "tasks", {"title": "Next year", "startUtc": "2999-01-01"} | CHOSEN)
    page.goto(f"/calendar/week/{date.today() + timedelta(days=14)}/")
    proposed = page.locator("#time-grid .entry--proposed")
    stored = page.locator("#time-grid [data-entry]", has_text="Write the report")

    page.get_by_role("link", name="Plan my week").click()
    expect(proposed.locator(".entry__when")).to_have_text(["09:00–10:30", "10:30–12:00"])
    expect(page.get_by_role("region", name="Starts later")).to_contain_text("Next year")
    page.keyboard.press("Escape")
    expect(proposed).to_have_count(0)
    expect(stored).to_have_count(0)

    page.keyboard.press("p")
    expect(proposed).to_have_count(2)
    page.keyboard.press("a")
    expect(stored).to_have_count(2)
    expect(proposed).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(stored).to_have_count(0)


def planned_week(page, page_user, *titles):
    """Opens a week a fortnight away, in which these tasks of an hour each are due."""
    monday = date.today() + timedelta(days=14 - date.today().weekday())
    for title in titles:
        due = str(monday + timedelta(days=4))
        page_user.api("POST", "tasks", {"title": title, "effortMinutes": 60, "dueUtc": due})
    page.goto(f"/calendar/week/{monday}/")
    page.get_by_role("link", name="Plan my week").click()
    return monday


def test_a_proposal_flows_around_ticks_keys_and_drags(page, page_user):
    planned_week(page, page_user, "First", "Second", "Third")
    proposed = page.locator("#time-grid .entry--proposed")

    def times_of(title):
        return proposed.filter(has_text=title).locator(".entry__when")

    expect(times_of("Third")).to_have_text("11:00–12:00")
    page.get_by_role("checkbox", name="Plan First").click()
    expect(times_of("Third")).to_have_text("10:00–11:00")

    proposed.filter(has_text="Second").focus()
    for key in ("Space", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(times_of("Third")).to_have_text("09:00–10:00")
    expect(proposed.filter(has_text="Second")).to_be_focused()

    box = proposed.filter(has_text="Second").bounding_box()
    page.mouse.move(x := box["x"] + 20, y := box["y"] + 20)
    page.mouse.down()
    page.mouse.move(x + box["width"] + 10, y, steps=4)
    page.mouse.up()
    on_wednesday = page.locator(".time-grid__day").nth(2).locator(".entry--proposed")
    expect(on_wednesday).to_contain_text("Second")

    page.reload()
    expect(on_wednesday).to_contain_text("Second")
    page.keyboard.press("a")
    expect(proposed).to_have_count(0)
    stored = page_user.api("GET", "blocks")["items"]
    assert [(each["title"], each["isPinned"]) for each in stored] == [
        ("Second", True),
        ("Third", False),
    ]


def test_an_event_that_is_dragged_onto_a_block_offers_to_replan(page, page_user):
    monday = planned_week(page, page_user, "Report")
    page.get_by_role("button", name="Accept plan").click()
    block = page.locator("#time-grid .entry--time-block")
    expect(block).to_have_count(1)
    times = {"startUtc": f"{monday}T08:00:00", "endUtc": f"{monday}T09:00:00"}
    page_user.api("POST", "events", {"title": "Incident"} | times)
    page.reload()

    page.locator("#time-grid .entry--event").focus()
    for key in ("Space", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(block).to_contain_text("clashing")
    page.locator("#toasts").get_by_role("button", name="Re-plan").click()
    expect(block.locator(".entry__when")).to_have_text("09:15–10:15")


def test_a_block_after_a_short_event_is_not_set_in_and_p3_is_as_on_the_board(page, page_user):
    monday = date.today() + timedelta(days=14 - date.today().weekday())
    times = {"startUtc": f"{monday}T09:00:00", "endUtc": f"{monday}T09:15:00"}
    page_user.api("POST", "events", {"title": "Stand-up"} | times)
    planned_week(page, page_user, "Report")
    proposed = page.locator("#time-grid .entry--proposed")
    expect(proposed).to_contain_text("09:15")
    assert "--depth:0;" in proposed.get_attribute("data-vars")

    bar = "card => getComputedStyle(card, '::before').backgroundColor"
    in_tray = page.locator(".tray-card").evaluate(bar)
    page.goto("/tasks/")
    assert page.locator(".task-card").evaluate(bar) == in_tray


def test_a_days_hours_are_copied_to_the_other_days(page, page_user):
    def copy_evening(form):
        form.get_by_label("Monday until", exact=True).fill("21:00")
        form.get_by_label("Monday from", exact=True).fill("18:00")
        page.keyboard.press("Tab")
        form.get_by_role("button", name="Copy to the other days: Monday").click()
        expect(form.get_by_label("Friday from", exact=True)).to_have_value("18:00")
        with page.expect_response(lambda response: response.request.method == "POST"):
            form.get_by_role("button", name="Save").click()

    def evenings(hours):
        return [e["weekday"] for e in hours if (e["fromMinute"], e["untilMinute"]) == (1080, 1260)]

    space = page_user.api("POST", "spaces", {"title": "Home"})["id"]
    page.goto("/settings/working-hours/")
    page.locator(".space-hours").get_by_role("link").click()
    dialog = page.get_by_role("dialog")
    dialog.locator("[name=works_0]").check()
    copy_evening(dialog)
    assert evenings(page_user.api("GET", f"spaces/{space}")["hours"]) == list(range(7))

    page.goto("/settings/working-hours/")
    copy_evening(page.locator("form:has(.working-day)"))
    assert evenings(page_user.api("GET", "preferences")["workingHours"]) == list(range(5))

"""Creating, moving and resizing on the calendar, by mouse, finger and keyboard."""

from playwright.sync_api import expect

from tests.support.browser import PHONE
from tests.support.dates import expect_date
from tests.support.gestures import Finger, at, drag, entry, expect_saved, hold, press, visit, within
from tests.support.server import wait_until

# The clocks go forward on the Sunday of the first, and back on that of the second.
SPRING, AUTUMN = "/calendar/week/2027-03-22/", "/calendar/week/2027-10-25/"
MOVES = "**/move/**"


def add(user, title, start, **fields):
    return user.api("POST", "events", {"title": title, "startUtc": start} | fields)


def cell(page, day):
    return within(page.locator(f'[data-date="2027-{day}"]:not([data-gaps])'), down=0.9)


def expect_form_then_close(page, values):
    for label, value in values.items():
        expect_date(page.locator("#panel").get_by_label(label, exact=True), value)
    page.locator("#panel [data-close]").first.click()


def test_a_mouse_creates_moves_and_resizes_in_the_week_and_the_month(page, page_user):
    add(page_user, "Swim", "2027-03-23T09:00:00Z")
    visit(page, SPRING)
    swim = entry(page, "Swim")

    hold(page, within(swim), at(page, "03-25", 15.05))
    expect(page.locator(".slot")).to_contain_text("14:30–15:30")
    press(page, "Escape")
    page.mouse.up()
    expect(page.locator(".slot")).to_have_count(0)

    drag(page, within(swim), at(page, "03-28", 12.5))
    expect_saved(page, "Swim", "03-28T10:00:00Z", "03-28T11:00:00Z")
    drag(page, within(swim, down=0.97), at(page, "03-28", 14.2))
    expect_saved(page, "Swim", "03-28T10:00:00Z", "03-28T12:15:00Z")
    drag(page, within(swim, down=0.02), at(page, "03-28", 11.55))
    expect_saved(page, "Swim", "03-28T09:30:00Z", "03-28T12:15:00Z")
    expect(page.locator("#panel")).to_be_empty()

    drag(page, within(swim), cell(page, "03-24"))
    expect_saved(page, "Swim", "03-24", "03-25")
    drag(page, within(swim, across=0.98), cell(page, "03-25"))
    expect_saved(page, "Swim", "03-24", "03-26")
    drag(page, within(swim), at(page, "03-22", 10))
    expect_saved(page, "Swim", "03-22T09:00:00Z", "03-22T10:00:00Z")
    page.get_by_role("button", name="Undo").click()
    expect_saved(page, "Swim", "03-24", "03-26")

    drag(page, at(page, "03-26", 11.4), at(page, "03-26", 9.1))
    expect_form_then_close(page, {"Start time": "09:00", "End time": "11:30"})

    add(page_user, "Lunch", "2027-03-10T11:00:00Z")
    visit(page, "/calendar/month/2027-03-01/")
    drag(page, within(entry(page, "Lunch")), cell(page, "03-30"))
    expect_saved(page, "Lunch", "03-30T10:00:00Z", "03-30T11:00:00Z")
    drag(page, cell(page, "03-05"), cell(page, "03-09"))
    expect_form_then_close(page, {"Starts": "2027-03-05", "Ends": "2027-03-09"})


def test_a_finger_drags_after_a_long_press_and_otherwise_scrolls(phone, page_user):
    add(page_user, "Swim", "2027-03-22T09:00:00Z")
    visit(phone, SPRING)
    finger, swim = Finger(phone), entry(phone, "Swim")

    finger.drag(within(swim), at(phone, "03-23", 12.5))
    expect_saved(phone, "Swim", "03-23T11:00:00Z", "03-23T12:00:00Z")
    finger.drag(within(swim, down=0.95), at(phone, "03-23", 13.9))
    expect_saved(phone, "Swim", "03-23T11:00:00Z", "03-23T13:00:00Z")
    finger.drag(at(phone, "03-22", 10.1), at(phone, "03-22", 11.9))
    expect_form_then_close(phone, {"Start time": "10:00", "End time": "12:00"})

    # At the edge, the days that were off the screen come to the finger.
    finger.hold(within(swim), (PHONE["width"] - 2, within(swim)[1]))
    expect(phone.locator('[data-date="2027-03-28"] > .slot')).to_be_visible()
    finger.send("touchEnd")
    expect_saved(phone, "Swim", "03-28T10:00:00Z", "03-28T12:00:00Z")

    # The days snap into place after a drop, and this waits until they have stopped moving.
    swim.scroll_into_view_if_needed()
    # With the clock stopped, no delay on a busy machine can turn this swipe into a long press.
    phone.clock.pause_at("2100-01-01")
    x, y = within(swim)
    finger.send("touchStart", (x, y))
    for distance in (30, 60, 90, 120):
        finger.send("touchMove", (x, y - distance))
    finger.send("touchEnd")
    wait_until(lambda: within(swim)[1] < y - 50)
    expect(phone.locator(".slot")).to_have_count(0)
    expect_saved(phone, "Swim", "03-28T10:00:00Z", "03-28T12:00:00Z")


def test_the_keyboard_does_the_same_and_says_so_even_in_the_repeated_hour(page, page_user):
    add(page_user, "Swim", "2027-10-30T00:30:00Z")
    visit(page, AUTUMN)
    news, swim = page.locator("#gesture-news"), entry(page, "Swim")

    swim.focus()
    press(page, "Space", "ArrowRight")
    expect(news).to_have_text("Sun 31 Oct, 02:30–02:30")
    press(page, "ArrowDown", "ArrowDown", "Shift+ArrowDown", "Alt+ArrowDown", "Enter")
    expect_saved(page, "Swim", "10-31T01:15:00Z", "10-31T02:15:00Z")
    expect(swim).to_be_focused()

    press(page, "Space", "ArrowLeft", "Escape")
    expect(news).to_have_text("Cancelled.")
    press(page, "Space", "a", "Alt+ArrowLeft", "Enter")
    expect_saved(page, "Swim", "10-30", "11-01")

    press(page, "c", "ArrowRight", "ArrowDown", "Shift+ArrowDown", "Enter")
    expect_form_then_close(
        page, {"Starts": "2027-10-26", "Start time": "09:15", "End time": "10:30"}
    )


def test_a_block_moves_before_it_is_saved_and_returns_if_it_cannot_be(page, page_user):
    event = add(page_user, "Swim", "2027-03-23T09:00:00Z")
    visit(page, SPRING)
    swim, stand_in = entry(page, "Swim"), page.locator(".slot:visible")

    waiting = []
    page.route(MOVES, lambda route: waiting.append(route), times=1)
    drag(page, within(swim), at(page, "03-24", 12.5))
    expect(stand_in).to_contain_text("12:00–13:00")
    drag(page, within(stand_in), at(page, "03-25", 14.5))
    expect(stand_in).to_contain_text("14:00–15:00")
    waiting[0].continue_()
    expect_saved(page, "Swim", "03-25T13:00:00Z", "03-25T14:00:00Z")

    # With a failing server there is no refresh either, so the page must put the block back itself.
    page.route("**/*", lambda route: route.fulfill(status=500))
    drag(page, within(swim), at(page, "03-22", 10.5))
    expect(page.locator(".toast--error")).to_contain_text("save that. “Swim” was not moved.")
    expect(stand_in).to_have_count(0)
    expect_saved(page, "Swim", "03-25T13:00:00Z", "03-25T14:00:00Z")
    page.unroute("**/*")

    hold(page, within(swim), at(page, "03-22", 10.5))
    page_user.api("PATCH", f"events/{event['id']}", {"title": "Sauna"})
    page.mouse.up()
    expect(page.locator(".toast--error")).to_contain_text("has changed")
    expect_saved(page, "Sauna", "03-25T13:00:00Z", "03-25T14:00:00Z")


def test_moving_an_occurrence_asks_how_much_of_the_series_moves(page, page_user):
    add(page_user, "Swim", "2027-03-22T09:00:00Z", rrule="FREQ=DAILY;COUNT=4")
    visit(page, SPRING)
    swims = entry(page, "Swim")

    for index, hour, answer, expected in [
        (1, 15, "Cancel", [10, 10, 10, 10]),
        (1, 11, "All occurrences", [11, 11, 11, 11]),
        (2, 13, "This and the following", [11, 11, 13, 13]),
        (0, 9, "This occurrence", [9, 11, 13, 13]),
    ]:
        drag(page, within(swims.nth(index)), at(page, f"03-{22 + index}", hour + 0.5))
        page.get_by_role("dialog").get_by_role("button", name=answer).click()
        expect(page.locator(".slot")).to_have_count(0)
        expect(swims).to_contain_text([f"{start:02}:00–" for start in expected])


def test_dragging_straight_to_another_day_keeps_an_odd_time(page, page_user):
    add(page_user, "Flight", "2027-03-23T09:40:00Z")
    visit(page, SPRING)

    drag(page, at(page, "03-23", 11.1), at(page, "03-28", 11.15))

    expect_saved(page, "Flight", "03-28T08:40:00Z", "03-28T09:40:00Z")


def test_an_event_that_the_mouse_drops_on_another_does_not_hide_it(page, page_user):
    add(page_user, "Flight", "2027-03-23T08:00:00Z", endUtc="2027-03-23T11:00:00Z")
    add(page_user, "Stand-up", "2027-03-24T09:00:00Z")
    visit(page, SPRING)
    entry(page, "Flight").click()
    expect(page.locator("#panel")).to_contain_text("Flight")
    press(page, "Escape")
    expect(page.locator("#panel")).to_be_empty()

    drag(page, at(page, "03-23", 9.5), at(page, "03-24", 9.5))

    expect_saved(page, "Flight", "03-24T08:00:00Z", "03-24T11:00:00Z")
    page.wait_for_load_state("networkidle")
    entry(page, "Stand-up").click(trial=True, timeout=3000)

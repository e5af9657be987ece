"""The date, time and zone boxes, by keyboard, mouse and thumb."""

from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.browser import PHONE, sign_in, watched_page
from tests.support.dates import expect_date, fill_date

NEW_EVENT = "/events/new/?start=2037-03-04T09:00:00"


def test_words_the_month_and_a_city_make_an_event(page, page_user):
    page.goto(NEW_EVENT)
    panel = page.locator("#panel")
    starts = panel.get_by_label("Starts")
    fill_date(starts, "10 March 2037 3pm")
    expect_date(panel.get_by_label("Start time"), "15:00")
    expect_date(panel.get_by_label("End time"), "16:00")

    starts.click()
    expect(page.get_by_role("listbox", name="March 2037")).to_be_visible()
    assert not serious_findings(page)
    for key in ("PageDown", "ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect_date(panel.get_by_label("Ends"), "2037-04-18")

    starts.click()
    page.keyboard.press("Escape")
    expect(page.locator(".picker")).to_have_count(0)
    panel.get_by_text("Time zones").click()
    panel.get_by_label("Time zone", exact=True).fill("osak")
    page.get_by_role("option", name="Osaka").click()

    # Saving does not outrun the reading, which takes the end along.
    starts.fill("20 May 2037")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toasts")).to_contain_text("Event created")
    [event] = page_user.api("GET", "events")["items"]
    assert (event["startUtc"], event["endUtc"]) == ("2037-05-20T06:00:00Z", "2037-05-20T07:00:00Z")


def test_a_thumb_picks_without_the_keyboard(browser, server, page_user):
    with watched_page(browser, server, viewport=PHONE, has_touch=True, is_mobile=True) as page:
        sign_in(page, page_user.name)
        page.goto(NEW_EVENT)
        starts = page.get_by_role("combobox", name="Starts")
        starts.tap()
        expect(starts).to_have_attribute("inputmode", "none")
        page.get_by_role("button", name="Next month").tap()
        page.locator('[data-day="2037-04-15"]').tap()
        expect_date(starts, "2037-04-15")


def test_today_moves_on_while_a_form_is_open(page):
    page.goto(NEW_EVENT)
    starts = page.locator("#panel").get_by_role("combobox", name="Starts")
    expect(starts).to_be_visible()
    # Half past midnight in Berlin.
    page.clock.set_fixed_time("2037-03-10T23:30:00Z")
    starts.click()
    page.get_by_role("option", name="Tomorrow").click()
    expect_date(starts, "2037-03-12")

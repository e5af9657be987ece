"""The event form, its repeat editor and the three scopes, in a browser."""

from playwright.sync_api import expect

from tests.support.dates import expect_date, fill_date

WEEK = "/calendar/week/2027-03-22/"


def test_a_custom_series_is_edited_and_deleted_in_each_scope(page):
    panel, blocks = page.locator("#panel"), page.locator(".entry--block")
    dates = panel.get_by_role("list", name="Next dates")

    def choose(index, day, verb, scope):
        blocks.nth(index).click()
        expect(panel.locator(".properties")).to_contain_text(day)
        panel.get_by_role("button", name=verb, exact=True).click()
        panel.get_by_text(f"{verb} {scope}").click()

    def save(label, value):
        panel.get_by_label(label).fill(value)
        panel.get_by_role("button", name="Save").click()
        expect(panel.locator(".properties")).to_be_visible()

    page.goto("/events/new/?start=2027-03-31T08:00Z")
    panel.get_by_label("Repeat").select_option("Every month on the last Wednesday")
    expect(dates).to_contain_text("Wed 28 Apr")
    fill_date(panel.get_by_label("Starts"), "2027-03-22")
    expect(dates).to_contain_text("Mon 26 Apr")
    panel.get_by_label("Repeat").select_option("Custom…")
    panel.get_by_label("Which day").select_option("last")
    panel.get_by_label("Kind of day").select_option("weekday")
    expect(dates).to_contain_text("Fri 30 Apr")
    panel.get_by_label("Unit").select_option("weeks")
    for day in ("Tue", "Thu", "Fri"):
        panel.get_by_role("checkbox", name=day).check()
    panel.get_by_label("Stop").select_option("After")
    panel.get_by_label("Number of times").fill("4")
    expect(dates).to_have_text("Mon 22 Mar Tue 23 Mar Thu 25 Mar Fri 26 Mar", use_inner_text=True)
    for _ in range(2):
        panel.get_by_role("button", name="Add an alarm").click()
    panel.get_by_role("button", name="Remove this alarm").first.click()
    save("Title", "Swim")
    expect(panel).to_contain_text("15 min before")
    expect(panel).not_to_contain_text("10 min before")

    page.goto(WEEK)
    choose(1, "Tue 23", "Edit", "this occurrence")
    save("Title", "Sauna")
    expect(blocks).to_contain_text(["Swim", "Sauna", "Swim", "Swim"])
    choose(3, "Fri 26", "Edit", "all occurrences")
    save("Start time", "12:00")
    expect(blocks).to_contain_text(["12:00"] * 4)
    choose(2, "Thu 25", "Edit", "this and the following")
    save("Title", "Dive")
    expect(blocks).to_contain_text(["Swim", "Sauna", "Dive", "Dive"])

    choose(3, "Fri 26", "Delete", "this and the following")
    expect(blocks).to_have_count(3)
    choose(1, "Tue 23", "Delete", "this occurrence")
    expect(blocks).to_have_count(2)
    choose(0, "Mon 22", "Delete", "all occurrences")
    expect(blocks).to_have_count(0)


def test_a_cancelled_duplicate_leaves_nothing_and_all_day_stops_at_midnight(page, page_user):
    late = {"title": "Gig", "startUtc": "2027-03-22T23:00", "endUtc": "2027-03-23T00:00"}
    event = page_user.api("POST", "events", late)
    panel = page.locator("#panel")
    page.goto(f"/events/{event['id']}/")

    panel.get_by_role("link", name="Duplicate").click()
    for is_on, last_day in [(True, "22"), (False, "23"), (True, "22")]:
        panel.get_by_label("All day", exact=True).set_checked(is_on)
        expect_date(panel.get_by_label("Ends"), f"2027-03-{last_day}")
    page.once("dialog", lambda dialog: dialog.accept())
    panel.get_by_role("link", name="Cancel").click()
    expect(panel.locator(".properties")).to_be_visible()
    assert len(page_user.api("GET", "events")["items"]) == 1

    panel.get_by_role("link", name="Duplicate").click()
    panel.get_by_label("All day", exact=True).check()
    panel.get_by_label("Private").check()
    panel.get_by_role("button", name="Save").click()
    expect(panel.locator(".properties")).to_contain_text("Private")
    copy = page_user.api("GET", "events")["items"][1]
    assert (copy["startUtc"], copy["endUtc"]) == ("2027-03-22", "2027-03-23")

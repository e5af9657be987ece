from playwright.sync_api import expect

from tests.support.dates import expect_date


def test_keys_change_the_view_and_a_cropped_grid_still_knows_its_times(page, page_user):
    hours = {"visibleFromHour": 8, "visibleUntilHour": 18}
    page_user.api("PATCH", "preferences", {"defaultTzid": "Europe/Berlin", **hours})
    page_user.api("POST", "events", {"title": "Run", "startUtc": "2027-03-22T05:00:00Z"})
    page.goto("/calendar/year/2027-03-22/")
    page.keyboard.press("m")
    expect(page.locator(".month").get_by_text("Run")).to_be_visible()
    page.keyboard.press("d")
    expect(page.get_by_role("link", name="1 earlier")).to_be_visible()

    body = page.locator(".time-grid__body").bounding_box()
    page.mouse.click(body["x"] + 300, body["y"] + 10)
    expect_date(page.locator('#panel [name="start_time"]'), "08:00")
    page.get_by_role("link", name="1 earlier").click()
    expect(page.locator(".entry--block", has_text="Run")).to_be_in_viewport()


def test_another_zone_is_offered_once_and_one_with_the_same_clocks_never(page, page_user):
    offer = page.locator(".zone-offer")

    def visit_in(zone):
        page_user.api("PATCH", "preferences", {"defaultTzid": zone})
        page.goto("/")
        # Once this import has settled, so has the page's own.
        page.evaluate("""async () => {
            const app = document.querySelector('script[src$="shell.js"]').src;
            await import(new URL("behaviours/zone-offer.js", app));
            await new Promise(requestAnimationFrame);
        }""")

    visit_in("Arctic/Longyearbyen")
    expect(offer).to_be_hidden()
    visit_in("Asia/Tokyo")
    page.get_by_role("button", name="Keep Tokyo").click()
    visit_in("Asia/Tokyo")
    expect(offer).to_be_hidden()
    visit_in("America/New_York")
    page.get_by_role("button", name="Switch to Berlin").click()
    expect(offer).to_be_hidden()
    assert page_user.api("GET", "preferences")["defaultTzid"] == "Europe/Berlin"

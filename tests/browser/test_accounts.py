import re

from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.server import RemoteUser, Server
from tests.support.users import PASSWORD


def test_the_printed_link_makes_the_first_admin_once(browser, tmp_path):
    with Server(tmp_path) as server:
        link = re.search(r"http\S+/setup/\S+", server.log.read_text())[0]
        with watched_page(browser, server, timezone_id="America/Lima", locale="en-US") as page:
            page.goto(link)
            expect(page.get_by_label("Time zone")).to_have_value("America/Lima")
            expect(page.locator("[name=date_order]")).to_have_value("MDY")
            page.get_by_label("User name").fill("admin")
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_label("The same again").fill(PASSWORD)
            page.get_by_role("button", name="Create account").click()
            expect(page).to_have_url("/")

            page.get_by_role("button", name="Sign out").click()
            page.get_by_label("User name").fill("admin")
            page.get_by_label("Password").fill(PASSWORD)
            page.locator("form .button--primary").click()
            expect(page.get_by_role("link", name="Admin", exact=True)).to_be_visible()
            assert page.goto(link).status == 404

        started = RemoteUser(server, "admin", server.manage("token", "admin")).api(
            "GET", "bootstrap"
        )
        assert started["preferences"]["defaultTzid"] == "America/Lima"
        formats = [started["preferences"][n] for n in ("uses24Hours", "dateOrder", "firstWeekday")]
        assert formats == [False, "MDY", 6]
        assert started["counts"]["EVENT"] > 0
        server.stop()
        server.start()
        assert "/setup/" not in server.log.read_text()


def test_settings_take_effect_in_place(page, page_user):
    page.goto("/settings/")
    page.get_by_label("Dark").check()
    page.get_by_label("First day of the week").select_option("Sunday")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page_user.api("GET", "preferences")["firstWeekday"] == 6

    page.get_by_role("link", name="Password").click()
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("another passphrase altogether")
    page.get_by_label("The same again").fill("another passphrase altogether")
    page.get_by_role("button", name="Change password").click()
    expect(page.get_by_text("Password changed")).to_be_visible()
    expect(page.get_by_label("New password")).to_be_empty()

    page.get_by_role("link", name="API tokens").click()
    page.get_by_role("link", name="New token").click()
    page.get_by_label("Name", exact=True).fill("Backups")
    page.keyboard.press("Enter")
    token = page.get_by_label("Token", exact=True).input_value()
    assert RemoteUser(page_user.server, "", token).api("GET", "preferences")["theme"] == "dark"
    page.get_by_role("button", name="Done").click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Revoke Backups").click()
    expect(page.get_by_role("button", name="Revoke Backups")).to_have_count(0)

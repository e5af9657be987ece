from playwright.sync_api import expect

from calendar_app.actions.calendars import create_calendar
from nexus_site.accounts import users
from nexus_site.core.connection import using_table
from nexus_site.core.viewer import Viewer
from nexus_site.features.channels.actions import set_up
from nexus_site.features.channels.destination import Channel
from tests.support.browser import sign_in
from tests.support.users import PASSWORD


def test_what_a_lost_key_cost_is_listed_and_leads_to_its_dialog(signed_out_page, server, page_user):
    page = signed_out_page
    # This process has another secret key than the server.
    with using_table(server.table()):
        viewer = Viewer.load(users.named(page_user.name).id)
        create_calendar(viewer, name="Club", feed_url="https://feed.invalid/a.ics")
        set_up(viewer, Channel.WEBHOOK, url="https://hook.invalid/", secret="made up")
    sign_in(page, page_user.name)
    page.goto("/")
    expect(page.get_by_text("Some things need entering again. See Settings.")).to_be_visible()

    page.goto("/settings/")
    page.get_by_role("link", name="the subscription “Club”").click()
    page.get_by_label("Address", exact=True).fill("my calendar")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_text("Use an address that starts with")).to_be_visible()
    expect(page.get_by_label("Address", exact=True)).to_have_value("my calendar")

    page.goto("/settings/")
    page.get_by_role("link", name="the webhook").click()
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#lost-secrets li")).to_have_count(1)


def test_a_change_of_password_can_revoke_tokens(page):
    page.goto("/settings/password/")
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_label("New password").fill("another passphrase altogether")
    page.get_by_label("The same again").fill("another passphrase altogether")
    page.get_by_label("Also disconnect devices").check()
    page.get_by_role("button", name="Change password").click()
    expect(page.get_by_text("devices and tokens are signed out")).to_be_visible()

    page.goto("/settings/tokens/")
    expect(page.get_by_text("You have no tokens.")).to_be_visible()

"""No tab goes on showing what belongs to someone who is no longer signed in."""

from playwright.sync_api import expect

from nexus_site.accounts import users
from nexus_site.accounts.user import UserStatus
from nexus_site.core.connection import using_table
from tests.support.browser import sign_in

HIDE = "Object.defineProperty(document, 'hidden', {value: true})"
POLL = "dispatchEvent(new Event('online'))"
TRANSITION = """(type) => {
  dispatchEvent(new PageTransitionEvent(type, { persisted: true }));
  return document.body.innerText.trim();
}"""


def hidden_tab(page, url):
    tab = page.context.new_page()
    with tab.expect_response("**/poll/?*"):
        tab.goto(url)
    tab.evaluate(HIDE)
    return tab


def test_signing_out_empties_every_tab_and_keeps_typing_for_its_author(page, page_user, server):
    note = page_user.api("POST", "notes", {"title": "Diary"})
    reading = hidden_tab(page, f"/notes/{note['id']}/")
    typing = page.context.new_page()
    typing.goto("/tasks/new/")
    title, notice = typing.locator("#panel").get_by_label("Title"), typing.locator("#signed-out")
    title.fill("Half a thought")
    page.goto("/notes/")

    page.get_by_label("Sign out").click()
    expect(page).to_have_url("/login/")
    expect(reading).to_have_url("/login/")
    expect(notice).to_be_visible()
    typing.keyboard.press("Escape")
    typing.keyboard.press("Escape")
    expect(notice).to_be_visible()
    assert typing.locator("body").inner_text().strip() == notice.inner_text().strip()

    sign_in(page, server.add_user().name)
    with typing.expect_response("**/poll/?*"):
        page.goto("/notes/")
    expect(title).to_be_hidden()

    sign_in(page, page_user.name)
    # Left as the other user's, this tab would navigate as the test ends, which hangs Chromium.
    page.goto("/notes/")
    typing.evaluate(POLL)
    typing.locator("#panel").get_by_role("button", name="Save").click()
    expect(typing.locator("#main")).to_contain_text("Half a thought")


def test_a_disabled_users_tabs_are_emptied_by_the_next_poll_of_any(page, page_user, server):
    page_user.api("POST", "notes", {"title": "Diary"})
    hidden = hidden_tab(page, "/notes/")
    page.goto("/tasks/")
    user_id = page.locator("body").get_attribute("data-user")
    with using_table(server.table()):
        users.change(user_id, lambda user: user.signed_out().changed(status=UserStatus.DISABLED))

    page.evaluate(POLL)

    expect(page).to_have_url("/login/?next=%2Ftasks%2F")
    expect(hidden).to_have_url("/login/?next=%2Fnotes%2F")


def test_a_page_comes_back_blank_from_the_back_forward_cache_and_is_asked_for(page, page_user):
    """Safari keeps such pages. Playwright's Chromium never does, so its events are sent here."""
    page_user.api("POST", "notes", {"title": "Diary"})
    page.route("**/poll/?*", lambda route: route.abort())
    page.goto("/notes/")
    assert page.evaluate(TRANSITION, "pagehide") == ""
    page.context.clear_cookies()

    assert page.evaluate(TRANSITION, "pageshow") == ""
    expect(page).to_have_url("/login/?next=/notes/")

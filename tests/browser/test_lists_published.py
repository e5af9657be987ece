"""Importing, publishing and liking a list, and adding to one from TMDB's stand-in."""

from playwright.sync_api import expect

from tests.browser.test_phone import faults_in
from tests.lists_app.test_importing import LIST
from tests.support.axe import serious_findings
from tests.support.browser import PHONE, sign_in, watched_page
from tests.support.server import Server
from tests.support.tmdb import TOKEN, TmdbStandIn
from tests.support.web_server import WebServer


def test_one_account_imports_and_publishes_and_another_likes(browser, server, page, page_user):
    page.goto("/import/")
    file = {"name": "rain.csv", "mimeType": "text/csv", "buffer": LIST.encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("1 list and 3 list items")
    dialog.get_by_role("button", name="Import").click()
    expect(page.locator("body")).to_contain_text("Undo")
    [made] = page_user.api("GET", "lists")["items"]
    title, url = f"Rain for {page_user.name}", f"/lists/{made['id']}/"
    page_user.api("PATCH", f"lists/{made['id']}", {"title": title, "visibility": "PUBLIC"})

    with watched_page(browser, server, viewport=PHONE) as other:
        other.goto(url)
        expect(other.get_by_role("heading", name="Tide, The")).to_be_visible()
        assert [*serious_findings(other), *faults_in(other, "body")] == []

        sign_in(other, (fan := server.add_user()).name)
        other.goto("/discover/")
        other.get_by_label("Search lists").fill(title)
        other.get_by_label("Search lists").press("Enter")
        other.wait_for_url("**/discover/?q=*")
        assert [*serious_findings(other), *faults_in(other, "#main")] == []
        other.get_by_role("link", name=title).click()
        other.get_by_role("button", name="Like").click()
        expect(other.get_by_role("button", name="Liked")).to_contain_text("1")
        other.get_by_role("button", name="Make a copy").click()
        expect(other.get_by_label("Title to add")).to_be_visible()

    assert [each["itemCount"] for each in fan.api("GET", "lists")["items"]] == [3]
    assert page_user.api("GET", f"lists/{made['id']}")["likeCount"] == 1


def test_a_suggestion_is_chosen_by_keys_and_comes_with_its_poster(browser, tmp_path):
    with WebServer() as stand_in:
        TmdbStandIn(stand_in).page_size = 2
        settings = {"NEXUS_TMDB_TOKEN": TOKEN, "NEXUS_TMDB_URL": f"{stand_in.url}/3"}
        server = Server(tmp_path, NEXUS_ALLOW_PRIVATE_ADDRESSES="127.0.0.1", **settings)
        with server, watched_page(browser, server) as page:
            user = server.add_user()
            sign_in(page, user.name)
            page.goto(f"/lists/{user.api('POST', 'lists', {'title': 'Films'})['id']}/")
            box, suggestions = page.get_by_label("Title to add"), page.locator(".film-suggestion")

            box.fill("long")
            page.get_by_role("button", name="More from TMDB").click()
            expect(suggestions.last).to_contain_text("Long Nights")
            page.keyboard.press("ArrowDown")
            page.keyboard.press("Enter")

            picture = page.locator(".poster img")
            expect(picture).to_have_js_property("naturalWidth", 342)
            expect(picture).to_have_attribute("src", "/posters/nights.jpg")
            expect(suggestions).to_have_count(0)
            expect(box).to_have_value("")
            expect(box).to_be_focused()

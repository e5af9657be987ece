"""Switching apps on, and dealing with other people."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def page_user(server):
    return server.add_user(with_sample=True, is_admin=True)


def test_the_sidebar_fits_with_every_app_on(page):
    page.goto("/settings/apps/")
    sidebar = page.locator("#sidebar")
    for name in ("Habits", "Lists", "Mailing lists"):
        page.get_by_role("switch", name=name, exact=True).check()
        expect(sidebar.get_by_role("link", name=name, exact=True)).to_be_visible()

    # This month has six weeks, whichever day they begin on.
    page.goto("/calendar/month/2040-12-12/")

    expect(sidebar.get_by_role("button", name="Sign out")).to_be_in_viewport(ratio=1)
    assert sidebar.evaluate("(it) => it.scrollHeight - it.clientHeight") == 0


def test_reading_reporting_and_blocking_a_curator(page, server):
    curator = server.add_user()
    films = curator.api("POST", "lists", {"title": "Rain", "visibility": "SITE"})["id"]
    curator.api("POST", f"lists/{films}/items", {"title": "Tide"})
    page.set_viewport_size({"width": 1440, "height": 480})
    page.goto(f"/lists/{films}/")
    page.get_by_role("button", name="Comments").click()
    expect(page.get_by_role("heading", name="Comments")).to_be_in_viewport()

    page.get_by_role("button", name="List options").click()
    page.get_by_role("link", name="Report").click()
    page.get_by_label("What is wrong with it?").fill("Spam")
    page.get_by_role("button", name="Report").click()
    expect(page.get_by_role("dialog")).to_be_hidden()

    page.get_by_role("link", name=curator.name).click()
    page.locator("#main").get_by_role("button", name="More").click()
    page.get_by_role("button", name="Block").click()
    expect(page.get_by_role("button", name="Follow")).to_be_hidden()
    page.get_by_role("button", name="Unblock").click()
    expect(page.get_by_role("button", name="Follow")).to_be_visible()

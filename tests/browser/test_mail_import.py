"""Importing a mailbox from a list's page, and searching it."""

import gzip

from playwright.sync_api import expect

from tests.mail_app.mail import mbox, message


def test_a_mailbox_goes_into_the_list_that_was_open_and_is_then_found(page, page_user):
    page_user.api("POST", "mailing-lists", {"title": "Another"})
    list_id = page_user.api("POST", "mailing-lists", {"title": "Pumps"})["id"]
    first = message("a", subject="The valve sticks", body="It needs a new gasket.")
    packed = gzip.compress(mbox(first, message("b", "a", subject="Re: The valve sticks", at=1)))

    page.goto(f"/mail/{list_id}/")
    page.locator("#main").get_by_role("link", name="Import mail").last.click()
    file = {"name": "t.mbox.gz", "mimeType": "application/gzip", "buffer": packed}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("They are added to “Pumps”")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("2 created")
    page.get_by_role("button", name="Done").click()
    expect(page.get_by_role("link", name="The valve sticks")).to_be_visible()

    page.get_by_role("link", name="Search this list").click()
    page.get_by_label("Search for").fill("gasket")
    page.keyboard.press("Enter")
    expect(page.locator(".hit mark")).to_have_text("gasket")
    page.get_by_role("link", name="The valve sticks").click()
    page.wait_for_url(f"/mail/{list_id}/discussions/*/")

"""With no mail server, an organiser passes a link on, and the guest answers on a phone."""

import re

from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.browser import PHONE, watched_page
from tests.support.touch import touch_faults


def test_a_link_that_is_passed_on_answers_on_a_phone(browser, server, page, page_user):
    event = page_user.api(
        "POST",
        "events",
        {
            "title": "Plan the spring launch",
            "location": "Room 1",
            "description": "Bring the figures.\nLunch follows.",
            "startUtc": "2037-03-02T09:00:00Z",
            "rrule": "FREQ=WEEKLY",
            "attendees": [{"email": "sam@example.org"}, {"email": "kim@example.org"}],
        },
    )
    page.goto(f"/events/{event['id']}/pass-on/")
    expect(page.locator("#dialog")).to_contain_text("This server sends no e-mail")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download .ics for sam@example.org").click()
    assert re.search("^METHOD:REQUEST", download.value.path().read_text(), re.MULTILINE)
    link = page.get_by_label("Link for sam@example.org").input_value()

    with watched_page(browser, server, viewport=PHONE, has_touch=True, is_mobile=True) as guest:
        guest.goto(f"{link}?answer=TENTATIVE")
        expect(guest.get_by_label("Maybe")).to_be_checked()
        assert serious_findings(guest) == touch_faults(guest, ".bare__sheet") == []
        guest.get_by_text("Accept", exact=True).tap()
        guest.get_by_role("button", name="Send my answer").tap()
        expect(guest.get_by_role("main")).to_contain_text("sam@example.org, who has accepted")

    sam, kim = page_user.api("GET", f"events/{event['id']}")["attendees"]
    assert {sam["status"], kim["status"]} == {"ACCEPTED", "NEEDS-ACTION"}

"""From the printed link to one's own calendar, and all of it again after a restart."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import set_up, watched_page
from tests.support.server import Server

CALENDAR = b"""BEGIN:VCALENDAR
X-WR-CALNAME:Club
BEGIN:VEVENT
UID:choir
SUMMARY:Choir <b>practice</b>
DTSTART;TZID=Europe/Berlin:20200106T190000
DURATION:PT1H
RRULE:FREQ=WEEKLY
END:VEVENT
BEGIN:VEVENT
UID:broken
SUMMARY:Has no start
END:VEVENT
END:VCALENDAR
"""


@pytest.fixture(params=["sqlite", "dynamodb"])
def new_server(request, tmp_path):
    env = {"NEXUS_STORE": request.param}
    if request.param == "dynamodb":
        env |= request.getfixturevalue("dynamodb_env") | {"NEXUS_SECRET_KEY": "for tests only"}
    with Server(tmp_path, **env) as server:
        yield server


def test_a_new_user_reaches_their_own_calendar_and_keeps_it(browser, new_server):
    # A new account takes its clock from the browser.
    with watched_page(browser, new_server, locale="en-GB") as page:
        set_up(page, new_server, with_sample=False)
        page.get_by_role("link", name="Import").first.click()
        file = {"name": "club.ics", "mimeType": "text/calendar", "buffer": CALENDAR}
        page.get_by_label("File", exact=True).set_input_files(file)
        page.get_by_role("button", name="Preview").click()
        page.get_by_role("button", name="Import", exact=True).click()
        report = page.get_by_role("dialog", name="Import finished")
        expect(report).to_contain_text("1 created")
        expect(report).to_contain_text("Has no start")
        report.get_by_role("link", name="Show them").click()
        choir = page.get_by_role("link", name="Choir <b>practice</b>")
        expect(choir).to_contain_text("19:00")

        new_server.stop()
        new_server.start()
        page.reload()
        expect(choir).to_contain_text("19:00")

        with page.expect_download() as export:
            page.get_by_label("Options for Club").click()
            page.get_by_role("link", name="Export").click()
        assert "SUMMARY:Choir <b>practice</b>" in Path(export.value.path()).read_text()

    assert "/setup/" not in new_server.log.read_text()

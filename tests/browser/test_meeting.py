"""A meeting between two users and an outside address, from the invitation to its cancellation."""

import socket

import pytest
from playwright.sync_api import expect

from tests.support.browser import sign_in, watched_page
from tests.support.dates import fill_date
from tests.support.gestures import at, drag, entry, expect_saved, visit, within
from tests.support.mail_server import inbox  # noqa: F401
from tests.support.server import Server, wait_until

WEEK = "/calendar/week/2027-03-22/"
SAM = "sam@example.org"


@pytest.fixture
def server(tmp_path, inbox, settings):  # noqa: F811
    smtp = {"HOST": "127.0.0.1", "PORT": str(settings.EMAIL_PORT), "SECURITY": "none"}
    env = {f"NEXUS_SMTP_{name}": value for name, value in smtp.items()}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    mailing = Server(tmp_path, NEXUS_URL=f"http://127.0.0.1:{port}", **env)
    mailing.port = port
    with mailing:
        yield mailing


def test_a_meeting_is_invited_answered_moved_and_cancelled(page, browser, server, inbox):  # noqa: F811
    panel, question = page.locator("#panel"), page.locator(".mail-question")
    server.add_user("bob")

    def reply(words):
        expect(question).to_contain_text(SAM)
        question.get_by_role("button", name=words, exact=True).click()

    def methods():
        parts = (part for message in inbox for part in message.walk())
        return [it.get_param("method") for it in parts if it.get_content_type() == "text/calendar"]

    page.goto("/events/new/?start=2027-03-23T09:00Z")
    panel.get_by_label("Title").fill("Plan")
    box = panel.get_by_role("combobox", name="Guests")
    for typed in ("bob", "sam@example"):
        box.fill(typed)
        box.press("Enter")
    panel.get_by_role("button", name="Save").click()
    expect(panel).to_contain_text("“sam@example” is not an e-mail address.")
    expect(box).to_have_value("sam@example")
    box.fill(SAM)
    box.press("Enter")
    panel.get_by_role("button", name=f"Optional: {SAM}").click()
    panel.get_by_role("button", name="Save").click()
    reply("Cancel")
    expect(panel.locator(".guest-rows__row")).to_have_count(2)
    panel.get_by_role("button", name="Save").click()
    reply("Send")
    expect(panel.locator(".guests")).to_contain_text("Optional · No answer")
    wait_until(lambda: methods() == ["REQUEST"])

    with watched_page(browser, server) as guest:
        sign_in(guest, "bob")
        visit(guest, WEEK)
        expect(guest.locator(".entry--unanswered")).to_have_count(1)
        guest.locator(".toast--alert").get_by_role("button", name="Maybe").click()
        guest.locator(".entry--maybe").click()
        expect(guest.locator(".answer-bar")).to_contain_text("You may go")
        guest.keyboard.press("Shift+Y")
        expect(guest.locator(".answer-bar")).to_contain_text("You are going")
        guest.get_by_role("link", name="Propose another time").click()
        fill_date(guest.get_by_label("Start time"), "14:00")
        guest.get_by_role("button", name="Send proposal").click()
        expect(guest.locator("#panel")).to_contain_text("You propose")

        page.reload()
        expect(panel).to_contain_text("1 accepted, 1 no answer")
        panel.get_by_role("button", name="Move it there").click()
        reply("Send")
        expect_saved(page, "Plan", "03-23T13:00:00Z", "03-23T14:00:00Z")

        panel.locator('[data-edit="location"]').click()
        panel.get_by_label("Location", exact=True).fill("Attic")
        page.keyboard.press("Enter")
        reply("Don’t send")
        expect(panel.locator(".properties")).to_contain_text("Attic")
        expect(panel.locator(".in-place")).to_have_count(0)

        visit(page, WEEK)
        for words, day in (("Cancel", 23), ("Send", 24)):
            drag(page, within(entry(page, "Plan")), at(page, "03-24", 14.5))
            reply(words)
            expect_saved(page, "Plan", f"03-{day}T13:00:00Z", f"03-{day}T14:00:00Z")
            expect(page.locator(".toast--error")).to_have_count(0)
        expect(page.locator(".toast--message")).to_contain_text("Event moved")
        guest.reload()
        expect(guest.locator("#panel")).to_contain_text("Wed 24 Mar")
        expect(guest.locator(".answer-bar")).to_contain_text("Going?")

        entry(page, "Plan").click()
        panel.get_by_role("button", name="Delete").click()
        reply("Send")
        expect(entry(page, "Plan")).to_have_count(0)
        guest.reload()
        expect(guest.locator(".entry--cancelled")).to_have_count(1)
        expect(guest.locator(".answer-bar")).to_have_count(0)
    wait_until(lambda: methods() == ["REQUEST", "REQUEST", "REQUEST", "CANCEL"])

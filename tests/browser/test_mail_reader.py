from playwright.sync_api import expect

from tests.mail_app.mail import mbox, message
from tests.mail_app.test_bodies import PATCH
from tests.support.axe import serious_findings
from tests.support.browser import PHONE
from tests.support.server import wait_until
from tests.support.touch import touch_faults


def test_a_long_thread_is_read_with_keys(page, page_user):
    list_id = page_user.api("POST", "mailing-lists", {"title": "Pumps"})["id"]
    text = "> quoted\n" * 12 + "\n" + "Reply {0}.\n" * 15
    replies = [
        message(f"r{n}", "p", subject="Re: p", body=text.format(n), at=n) for n in range(1, 99)
    ]
    file = {
        "name": "a.mbox",
        "mimeType": "text/plain",
        "buffer": mbox(message("p", body=PATCH), *replies),
    }
    page.request.post(
        "/api/v1/users/me/imports",
        headers={"Authorization": f"Bearer {page_user.token}"},
        multipart={"mailingListId": list_id, "file": file},
    )
    [discussion] = wait_until(lambda: page_user.api("GET", "discussions")["items"])
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"/mail/{list_id}/")
    assert serious_findings(page) == []
    page.get_by_role("link", name="p", exact=True).click()
    current = page.locator(".mail-message[aria-current]")
    expect(current).to_contain_text("Close the valve first.")
    assert serious_findings(page) == []

    page.locator(".mail-tree a").nth(70).click()
    expect(current).to_contain_text("Reply 70.")
    page.keyboard.press("j")
    page.keyboard.press("q")
    expect(current.locator(".mail-quote details")).to_have_attribute("open", "")
    page.keyboard.press("f")
    expect(page.get_by_role("button", name="Following")).to_be_visible()
    expect(current).to_contain_text("Reply 71.")
    expect(current.locator("header")).to_be_in_viewport()
    assert page.locator("[data-left-out].mail-message__text").count() > 70

    def unread():
        return page_user.api("GET", f"discussions/{discussion['id']}")["unreadCount"]

    wait_until(lambda: 90 < unread() <= 96)
    page.keyboard.press("a")
    wait_until(lambda: unread() == 0)
    page.keyboard.press("x")
    wait_until(lambda: unread() == 1)
    page.keyboard.press("l")
    expect(page.get_by_text("Link copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith("[[p^mail:")
    page.keyboard.press("?")
    expect(page.locator("#shortcuts")).to_contain_text("Next unread message")

    page.set_viewport_size(PHONE)
    page.reload()
    expect(current).to_contain_text("Reply 71.")
    faults = touch_faults(page, "#main")
    for address in (f"/mail/{list_id}/?author=Ann", "/mail/"):
        page.goto(address)
        faults += touch_faults(page, "#main")
    assert set(faults) == set()

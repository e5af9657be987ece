from playwright.sync_api import expect

from tests.mail_app.mail import mbox, message
from tests.mail_app.patches import sent
from tests.mail_app.test_bodies import PATCH
from tests.support.axe import serious_findings
from tests.support.browser import PHONE
from tests.support.server import wait_until
from tests.support.touch import touch_faults


def list_of(page, user, *messages):
    list_id = user.api("POST", "mailing-lists", {"title": "Pumps"})["id"]
    file = {"name": "a.mbox", "mimeType": "text/plain", "buffer": mbox(*messages)}
    page.request.post(
        "/api/v1/users/me/imports",
        headers={"Authorization": f"Bearer {user.token}"},
        multipart={"mailingListId": list_id, "file": file},
    )
    wait_until(lambda: user.api("GET", "discussions")["items"])
    return list_id


def test_keys_lead_from_a_series_to_its_patch_and_back_to_the_same_rows(page, page_user):
    older = sent("b", title="Oil the rotor", titles=("Rotor", "Seal"), sender="Bo Roe")
    list_id = list_of(page, page_user, *sent("a", minute=5), *older)
    page.goto(f"/mail/{list_id}/series/?state=all")

    def press(keys, then):
        expect(page.locator("[data-attaching]")).to_have_count(0)
        for key in keys.split():
            page.keyboard.press(key)
        expect(then).to_be_visible()
        expect(page.locator(".htmx-settling")).to_have_count(0)

    press("j j Enter", page.get_by_role("heading", name="Oil the rotor"))
    press("j j Enter", page.locator(".mail-message[aria-current]", has_text="2/2] Seal"))
    press("u", page.locator("a:focus", has_text="Seal"))
    press("u", page.locator("a:focus", has_text="Oil the rotor"))
    assert page.url.endswith("/series/?state=all")


def test_a_long_thread_is_read_with_keys(page, page_user):
    text = "> quoted\n" * 12 + "\n" + "Reply {0}.\n" * 15
    replies = [
        message(f"r{n}", "p", subject="Re: p", body=text.format(n), at=n) for n in range(1, 99)
    ]
    list_id = list_of(page, page_user, message("p", body=PATCH), *replies)
    [discussion] = page_user.api("GET", "discussions")["items"]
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
    page.locator(".mail-thread").evaluate("thread => (thread.scrollTop = 0)")
    expect(current).to_contain_text("Close the valve first.")
    expect(page.locator(".mail-thread__head h2")).to_be_in_viewport()
    page.keyboard.press("?")
    expect(page.locator("#shortcuts")).to_contain_text("Next unread message")

    page.set_viewport_size(PHONE)
    page.reload()
    expect(current).to_contain_text("Reply 71.")
    page.get_by_role("button", name="Tree").click()
    expect(page.locator(".mail-tree")).to_be_visible()
    page.get_by_role("button", name="Tree").click()
    expect(current.locator("header")).to_be_in_viewport()
    faults = touch_faults(page, "#main")
    for address in (f"/mail/{list_id}/?author=Ann", "/mail/"):
        page.goto(address)
        faults += touch_faults(page, "#main")
    assert set(faults) == set()

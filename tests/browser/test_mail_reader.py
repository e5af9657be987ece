import re
import subprocess

from playwright.sync_api import expect

from tests.mail_app.mail import mbox, message
from tests.mail_app.test_bodies import PATCH
from tests.support.axe import serious_findings
from tests.support.browser import PHONE, sign_in, watched_page
from tests.support.public_inbox import running_archive
from tests.support.server import Server, wait_until

FIX = """Signed-off-by: Ann <ann@example.org>
---
diff --git a/pump.c b/pump.c
--- a/pump.c
+++ b/pump.c
@@ -1,2 +1,3 @@
 drain();
+{};
 stop();
"""


def git(folder, *words):
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org"]
    command = ["git", *identity, *words]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def test_from_an_archive_through_v1_its_review_and_v2_to_git(browser, tmp_path):
    v1, v2 = "[PATCH] pump: close the valve", "[PATCH v2] pump: close the valve"
    with (
        running_archive(tmp_path / "archive") as archive,
        Server(tmp_path, NEXUS_ALLOW_PRIVATE_ADDRESSES="127.0.0.1") as server,
        watched_page(browser, server) as page,
    ):
        user = server.add_user()
        archive.deliver(
            message("v1", subject=v1, body=FIX.format("close()")),
            message("r1", "v1", subject=f"Re: {v1}", sender="Bo", at=1, body="> +close();\nWhich?"),
        )
        sign_in(page, user.name)
        page.goto("/mail/")
        page.locator(".empty").get_by_role("link", name="Add a list").click()
        page.get_by_label("Archive").fill(archive.url)
        page.get_by_label("Fetch from").fill("")
        page.get_by_role("button", name="Save").click()
        page.get_by_role("link", name=v1).click()
        expect(page.locator(".diff__comment")).to_contain_text("Which?")
        page.get_by_role("button", name="Follow").click()
        page.get_by_role("button", name="Notify me").click()
        page.locator(".mail-thread__head").get_by_role("link", name=re.compile("Series")).click()
        page.get_by_role("button", name="Review this").click()
        [task] = wait_until(lambda: user.api("GET", "tasks")["items"])

        tag = "Reviewed-by: Bo <bo@example.org>"
        archive.deliver(
            message("r2", "v1", "r1", subject=f"Re: {v1}", at=2, body="The inlet. I will resend."),
            message("v2", subject=v2, body=FIX.format("close(INLET)"), at=3),
            message("r3", "v2", subject=f"Re: {v2}", sender="Bo", at=4, body=tag),
        )
        page.get_by_role("link", name="Discussions", exact=True).click()
        page.get_by_role("button", name="Fetch now").click()
        page.get_by_role("link", name=v2).click()
        page.locator(".mail-thread__head").get_by_role("link", name=re.compile("Series")).click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download mbox").click()
        download.value.save_as(tmp_path / "v2.mbox")

        wait_until(lambda: v1 in [it["title"] for it in user.api("GET", "notifications")["items"]])
        wait_until(lambda: "v2" in user.api("GET", f"tasks/{task['id']}")["title"])
        assert len(user.api("GET", "tasks")["items"]) == 1

    (tree := tmp_path / "tree").mkdir()
    (tree / "pump.c").write_text("drain();\nstop();\n")
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"], ["am", "../v2.mbox"]):
        git(tree, *words)
    assert "close(INLET);" in (tree / "pump.c").read_text()
    assert tag in git(tree, "log", "-1")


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
    assert page.locator(".mail-thread").evaluate("it => it.scrollWidth <= it.clientWidth")

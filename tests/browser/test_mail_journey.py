import re
import subprocess
from datetime import date, timedelta

from playwright.sync_api import expect

from tests.mail_app.mail import message
from tests.support.browser import sign_in, watched_page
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
        page.get_by_label("Fetch from").fill("")
        page.get_by_label("Archive").fill(archive.url)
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
        plan = user.api(
            "POST", "plans", {"from": str(date.today() + timedelta(7 - date.today().weekday()))}
        )
        assert {block["taskId"] for block in plan["blocks"]} == {task["id"]}
        user.api("POST", f"plans/{plan['id']}/accept")
        user.api("PATCH", f"tasks/{task['id']}", {"status": "COMPLETED"})
        page.reload()
        expect(page.get_by_role("button", name="Review again")).to_be_visible()

    (tree := tmp_path / "tree").mkdir()
    (tree / "pump.c").write_text("drain();\nstop();\n")
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"], ["am", "../v2.mbox"]):
        git(tree, *words)
    assert "close(INLET);" in (tree / "pump.c").read_text()
    assert tag in git(tree, "log", "-1")

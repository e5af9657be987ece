"""From a series to a planned review, its next revision and its mbox."""

import json
from urllib.request import Request

from playwright.sync_api import expect
from urllib3 import encode_multipart_formdata

from tests.browser.test_phone import faults_in
from tests.mail_app.mail import mbox
from tests.mail_app.patches import DAY, MAINTAINERS, key, reply, sent
from tests.support.axe import serious_findings
from tests.support.server import opener, wait_until

ACKED = "Acked-by: Bob Roe <bob@example.org>"


def bring(user, list_id, name, content):
    body, content_type = encode_multipart_formdata(
        {"file": (name, content), "mailingListId": list_id}
    )
    headers = {"Authorization": f"Bearer {user.token}", "Content-Type": content_type}
    with opener.open(
        Request(f"{user.server.url}/api/v1/users/me/imports", body, headers)
    ) as answer:
        path = f"imports/{json.load(answer)['id']}"
    wait_until(lambda: user.api("GET", path)["status"] == "DONE")


def test_a_series_that_needs_me_is_reviewed_revised_and_downloaded(page, page_user):
    list_id = page_user.api("POST", "mailing-lists", {"title": "Net"})["id"]
    bring(page_user, list_id, "MAINTAINERS", MAINTAINERS)
    bring(page_user, list_id, "v1.mbox", mbox(*sent("a", path="net/a.c")))

    page.goto(f"/mail/{list_id}/needs-me/")
    page.get_by_role("link", name="Add my address").click()
    page.get_by_label("My addresses").fill("max@example.org")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Tidy up").click()
    page.get_by_role("button", name="Review this").click()
    expect(page.get_by_role("link", name="Open my review task")).to_be_visible()
    page.get_by_role("button", name="State: Reviewing").click()
    page.get_by_role("button", name="Changes asked").click()
    expect(page.get_by_role("button", name="State: Changes asked")).to_be_visible()
    page.keyboard.press("z")
    expect(page.get_by_role("button", name="State: Reviewing")).to_be_visible()

    revision = sent("b", "PATCH v2", path="net/a.c", added=2, minute=DAY)
    bring(page_user, list_id, "v2.mbox", mbox(*revision, reply("r", "b", body=ACKED)))
    page.reload()
    page.get_by_role("link", name="Open v2").click()
    expect(page.get_by_role("link", name="Acked-by Bob Roe")).to_have_count(2)
    assert serious_findings(page) == []
    with page.expect_download() as download:
        page.get_by_role("link", name="Download mbox").click()
    assert download.value.path().read_text().count(ACKED) == 2
    page.get_by_role("link", name="What changed since v1").click()
    expect(page.locator(".diff__line--add").first).to_have_text("+new 1")
    assert [it["title"] for it in page_user.api("GET", "tasks")["items"]] == ["Review v2: Tidy up"]


def test_the_pages_of_series_fit_a_phone(phone, page_user):
    list_id, long = page_user.api("POST", "mailing-lists", {"title": "Net"})["id"], "pump_" * 20
    shape = {"title": long, "titles": [long, "Two"], "path": f"net/{long}.c"}
    revisions = [*sent("a", **shape), *sent("b", "v2", added=2, minute=DAY, **shape)]
    bring(page_user, list_id, "MAINTAINERS", MAINTAINERS)
    bring(page_user, list_id, "net.mbox", mbox(*revisions, reply("r", "b", body=ACKED)))
    series = f"series/{list_id}-{key('b')}/"
    others = ["subsystems/", "subsystem/?name=NETWORK", "person/?address=bob@example.org"]

    found = []
    for path in ["series/", series, f"{series}changes/", "needs-me/", *others]:
        assert phone.goto(f"/mail/{list_id}/{path}").ok
        found += faults_in(phone, "#main")

    assert not found, "\n".join(found)

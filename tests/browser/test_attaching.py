from base64 import b64encode

import pytest
from playwright.sync_api import expect

from tests.support.browser import sign_in, watched_page
from tests.support.editor import editor_in, source_of
from tests.support.files import pdf, picture
from tests.support.server import wait_until

WITH_FILE = """(target, [kind, name, data]) => {
  const transfer = new DataTransfer();
  transfer.items.add(new File([Uint8Array.from(atob(data), (each) => each.charCodeAt())], name));
  const options = { bubbles: true, cancelable: true };
  options[kind === "paste" ? "clipboardData" : "dataTransfer"] = transfer;
  target.dispatchEvent(new (kind === "paste" ? ClipboardEvent : DragEvent)(kind, options));
}"""
SHARE = """() => {
  document.body.insertAdjacentHTML("beforeend", `<form id="share" method="post"
    action="/notes/share/" enctype="multipart/form-data">
    <input type="file" name="files" multiple></form>`);
}"""


@pytest.fixture
def installed(browser, server, page_user):
    with watched_page(browser, server, service_workers="allow") as page:
        sign_in(page, page_user.name)
        yield page


def give(target, kind, name, content):
    target.evaluate(WITH_FILE, [kind, name, b64encode(content).decode()])


def test_files_are_pasted_into_a_note_then_dropped_and_picked_onto_it(page):
    page.goto("/notes/new/", wait_until="networkidle")
    text = editor_in(page)
    text.fill("Before\nAfter")
    text.press("ControlOrMeta+Home")
    text.press("End")

    give(text, "paste", "plan.png", picture())
    expect(page.get_by_text("Attached “plan.png”")).to_be_visible()
    assert source_of(text).input_value().startswith("Before\n![plan.png](/files/")
    assert source_of(text).input_value().endswith("/content)\nAfter")
    page.get_by_role("button", name="Done").click()
    expect(page.locator("#panel .prose img")).to_have_js_property("naturalWidth", 30)

    section = page.get_by_role("region", name="Files")
    with page.expect_file_chooser() as chooser:
        section.get_by_role("button", name="Attach", exact=True).click()
    chooser.value.set_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"Words"})
    give(page.locator("#panel .note"), "drop", "lease.pdf", pdf("Lease"))
    expect(section.get_by_role("link")).to_have_count(3)
    expect(page.get_by_role("dialog")).to_be_hidden()

    page.route("**/files/upload/*", lambda route: route.fulfill(status=503), times=1)
    give(page.locator("body"), "paste", "again.png", picture())
    page.get_by_role("button", name="Try again").click()
    expect(section.get_by_role("link")).to_have_count(4)


def test_shared_files_wait_for_a_tap_and_go_onto_a_note(installed, page_user):
    page = installed
    page.goto("/notes/")
    page.wait_for_function("() => navigator.serviceWorker.controller")
    page.evaluate(SHARE)
    shared = [{"name": name, "mimeType": "image/png", "buffer": picture()} for name in "ab"]
    page.locator("#share input").set_input_files(shared)
    page.locator("#share").evaluate("(form) => form.submit()")

    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_text(["a", "b"])
    assert page_user.api("GET", "files")["items"] == []
    page.context.route("**/files/upload/*", lambda route: route.fulfill(status=503), times=1)
    page.get_by_role("button", name="Save note").click()
    expect(page.get_by_text("Attached “b”")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Attach to the note").click()

    expect(page.get_by_role("region", name="Files").get_by_role("link")).to_have_count(2)
    assert {file["source"] for file in page_user.api("GET", "files")["items"]} == {"SHARE"}
    page.wait_for_function("() => !Object.keys(localStorage).join().includes('nexus.share.')")
    wait_until(lambda: "nexus-shared" not in str(page.evaluate("caches.keys()")))

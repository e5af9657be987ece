"""The real service worker, behind a link that fails."""

import re
from datetime import datetime, timedelta
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, sign_in, watched_page
from tests.support.editor import editor_in, source_of
from tests.support.flaky_link import FlakyLink
from tests.support.server import wait_until
from tests.support.users import PASSWORD

INDEX = "async () => (await caches.match('/offline/index'))?.json()"
COPIES = "async () => (await (await caches.open('nexus-copies')).keys()).length"
KEPT_TEXT = """async () => {
  const all = await (await caches.open("nexus-copies")).matchAll();
  const copies = all.filter(({ headers }) => headers.get("Content-Type").includes("html"));
  return (await Promise.all(copies.map((copy) => copy.text()))).join();
}"""
AS_INSTALLED = """{
  const ask = matchMedia;
  self.matchMedia = (query) => ask(query.replace("standalone", "browser"));
}"""
IS_CONTROLLED = "() => navigator.serviceWorker.controller !== null"
# The worker has dealt with each earlier message once it has answered this one, and renewed.
SETTLE = """async () => {
  const { askWorker } = await import(new URL("offline/worker.js", document.scripts[0].src));
  await askWorker("renew", { revision: "0" });
}"""
SIGN_OUT = "document.querySelector('[data-sign-out]').requestSubmit()"
SHARE = """(fields) => {
  const form = Object.assign(document.createElement("form"), {
    action: "/notes/share/", method: "post", enctype: "multipart/form-data",
  });
  for (const [name, value] of Object.entries(fields)) {
    form.append(Object.assign(document.createElement("input"), { name, value }));
  }
  document.body.appendChild(form).submit();
}"""


@pytest.fixture
def link(server):
    with FlakyLink(server) as link:
        yield link


@pytest.fixture
def phone(browser, link, page_user):
    with watched_page(browser, link, viewport=PHONE, service_workers="allow") as page:
        sign_in(page, page_user.name)
        page.add_init_script(AS_INSTALLED)
        yield page


def wait_until_kept(page):
    def is_whole():
        index = page.evaluate(INDEX)
        return index and index["copies"] and len(index["held"]) == len(index["copies"])

    wait_until(is_whole)


def add_event(user, title, day):
    times = {"startUtc": f"{day}T10:00:00Z", "endUtc": f"{day}T11:00:00Z"}
    user.api("POST", "events", {"title": title, **times})


def test_pages_that_were_never_visited_are_read_offline_until_signing_out(phone, link, page_user):
    today = datetime.now(ZoneInfo("Europe/Berlin")).date()
    add_event(page_user, "Dentist", today)
    add_event(page_user, "Concert", today + timedelta(days=7))
    page_user.api("POST", "tasks", {"title": "Paint", "status": "IN_PROGRESS"})
    note = page_user.api("POST", "notes", {"title": "Packing", "body": "Passport"})
    main, banner = phone.locator("#main"), phone.locator(".offline-banner")
    phone.goto(f"/notes/{note['id']}/")
    wait_until_kept(phone)

    link.state = "cut"
    phone.goto("/")
    expect(main).to_contain_text("Dentist")
    phone.evaluate("(now => Date.now = () => now() + 2 * 3_600_000)(Date.now)()")
    phone.evaluate("dispatchEvent(new Event('offline'))")
    expect(banner).to_have_text("Offline · updated 2 hours ago")
    main.get_by_text("Dentist").click()
    expect(phone.locator("#toasts")).to_contain_text("This is not available offline")
    phone.keyboard.press("3")
    phone.locator("#tab-IN_PROGRESS").click()
    expect(main.get_by_text("Paint")).to_be_visible()
    link.state = "bad gateway"
    phone.goto(f"/notes/{note['id']}/")
    expect(phone.locator("#panel")).to_contain_text("Passport")
    phone.goto("/reminders/")
    expect(main.get_by_text("This page is not available offline")).to_be_visible()
    link.state = "stalled"
    main.get_by_role("link", name="Week of").last.click()
    expect(main).to_contain_text("Concert")

    add_event(page_user, "Encore", today + timedelta(days=7))
    link.state = "up"
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(main).to_contain_text("Encore")
    expect(banner).to_have_count(0)

    link.state = "cut"
    phone.evaluate(SIGN_OUT)
    expect(phone.get_by_text("Signing out will finish")).to_be_visible()
    assert phone.evaluate(COPIES) == 0
    phone.goto("/")
    expect(phone.get_by_role("heading")).to_have_text("Nexus cannot be reached")
    link.state = "up"
    phone.get_by_role("link", name="Try again").click()
    phone.wait_for_url("/login/")
    wait_until(lambda: phone.evaluate("localStorage.length") == phone.evaluate(COPIES) == 0)


def test_a_share_outlasts_an_ended_session_and_the_copies_do_not(phone, server, page_user):
    asked = []
    phone.context.on("request", lambda request: asked.append(urlsplit(request.url).path))
    phone.goto("/notes/")
    wait_until_kept(phone)
    assert "/offline/pages/" in asked
    assert "/tasks/" not in asked

    page_user.api("POST", "tasks", {"title": "Varnish"})
    [worker] = phone.context.service_workers
    worker.evaluate("(now => { Date.now = () => now() + PAGES_EVERY_MS; })(Date.now)")
    phone.evaluate("dispatchEvent(new Event('online'))")
    wait_until(lambda: "Varnish" in phone.evaluate(KEPT_TEXT))
    phone.context.clear_cookies(name="sessionid")

    phone.evaluate(SHARE, {"title": "<b>Soup</b>", "text": "Try it", "url": "https://a.example/"})
    phone.wait_for_url(re.compile("/login/"))
    wait_until(lambda: phone.evaluate(COPIES) == 0)
    phone.locator("[name=username]").fill(page_user.name)
    phone.locator("[name=password]").fill(PASSWORD)
    phone.keyboard.press("Enter")
    expect(phone.locator("#shared-title")).to_have_value("<b>Soup</b>")
    assert page_user.api("GET", "notes")["items"] == []
    phone.get_by_role("button", name="Save note").click()

    expect(phone.locator("#panel")).to_contain_text("<b>Soup</b>")
    [note] = page_user.api("GET", "notes")["items"]
    assert note["body"] == "Try it\n\nhttps://a.example/"

    wait_until(lambda: "Soup" in phone.evaluate(KEPT_TEXT))
    sign_in(phone, server.add_user().name)
    phone.goto("/reminders/")
    assert "Soup" not in phone.evaluate(KEPT_TEXT)


def test_a_browser_keeps_copies_only_while_it_is_asked_to(browser, server, page_user):
    page_user.api("POST", "tasks", {"title": "Varnish"})
    with watched_page(browser, server, service_workers="allow") as page:
        sign_in(page, page_user.name)
        asked = []
        page.context.on("request", lambda request: asked.append(urlsplit(request.url).path))
        page.clock.install()
        page.goto("/settings/offline/")
        page.clock.run_for(5_000)
        page.wait_for_function(IS_CONTROLLED)
        page.clock.run_for(5_000)
        page.evaluate(SETTLE)
        assert "/offline/plan/" not in asked
        assert page.evaluate(COPIES) == 0

        switch = page.get_by_role("switch", name="Keep copies on this device")
        switch.check()
        wait_until_kept(page)
        assert "Varnish" in page.evaluate(KEPT_TEXT)
        page.reload()
        switch.uncheck()
        wait_until(lambda: page.evaluate(COPIES) == 0)

        page.evaluate(SIGN_OUT)
        page.wait_for_url("/login/")
        sign_in(page, page_user.name)
        page.add_init_script(AS_INSTALLED)
        page.goto("/settings/offline/")
        expect(switch).to_be_enabled()
        expect(switch).not_to_be_checked()


def test_copies_that_an_earlier_release_kept_unasked_go_when_the_worker_does(browser, server):
    with watched_page(browser, server, service_workers="allow") as page:
        page.goto("/login/")
        page.evaluate("""async () => {
          const cache = await caches.open("nexus-copies");
          await cache.put("/offline/index", Response.json({ user: "a", held: { "/tasks/": {} } }));
          await cache.put("/tasks/", new Response("Varnish"));
          await navigator.serviceWorker.register("/sw.js");
        }""")
        page.wait_for_function(IS_CONTROLLED)

        assert page.evaluate(COPIES) == 0


def test_what_was_just_saved_outlasts_the_signal(phone, link, page_user):
    note = page_user.api("POST", "notes", {"title": "Packing", "body": "Passport"})
    main, text = phone.locator("#main"), editor_in(phone)
    phone.goto(f"/notes/{note['id']}/")
    wait_until_kept(phone)

    def add(words):
        phone.keyboard.press("ControlOrMeta+k")
        phone.keyboard.type(f"{words}\n")
        expect(phone.locator(".toast", has_text=words.removesuffix(" today"))).to_be_visible()

    add("Buy stamps today")
    wait_until(lambda: "Buy stamps" in phone.evaluate(KEPT_TEXT))

    # From here on the signal goes before any copy is renewed.
    [worker] = phone.context.service_workers
    worker.evaluate("() => void (fetchQuietly = () => Promise.reject(new Error()))")
    add("Café bill today")
    phone.goto(f"/notes/{note['id']}/edit/")
    text.fill("Passport, tickets 🎫")
    expect(phone.locator("[data-status]")).to_have_text("Saved")
    wait_until(lambda: any("note" in save for save in phone.evaluate(INDEX)["saves"]))
    link.state = "cut"

    for url in ("/today/", "/tasks/"):
        phone.goto(url)
        expect(main).to_contain_text("Buy stamps")
        # A short day has "Show later days" in view, which must not take the copy away.
        phone.wait_for_timeout(500)
        expect(main).to_contain_text("Buy stamps")
        expect(phone.locator(".offline-banner")).to_contain_text("not shown yet: Café bill")
    phone.goto(f"/notes/{note['id']}/")
    expect(phone.locator(".note .prose:visible")).to_have_text("Passport, tickets 🎫")
    phone.get_by_role("link", name="Edit", exact=True).click()
    expect(source_of(text)).to_have_value("Passport, tickets 🎫")
    text.fill("Passport, two tickets 🎫")
    expect(phone.locator("[data-status]")).to_have_text("Offline: kept on this device")
    link.state = "up"
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.locator("[data-status]")).to_have_text("Saved")
    [saved] = page_user.api("GET", "notes")["items"]
    assert saved["body"] == "Passport, two tickets 🎫"

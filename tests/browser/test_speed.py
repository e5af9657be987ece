"""What makes pages quick, checked without a clock: their weight, prefetching and early ticks."""

from playwright.sync_api import expect

SCRIPT_BYTES = """() => performance.getEntriesByType("resource")
  .filter(({ name }) => name.endsWith(".js"))
  .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)"""


def week(day):
    return f"/calendar/week/2027-{day}/"


def test_a_prefetched_week_is_shown_at_once_and_then_checked(page, page_user):
    def add(title, day):
        page_user.api("POST", "events", {"title": title, "startUtc": f"2027-{day}T08:00:00Z"})

    def turn(to, *, prefetches):
        with (
            page.expect_request_finished(lambda sent: sent.url.endswith(week(prefetches))),
            page.expect_response(f"**{week(to)}") as answer,
        ):
            page.keyboard.press("ArrowRight")
        expect(page).to_have_url(week(to))
        return answer.value.status

    add("Swim", "03-16")
    page.goto(week("03-01"))
    assert turn("03-08", prefetches="03-15") == 200
    assert turn("03-15", prefetches="03-22") == 304
    expect(page.locator(".entry")).to_contain_text(["Swim"])

    add("From another device", "03-23")
    checks = []
    page.route(f"**{week('03-22')}", lambda route: checks.append(route), times=1)
    with page.expect_request(f"**{week('03-22')}"):
        page.keyboard.press("ArrowRight")
    expect(page).to_have_url(week("03-22"))
    expect(page.locator(".entry")).to_have_count(0)
    checks[0].continue_()
    expect(page.locator(".entry")).to_contain_text(["From another device"])

    page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    page.evaluate("() => { window.fetched = []; window.fetch = async (to) => fetched.push(to) }")
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(week("03-29"))
    assert not [url for url in page.evaluate("fetched") if week("04-05") in url]


def test_a_resting_pointer_fetches_a_panel_for_the_click_but_only_twice_in_vain(page, page_user):
    for day in (1, 2, 3):
        event = {"title": f"Swim {day}", "startUtc": f"2027-03-0{day}T10:00:00Z"}
        page_user.api("POST", "events", event)
    # A clock can pause only in its future, which an instant just ahead may no longer be.
    page.clock.install(time="2027-02-28T12:00:00Z")
    page.clock.pause_at("2027-03-01T12:00:00Z")
    page.goto(week("03-01"), wait_until="networkidle")
    asked = []
    page.on("request", lambda sent: "/events/" in sent.url and asked.append(sent.resource_type))

    def rest_on(title):
        page.locator("a.entry", has_text=title).hover()
        page.clock.run_for(100)

    def open_panel(title):
        page.locator("a.entry", has_text=title).click()
        expect(page.locator("#panel")).to_contain_text(title)

    for day in (1, 2, 3):
        rest_on(f"Swim {day}")
    open_panel("Swim 2")
    assert asked == ["fetch", "fetch"]

    page.evaluate("htmx.ajax('POST', '/nowhere/', {source: '#refresh-main', swap: 'none'})")
    open_panel("Swim 1")
    assert asked == ["fetch", "fetch", "xhr"], "a write drops every copy"


def test_the_heaviest_pages_keep_to_80_kb_of_script_and_a_tick_shows_at_once(page, page_user):
    page_user.api("POST", "tasks", {"title": "Post"})
    held = []
    # A route also turns the cache off, in which a script would weigh nothing.
    page.route("**/complete/", lambda route: held.append(route))
    for url in ("/", "/tasks/"):
        page.goto(url, wait_until="networkidle")
        assert 40_000 < page.evaluate(SCRIPT_BYTES) < 80_000, url

    box = page.get_by_role("checkbox", name="Complete Post")
    empty = box.evaluate("(box) => getComputedStyle(box).backgroundColor")
    with page.expect_request("**/complete/"):
        box.click()
    page.mouse.move(0, 0)
    expect(box).not_to_have_css("background-color", empty)
    held[0].fulfill(status=409)
    expect(box).to_have_css("background-color", empty)


def test_a_step_brings_the_tray_and_the_mini_month_and_leaves_the_rest_of_the_sidebar(
    page, page_user
):
    page_user.api("POST", "tasks", {"title": "Proofs", "dueUtc": "2027-04-07"})
    page.goto(week("03-29"), wait_until="networkidle")
    expect(page.locator("#tray-later-tasks")).to_contain_text("Proofs")
    asked = []
    page.on("request", lambda sent: asked.append(sent.url))
    with page.expect_response(f"**{week('04-05')}") as step:
        page.keyboard.press("ArrowRight")

    expect(page.locator("#tray-due-tasks")).to_contain_text("Proofs")
    expect(page.locator("#mini-month")).to_contain_text("April 2027")
    assert "Sign out" not in step.value.text()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    assert not [url for url in asked if "/tray/" in url]
    icon = page.locator("#tray-add summary use")
    assert icon.get_attribute("href") == "#icon-plus"
    assert icon.evaluate("(use) => use.getBBox().width") > 0

    # The sidebar is behind by now, so the next step brings it.
    page_user.api("POST", "calendars", {"name": "Choir"})
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#sidebar")).to_contain_text("Choir")


def test_a_later_click_takes_over_from_one_that_waits_for_its_copy(page):
    page.goto(week("03-01"), wait_until="networkidle")
    held = []
    page.route("**/tasks/", lambda route: held.append(route))
    with page.expect_request("**/tasks/"):
        page.locator('a.nav-row[href="/tasks/"]').hover()
    page.keyboard.press("3")
    page.keyboard.press("5")
    expect(page).to_have_url("/notes/")
    held[0].continue_()
    expect(page.locator("body")).not_to_have_attribute("data-busy", "")
    expect(page.locator("#main h1")).to_have_text("Notes")

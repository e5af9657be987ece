from playwright.sync_api import expect

POLL_MS = 14_000


def test_a_quiet_poll_is_empty_and_the_next_shows_another_devices_change(page, page_user):
    page.clock.install()
    page.add_init_script("document.addEventListener('nexus:poll', () => (window.hasHeard = true))")
    page.goto("/notes/")
    page.wait_for_function("() => window.hasHeard")
    page.evaluate("window.hasHeard = false")
    with page.expect_response("**/poll/?*") as quiet:
        page.clock.fast_forward(POLL_MS)
    assert quiet.value.status == 204
    assert f"receipt={page.locator('body').get_attribute('data-user')}" in quiet.value.url
    page.wait_for_function("() => window.hasHeard")

    page_user.api("POST", "notes", {"title": "From the phone"})
    page.clock.fast_forward(POLL_MS)
    expect(page.locator("#main")).to_contain_text("From the phone")


def save_a_new_event(page):
    page.goto("/events/new/")
    page.locator("#panel [name=title]").fill("Lunch")
    page.locator("#panel").get_by_role("button", name="Save").click()


def test_a_saved_items_panel_is_fetched_once(page):
    # A poll that is answered before the page refreshes everything, which is right but not counted.
    page.route("**/poll/?*", lambda route: route.fulfill(status=204))
    panels = []
    page.on("request", lambda it: is_fetching(it, "panel") and panels.append(it.url))
    save_a_new_event(page)
    expect(page.locator("#main")).to_contain_text("Lunch")
    page.wait_for_load_state("networkidle")
    expect(page.locator("#panel")).to_contain_text("Lunch")
    assert len(panels) == 1


def test_a_saved_items_panel_shows_a_change_that_came_before_the_page(page, page_user):
    def edit_first(route):
        if is_fetching(route.request, "main"):
            (event,) = page_user.api("GET", "events")["items"]
            if event["title"] == "Lunch":
                page_user.api("PATCH", f"events/{event['id']}", {"title": "From the phone"})
        route.continue_()

    page.route("**/*", edit_first)
    save_a_new_event(page)
    expect(page.locator("#panel")).to_contain_text("From the phone")


def is_fetching(request, region):
    return request.method == "GET" and request.headers.get("hx-target") == region

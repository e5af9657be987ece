"""The weekly review by key, an anchor from both panels, and a masked fact."""

from datetime import date, timedelta

from playwright.sync_api import expect

from tests.support.axe import serious_findings


def test_a_review_is_done_by_key(page, page_user):
    due = str(date.today() - timedelta(days=20))
    for title in ("One", "Two", "Three"):
        page_user.api("POST", "tasks", {"title": title, "dueUtc": due})
    page.goto("/review/", wait_until="networkidle")
    assert not serious_findings(page)
    rows = page.locator(".leftover")

    for key in "kp":
        page.keyboard.press(key)
    expect(page.locator("#leftovers")).to_contain_text("1 to decide")
    page.keyboard.press("d")
    expect(page.locator("#leftovers")).to_contain_text("All decided")
    page.keyboard.press("z")
    expect(rows.nth(2).get_by_role("link")).to_be_focused()
    page.keyboard.press("s")
    for index, verdict in enumerate(("KEPT", "POSTPONED", "SOMEDAY")):
        expect(rows.nth(index)).to_have_attribute("data-verdict", verdict)

    page.keyboard.press("f")
    expect(page.locator("#panel")).to_contain_text("One")
    (note,) = page_user.api("GET", "notes")["items"]
    assert "- Three (someday)" in note["body"]


def test_a_task_is_anchored_from_an_event_and_changed_in_its_own_panel(page, page_user):
    panel, dialog = page.locator("#panel"), page.locator("#dialog")
    event = page_user.api("POST", "events", {"title": "Flight", "startUtc": "2040-03-22"})
    page.goto(f"/events/{event['id']}/")
    panel.get_by_role("link", name="Anchor a task").click()
    dialog.get_by_label("Title").fill("Pack")
    dialog.get_by_label("How long").fill("2")
    dialog.get_by_label("How long").press("Enter")
    expect(panel.get_by_role("region", name="Moves with")).to_contain_text("2 days before")

    panel.get_by_role("link", name="Pack").click()
    panel.get_by_role("link", name="Change the anchor").click()
    dialog.get_by_label("Unit").select_option("week")
    dialog.get_by_role("searchbox").fill("fli")
    dialog.get_by_role("button", name="Flight").click()
    expect(panel.get_by_role("region", name="Anchor")).to_contain_text("2 weeks before")
    assert page_user.api("GET", "tasks")["items"][0]["dueUtc"] == "2040-03-08"


def test_a_masked_fact_is_shown_and_hidden_again(page, page_user):
    facts = [{"label": "Safe", "value": "zq4711", "isMasked": True}]
    space = page_user.api("POST", "spaces", {"title": "Home", "facts": facts})
    page.goto(f"/spaces/{space['id']}/")
    page.get_by_role("button", name="Show Safe").click()
    expect(page.get_by_role("definition")).to_contain_text("zq4711")
    page.get_by_role("button", name="Hide Safe").click()
    expect(page.get_by_role("definition")).not_to_contain_text("zq4711")


def test_a_leftover_that_was_done_after_all_is_completed_by_key(page, page_user):
    due = str(date.today() - timedelta(days=20))
    for title in ("One", "Two", "Three"):
        page_user.api("POST", "tasks", {"title": title, "dueUtc": due})
    page.goto("/review/", wait_until="networkidle")
    titles = page.locator(".leftover a")

    page.keyboard.press("x")
    expect(titles).to_have_text(["Two", "Three"])
    expect(titles.first).to_be_focused()
    assert len(page_user.api("GET", "tasks?status=COMPLETED")["items"]) == 1

    page.keyboard.press("z")
    expect(titles).to_have_text(["One", "Two", "Three"])
    for key in "kkk":
        page.keyboard.press(key)
    expect(page.locator("#leftovers")).to_contain_text("All decided")

    page.set_viewport_size({"width": 360, "height": 740})
    box = page.get_by_role("button", name="Drop", exact=True).first.bounding_box()
    assert box["x"] + box["width"] <= 360

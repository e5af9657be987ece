from playwright.sync_api import expect


def test_an_earlier_version_and_then_the_deleted_note_come_back_in_every_tab(page, page_user):
    note_id = page_user.api("POST", "notes", {"title": "Packing", "body": "Take boots"})["id"]
    page_user.api("PATCH", f"notes/{note_id}", {"body": "Take sandals"})
    other_tab = page.context.new_page()
    other_tab.goto("/trash/")
    page.goto(f"/notes/{note_id}/")

    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_role("group", name="Text").locator("del")).to_have_text("boots")
    page.get_by_role("button", name="Restore this version").click()
    expect(page.locator("#panel")).to_contain_text("Take boots")

    page.keyboard.press("Delete")
    other_tab.get_by_role("button", name="Restore Packing").click()
    expect(other_tab.get_by_text("The trash is empty")).to_be_visible()
    expect(page.locator("#main")).to_contain_text("Take boots")


def test_compare_stays_on_its_line_on_a_phone(page, page_user):
    note_id = page_user.api("POST", "notes", {"title": "Packing", "body": "Take boots"})["id"]
    page_user.api("PATCH", f"notes/{note_id}", {"body": "Take sandals"})
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"/notes/{note_id}/")

    link = page.get_by_role("link", name="Compare").bounding_box()
    words = page.get_by_text("Text edited").bounding_box()
    assert link["height"] >= 44
    assert abs(link["y"] + link["height"] / 2 - (words["y"] + 9)) <= 1

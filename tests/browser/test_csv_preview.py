from playwright.sync_api import expect

TABLE = b"Subject;Start Date;End Date\nSailing;03/04/2027;05/04/2027\n"


def test_an_ambiguous_file_is_checked_answered_imported_and_found(page):
    page.goto("/import/")
    file = {"name": "trips.csv", "mimeType": "text/csv", "buffer": TABLE}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Preview").click()

    page.get_by_label("3 April 2027").check()
    expect(page.get_by_role("cell", name="Mon 5 Apr 2027, 3 days")).to_be_visible()
    page.get_by_label("The day after").check()
    expect(page.get_by_role("cell", name="Sun 4 Apr 2027, 2 days")).to_be_visible()
    expect(page.get_by_label("The day after")).to_be_focused()
    page.get_by_role("button", name="Import", exact=True).click()

    page.get_by_role("link", name="Show them").click()
    expect(page.locator("#main").get_by_text("Sailing").first).to_be_visible()
    expect(page.get_by_role("dialog")).to_be_hidden()


def preview(page, name, data):
    page.goto("/import/")
    file = {"name": name, "mimeType": "text/csv", "buffer": data}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Preview").click()


def finish(page, counts):
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("dialog").get_by_role("status")).to_have_text(counts)


def test_the_preview_names_the_encoding_and_what_would_be_replaced(page):
    table = "Task,Due\nКупить молоко,2027-03-22\nПозвонить маме,2027-03-23\n"
    preview(page, "home.csv", table.encode("cp866"))
    page.get_by_label("Encoding of the text").select_option(label="CP866 (DOS, Cyrillic)")
    expect(page.get_by_role("rowheader", name="Купить молоко")).to_be_visible()
    finish(page, "2 created, 0 updated, 0 unchanged")
    expect(page.get_by_text("Nexus read the text as CP866")).to_be_visible()

    preview(page, "home.csv", table.replace("-23", "-24").encode("cp1251"))
    expect(page.get_by_text("Task: Позвонить маме")).to_be_visible()
    page.get_by_label("No, keep both").check()
    expect(page.get_by_text("Task: Позвонить маме")).to_be_hidden()
    finish(page, "2 created, 0 updated, 0 unchanged")


def test_a_file_that_cannot_be_read_is_named_and_another_can_be_chosen(page):
    preview(page, "scan.csv", b"%PDF-1.7")
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_text("Nexus cannot read this file")).to_be_visible()

    file = {"name": "home.csv", "mimeType": "text/csv", "buffer": b"Task\nPaint\n"}
    dialog.get_by_label("File", exact=True).set_input_files(file)
    dialog.get_by_role("button", name="Preview").click()
    finish(page, "1 created, 0 updated, 0 unchanged")

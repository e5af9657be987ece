"""A task's repeat editor in a browser."""

from playwright.sync_api import expect

from tests.support.dates import fill_date


def test_dates_are_previewed_only_for_a_task_on_a_schedule(page, page_user):
    fields = {"title": "Water the plants", "dueUtc": "2027-03-22", "rrule": "FREQ=WEEKLY"}
    page.goto(f"/tasks/{page_user.api('POST', 'tasks', fields)['id']}/edit/")
    dates = page.get_by_role("list", name="Next dates")
    expect(dates).to_contain_text("Mon 29 Mar")

    page.get_by_label("Count from the day it is completed").check()
    expect(dates).to_be_hidden()


def test_the_choices_follow_the_start_until_there_is_a_due_date(page):
    page.goto("/tasks/new/")
    weekly = page.locator("[name=rrule] [value=weekly]")

    fill_date(page.locator("[name=start_date]"), "2037-03-25")
    expect(weekly).to_have_text("Every week on Wednesday")
    fill_date(page.locator("[name=due_date]"), "2037-03-31")
    expect(weekly).to_have_text("Every week on Tuesday")
    page.locator("[name=rrule]").select_option(label="Every month on the 31st, or the last day")
    expect(page.get_by_role("list", name="Next dates")).to_contain_text("Thu 30 Apr")
    fill_date(page.locator("[name=due_date]"), "")
    expect(weekly).to_have_text("Every week on Wednesday")


def test_a_new_date_moves_the_series_only_with_the_switch(page, page_user):
    fields = {"title": "Water", "dueUtc": "2037-03-23", "rrule": "FREQ=WEEKLY;BYDAY=MO"}
    page.goto(f"/tasks/{page_user.api('POST', 'tasks', fields)['id']}/edit/")
    dates = page.get_by_role("list", name="Next dates")
    switch = page.get_by_label("Move the later repeats too")

    fill_date(page.locator("[name=due_date]"), "2037-03-25")
    switch.check()
    expect(dates).to_contain_text("Wed 1 Apr")
    switch.uncheck()
    expect(dates).to_contain_text("Mon 30 Mar")

"""A host makes a booking page, copies its link, and answers requests."""

from datetime import date, timedelta

from playwright.sync_api import expect

from tests.support.axe import serious_findings
from tests.support.touch import touch_faults


def ask_for(page, user, slug, number, name, **fields):
    path = f"/api/v1/booking/{user.name}/{slug}"
    slots = page.request.get(f"{path}/slots?from={date.today() + timedelta(days=2)}").json()[
        "items"
    ]
    body = {"startUtc": slots[number]["startUtc"], "name": name, "email": f"{number}@example.org"}
    assert page.request.post(path, data=body | fields).status == 201


def test_a_host_sets_up_a_page_and_answers_its_requests(page, page_user):
    page.goto("/settings/booking/")
    page.get_by_role("link", name="New booking page").click()
    panel = page.locator("#panel")
    panel.get_by_label("Title").fill("Intro call")
    panel.get_by_label("Approve each booking").check()
    panel.get_by_text("Hours and limits").click()
    expect(panel.get_by_label("Monday from")).to_be_hidden()
    panel.get_by_label("Other hours than my working hours").check()
    panel.get_by_label("Saturday", exact=True).check()
    panel.get_by_text("Questions", exact=True).click()
    expect(panel.get_by_label("Question 2", exact=True)).to_be_hidden()
    panel.get_by_label("Question 1", exact=True).fill("What about?")
    panel.get_by_label("Required: question 1", exact=True).check()
    expect(panel.get_by_label("Question 2", exact=True)).to_be_visible()
    assert serious_findings(page) == []
    panel.get_by_role("button", name="Save").click()

    expect(panel).to_contain_text("Fri, Sat")
    assert panel.get_by_label("Link", exact=True).input_value().endswith("/intro-call/")
    [made] = page_user.api("GET", "booking-pages")["items"]
    assert made["questions"] == [{"label": "What about?", "isRequired": True}]
    ask_for(page, page_user, "intro-call", 0, "Grace", answers=["Compilers"])
    ask_for(page, page_user, "intro-call", 1, "Alan", answers=["Machines"])
    page_user.api("POST", "notifications/seen")
    page.goto("/settings/booking/")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    rows = page.locator(".booking-row")
    rows.filter(has_text="Alan").get_by_role("link", name="Decline").click()
    page.get_by_label("A word for your guest").fill("I am away")
    page.locator("#dialog").get_by_role("button", name="Decline").click()
    expect(rows.filter(has_text="Alan")).to_have_count(0)
    page.get_by_role("link", name="Grace").click()
    expect(panel).to_contain_text("Compilers")
    assert serious_findings(page) == []
    panel.get_by_role("button", name="Approve").click()

    expect(page.get_by_text("Waiting for approval")).to_be_hidden()
    assert [it["status"] for it in page_user.api("GET", "bookings")["items"]] == ["CONFIRMED"]


def test_the_hosts_pages_fit_a_phone(phone, page_user):
    made = page_user.api("POST", "booking-pages", {"title": "Intro call", "needsApproval": True})
    ask_for(phone, page_user, "intro-call", 2, "Grace Brewster Murray Hopper of the Navy")
    page_user.api("POST", "notifications/seen")

    for path in ("/settings/booking/", f"/booking-pages/{made['id']}/", "/booking-pages/new/"):
        phone.goto(path)
        assert touch_faults(phone, "#main" if "settings" in path else "#panel") == [], path

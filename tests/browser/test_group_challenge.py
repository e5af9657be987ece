"""Three accounts, one of them on a phone, run a group challenge to its settlement."""

from datetime import timedelta

import time_machine
from playwright.sync_api import expect

from habits_app.stakes.challenge import get_challenge, next_version
from habits_app.stakes.paying import timer_for
from habits_app.stakes.settling import settle
from nexus_site.core.connection import using_table
from nexus_site.core.viewer import Viewer
from tests.support.axe import serious_findings
from tests.support.browser import PHONE, sign_in, watched_page
from tests.support.dates import fill_date
from tests.support.touch import touch_faults


def make_group(owner, *members):
    space_id = owner.api("POST", "spaces", {"title": "Early birds"})["id"]
    for member in members:
        owner.api("POST", f"spaces/{space_id}/members", {"username": member.name})
        member.api("POST", f"memberships/{space_id}/accept")
        member.api("POST", "notifications/seen")
    return space_id


def bet(page, side, points):
    page.get_by_role("link", name="Swim: 1 check-in in 2 days").click()
    panel = page.locator("#panel")
    expect(panel).to_contain_text("You have 0 points to bet")
    expect(panel.get_by_label("Points")).to_have_count(0)
    panel.get_by_role("link", name="Deposit").click()
    page.locator("#dialog").get_by_label("Points").fill("100")
    page.locator("#dialog").get_by_role("button", name="Deposit").click()
    expect(panel).to_contain_text("You have 100 points")
    expect(panel).to_contain_text("A coffee")
    panel.get_by_label(side, exact=True).check()
    panel.get_by_label("Points").fill(str(points))
    panel.get_by_role("button", name="Place bet").click()
    expect(panel).to_contain_text(f"You have bet {points} {side.lower()}.")


def begin_today(server, challenge_id):
    """The server's clock cannot be moved, so the challenge's first day is."""
    with using_table(server.table()):
        challenge = get_challenge(challenge_id)
        today = Viewer.load(challenge.owner_id).today
        server.table().transact([next_version(challenge.changed(first=today))[1]])


def settle_when_due(server, challenge_id):
    with using_table(server.table()):
        challenge = get_challenge(challenge_id)
        with time_machine.travel(due := challenge.settles_at + timedelta(seconds=1)):
            settle(Viewer.load(challenge.owner_id, "worker"), timer_for(challenge, due))


def test_a_group_runs_a_challenge_to_its_settlement(browser, server, page, page_user):
    friend, doubter = server.add_user(), server.add_user()
    group = f"/spaces/{make_group(page_user, friend, doubter)}/"
    habit_id = page_user.api("POST", "habits", {"title": "Swim"})["id"]
    page.goto(group)
    page.get_by_role("link", name="Show a habit").click()
    page.get_by_role("button", name="Show it").click()
    page.get_by_role("link", name="Write down what a point means").click()
    page.get_by_label("Value").fill("A coffee")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#group-habits")).to_contain_text("A point means: A coffee")
    page.locator("#group-habits").get_by_role("link", name="Swim", exact=True).click()
    page.get_by_role("link", name="New challenge").click()
    page.get_by_label("Check-ins").fill("1")
    fill_date(page.get_by_label("Until"), "in 2 days")
    page.get_by_role("button", name="Open challenge").click()
    expect(page.locator("#panel")).to_contain_text("Taking bets")
    [challenge] = page_user.api("GET", f"habits/{habit_id}/challenges")["items"]

    with (
        watched_page(browser, server, viewport=PHONE, has_touch=True, is_mobile=True) as phone,
        watched_page(browser, server) as other,
    ):
        for each, user in ((phone, friend), (other, doubter)):
            sign_in(each, user.name)
            each.goto(group)
        faults = touch_faults(phone, "#group-habits") + serious_findings(other, "#group-habits")
        bet(phone, "For", 20)
        bet(other, "Against", 30)
        # The toast would cover a row.
        phone.reload()
        faults += touch_faults(phone, "#panel") + serious_findings(other, "#panel")

        begin_today(server, challenge["id"])
        page.goto(f"/habits/{habit_id}/")
        page.get_by_role("button", name="Check in", exact=True).click()
        expect(page.get_by_role("link", name="Done today")).to_be_visible()
        other.reload()
        expect(other.locator("#panel")).to_contain_text("1 of 1 done")
        expect(other.get_by_role("button", name="Place bet")).to_have_count(0)
        settle_when_due(server, challenge["id"])

        other.goto("/habits/wallet/")
        expect(other.locator(".wallet__balance dd")).to_have_text("70")
        phone.goto("/habits/wallet/")
        expect(phone.locator(".wallet__balance dd")).to_have_text("130")
        faults += touch_faults(phone, "#main") + serious_findings(other, "#main")
        told = phone.get_by_role("alert").filter(has_text="Challenge won: Swim")
        expect(told).to_contain_text("You bet 20 points and get 50.")
        told.get_by_role("link", name="Open").tap()
        expect(phone.locator("#panel")).to_contain_text("Gets 50")

    assert faults == []

"""Every page, panel, dialog and menu fits 360 px and can be worked with a finger."""

import pytest
from playwright.sync_api import expect

from tests.support.files import picture
from tests.support.touch import touch_faults

LONG = "Donaudampfschifffahrtsgesellschaftskapitänsmütze" * 2 + " and what to do about it"
PAGES = """
    / /calendar/day/ /calendar/month/2040-03-22/ /calendar/year/ /today/ /today/2040-03-21/
    /tasks/ /tasks/list/ /reminders/ /reminders/archive/ /notifications/ /notes/ /notes/?view=list
    /notes/archive/ /search/?q=donau /trash/ /settings/ /settings/email/ /settings/password/
    /settings/tokens/ /settings/notifications/ /settings/calendar/ /settings/working-hours/
    /settings/devices/ /settings/offline/ /projects/{project}/ /projects/{project}/board/
    /import/ /tasks/settings/ /admin/ /admin/sign-up/ /admin/worker/ /admin/log/
    /review/ /files/ /spaces/ /spaces/{space}/ /today/?space={space} /notes/?space={space}
    /spaces/{shared}/ /memberships/ /settings/blocked/ /focus/ /admin/spaces/
    /lists/ /lists/{list}/ /discover/ /people/{other}/ /settings/apps/ /admin/community/
    /mail/ /mail/{mail}/ /mail/{mail}/search/
"""
OVERLAYS = """
    /events/{event}/ /events/{event}/edit/ /tasks/{task}/ /tasks/{task}/edit/ /tasks/{task}/snooze/
    /blocks/new/{task}/ /reminders/{reminder}/ /reminders/{reminder}/edit/ /notes/{note}/
    /files/{file}/ /files/{file}/edit/ /notes/templates/new/ /focus/{task}/split/
    /notes/{note}/edit/ /calendars/new/ /calendars/subscribe/ /plan/
    /spaces/{space}/edit/ /spaces/{space}/facts/new/ /spaces/{space}/delete/
    /spaces/{shared}/members/ /spaces/{shared}/stop-sharing/
    /projects/{project}/details/ /projects/{project}/edit/ /projects/{project}/delete/
    /lists/{list}/edit/ /lists/{list}/items/{title}/
    /mail/new/ /mail/news/ /mail/{mail}/about/ /mail/{mail}/fetch/ /mail/{mail}/needs-me/who/
    /settings/tokens/new/ /admin/users/new/ /settings/devices/new/
"""


@pytest.fixture
def page_user(server):
    return server.add_user(with_sample=True, is_admin=True)


def add_long_items(user):
    space = {"title": LONG, "facts": [{"category": "Contacts", "label": "Plumber", "value": LONG}]}
    space_id = user.api("POST", "spaces", space)["id"]

    def new(path, **fields):
        return user.api("POST", path, {"title": LONG, "spaceId": space_id, **fields})["id"]

    moment, text = (
        "2040-03-22T09:00:00Z",
        f"- [ ] {LONG}\n- [ ] Pack\n- [x] [[Launch plan]] [[New]]",
    )
    user.api("DELETE", f"notes/{new('notes')}")
    project = new("projects", deadline="2040-03-22", sections=[LONG])
    note = {"type": "NOTE", "id": new("notes", body=text)}
    user.upload(f"{LONG}.txt", LONG.encode(), note)
    other, shared_id = user.server.add_user(), user.api("POST", "spaces", {"title": LONG})["id"]
    user.api("POST", f"spaces/{shared_id}/members", {"username": other.name})
    theirs = other.api("POST", "spaces", {"title": LONG})["id"]
    other.api("POST", f"spaces/{theirs}/members", {"username": user.name})
    user.api("POST", "notifications/seen")
    films = user.api("POST", "lists", {"title": LONG, "visibility": "PUBLIC"})["id"]
    return {
        "list": films,
        "mail": new("mailing-lists"),
        "title": user.api("POST", f"lists/{films}/items", {"title": LONG, "kind": "SHOW"})["id"],
        "other": other.name,
        "shared": shared_id,
        "project": project,
        "space": space_id,
        "event": new("events", startUtc=moment, location=LONG, rrule="FREQ=WEEKLY;INTERVAL=3"),
        "task": new("tasks", dueUtc=moment, description=text, projectId=project, section=LONG),
        "reminder": new("reminders", triggerUtc=moment),
        "note": note["id"],
        "file": user.upload(f"{LONG}.png", picture(), note)["id"],
    }


def faults_in(page, within):
    """With its folds open, and in each menu that it offers."""
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    found = touch_faults(page, within)
    openers = page.locator(f"{within} [popovertarget]:visible")
    # The rows of a list all have the same menu.
    for opener in openers.all()[:4]:
        opener.evaluate("(button) => { button.click(); return new Promise(requestAnimationFrame) }")
        found += touch_faults(page, ":popover-open")
        page.evaluate("document.querySelector(':popover-open').hidePopover()")
    return [f"{page.url}: {fault}" for fault in found]


def test_every_page_fits_a_phone_and_takes_a_finger(phone, page_user):
    ids = add_long_items(page_user)
    phone.goto("/")
    expect(phone.locator("#tabbar > .tabbar__tab")).to_have_text(
        ["Week", "Today", "Board", "Notes", "More"]
    )
    found = faults_in(phone, "#tabbar")
    phone.get_by_role("button", name="Search or add").tap()
    phone.get_by_role("combobox", name="Search or add").fill("Donau")
    expect(phone.get_by_role("option", name=LONG).first).to_be_visible()
    found += faults_in(phone, ":modal")

    for url in PAGES.format(**ids).split():
        assert phone.goto(url).ok, url
        found += faults_in(phone, "#main")
    for url in OVERLAYS.format(**ids).split():
        assert phone.goto(url).ok, url
        found += faults_in(phone, ":is(#dialog, #panel):has(*)")
    phone.get_by_role("button", name="Create token").tap()
    expect(phone.get_by_label("Server address", exact=True)).to_be_visible()
    found += faults_in(phone, ":modal")

    assert not found, "\n".join(found)

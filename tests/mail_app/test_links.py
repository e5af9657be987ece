import re
from html import unescape

from mail_app.links.mail_link import mail_links
from mail_app.store.adding import add_messages
from tests.export.life import exported
from tests.mail_app.mail import message, new_list
from tests.mail_app.test_reading import page_of
from tests.support.app import Api, run_worker
from tests.support.ical import import_file
from tests.support.sharing import shared_space
from tests.support.users import signed_in


def copied(viewer, mail, name, about="discussion"):
    return signed_in(viewer).post(f"{page_of(mail, name)}link/", {"about": about}).json()["text"]


def subjects(viewer):
    return sorted(each["subject"] for each in Api(viewer).ok("GET", "discussions")["items"])


def test_a_copied_link_shows_as_a_backlink_also_after_a_merge(viewer, api):
    mail = new_list(viewer, message("root"), message("c", "b", subject="Valves [v2]"))
    text = copied(viewer, mail, "c")
    assert copied(viewer, mail, "c") == text
    note = api.ok("POST", "notes", {"title": "Agenda", "body": f"See {text}"})

    add_messages(viewer, mail, [message("b", "root")])

    client = signed_in(viewer)
    assert "Agenda" in client.get(page_of(mail, "root")).text
    [url] = set(re.findall(r'href="(/mail/links/\w+/)"', client.get(f"/notes/{note['id']}/").text))
    assert "Open the discussion" in client.get(url).text


def test_what_is_linked_does_not_expire(viewer, api):
    mail = new_list(viewer, message("a"), message("patch", "a"), message("b"), message("c"))
    copied(viewer, mail, "patch", "patch")
    copied(viewer, mail, "b")

    api.ok("PATCH", f"mailing-lists/{mail.id}", {"keepDays": 1})
    run_worker()

    assert subjects(viewer) == ["a", "b"]


def test_what_was_viewed_is_offered_and_is_saved_only_once_it_is_linked(viewer, api):
    mail = new_list(viewer, message("a", subject="Dry running"), message("b", subject="Dry seals"))
    client = signed_in(viewer)
    for name in "ab":
        client.get(page_of(mail, name))

    offered = client.get("/links/suggest/?q=dry+run").text
    [text] = re.findall(r'data-text="(\[\[Dry running[^"]*)"', offered)
    [pill] = client.post("/links/targets/", {"link": text[2:-2]}).json()["targets"]
    assert pill["title"] == "Dry running"
    assert list(mail_links.every(viewer.refreshed())) == []

    note = api.ok("POST", "notes", {"title": "Agenda", "body": text})
    picker = f"/links/pick/?type=NOTE&id={note['id']}&q=seals"
    [target] = re.findall(r'name="target" value="([^"]*)"', client.get(picker).text)
    client.post(picker, {"target": unescape(target)})

    assert all("Agenda" in client.get(page_of(mail, name)).text for name in "ab")


def test_links_move_with_their_list_and_a_viewer_can_make_one(viewer, stranger, api):
    mail = new_list(viewer, message("a"), message("b"))
    own = copied(viewer, mail, "a")
    api.ok("POST", "notes", {"title": "Mine", "body": own})
    space_id = shared_space(viewer, viewers=[stranger])

    api.ok("PATCH", f"mailing-lists/{mail.id}", {"spaceId": space_id})
    Api(stranger).ok("POST", "notes", {"title": "Theirs", "body": copied(stranger, mail, "b")})

    assert copied(stranger, mail, "a") == own
    assert "Mine" in signed_in(viewer).get(page_of(mail, "a")).text
    assert "Mine" not in signed_in(stranger).get(page_of(mail, "a")).text
    assert "Theirs" in signed_in(stranger).get(page_of(mail, "b")).text
    assert "Theirs" not in signed_in(viewer).get(page_of(mail, "b")).text


def test_a_link_comes_back_from_an_export_as_the_same_one(viewer, stranger, api):
    mail = new_list(viewer, message("a"))
    api.ok("POST", "notes", {"title": "Agenda", "body": copied(viewer, mail, "a")})

    import_file(stranger, exported(viewer), name="export.zip")

    [theirs] = mail_links.every(stranger.refreshed())
    mail = mail.changed(id=theirs.mailing_list_id)
    assert theirs.id in copied(stranger, mail, "a")
    assert "Agenda" in signed_in(stranger).get(page_of(mail, "a")).text


def test_links_wait_in_the_trash_with_their_list_and_are_purged_with_it(viewer, api):
    mail = new_list(viewer, message("a"))
    api.ok("POST", "notes", {"title": "Agenda", "body": copied(viewer, mail, "a")})

    def trashed():
        api.ok("DELETE", f"mailing-lists/{mail.id}")
        return f"trash/{api.ok('GET', 'trash')['items'][0]['id']}"

    api.ok("POST", f"{trashed()}/restore")
    assert "Agenda" in signed_in(viewer).get(page_of(mail, "a")).text
    api.ok("DELETE", trashed())
    assert list(mail_links.every(viewer.refreshed())) == []

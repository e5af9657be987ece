from bs4 import BeautifulSoup

from notes_app.actions import create_note, delete_note, edit_note
from tests.support.users import signed_in


def more_url(client, url):
    link = BeautifulSoup(client.get(url).text, "html.parser").select_one('a.button[href*="show="]')
    return link and link["href"]


def test_the_trash_offers_more_until_it_shows_everything(viewer):
    for title in ("One", "Two"):
        delete_note(viewer, create_note(viewer, title=title).id)
    client = signed_in(viewer)

    assert more_url(client, "/trash/?show=1") == "/trash/?show=51"
    assert more_url(client, "/trash/?show=51") is None


def test_a_history_offers_more_until_it_shows_everything(viewer):
    note = create_note(viewer, title="One")
    edit_note(viewer, note.id, title="Two")
    client, url = signed_in(viewer), f"/history/note/{note.id}/"

    assert more_url(client, f"{url}?show=1") == f"{url}?show=51"
    assert more_url(client, f"{url}?show=51") is None

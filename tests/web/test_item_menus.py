"""Each kind's context menu, and that what it offers works."""

import json
import re
from html import unescape

import pytest

from tests.access.owned import SECRET, fill
from tests.support.users import signed_in

HTMX = {"HX-Request": "true"}
ADDRESSES = [
    "tasks/{task_id}/",
    "blocks/{block_id}/move/",
    "reminders/{reminder_id}/",
    "projects/{project_id}/",
    "events/{event_id}/",
    "events/{event_id}/?occurrence={recurrence_id}",
    "notes/{note_id}/",
    "files/{file_id}/",
]


@pytest.mark.parametrize("address", ADDRESSES)
def test_only_the_owner_gets_a_menu_and_all_its_actions_work(viewer, stranger, address):
    url, client = f"/menu/{address.format(**fill(viewer))}", signed_in(viewer)
    refused = signed_in(stranger).get(url)
    assert refused.status_code == 404
    assert SECRET not in refused.text

    menu = client.get(url).text
    keys = re.findall(r'data-menu-key="([^"]*)"', menu)
    assert len(keys) == len(set(keys)) > 1
    for link in re.findall(r'<a [^>]*href="([^"]*)" data-open', menu):
        assert client.get(unescape(link), headers=HTMX).status_code == 200, link
    for index in range(menu.count("hx-post")):
        action, values = re.findall(r"hx-post=\"([^\"]*)\" hx-vals='([^']*)'", menu)[index]
        done = client.post(unescape(action), json.loads(values), headers=HTMX)
        assert done.status_code == 204, action
        undo = json.loads(done["HX-Trigger"])["nexus:toast"]["undo"]
        assert client.post(undo, headers=HTMX).status_code == 204, action
        menu = client.get(url).text


def test_an_address_with_no_menu_of_its_own_can_be_opened(viewer):
    client = signed_in(viewer)
    assert 'href="/trash/"' in client.get("/menu/trash/").text
    assert client.get("/menu//example.com/").status_code == 404

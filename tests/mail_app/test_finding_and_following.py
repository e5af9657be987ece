import re

import pytest

from mail_app.maintainers.stored import store_subsystems
from mail_app.maintainers.subsystems import parse_maintainers
from mail_app.store.adding import add_messages
from mail_app.store.batches import writing
from tests.mail_app.mail import new_list
from tests.mail_app.patches import DAY, MAINTAINERS, key, patch, reply, sent
from tests.mail_app.test_reading import listed, page_of, set_own, told
from tests.support.app import Api
from tests.support.sharing import shared_space
from tests.support.users import signed_in

V1, V2 = "[PATCH 0/2] Tidy up", "[PATCH v2 0/2] Tidy up"


@pytest.fixture
def mail(viewer):
    mail = new_list(viewer)
    with writing(mail) as batch:
        store_subsystems(batch, parse_maintainers(MAINTAINERS.decode())[0])
    wired = patch("a", "[PATCH] Wired", path="net/core.c", sender="Ann Lee")
    add_messages(
        viewer, mail, [wired, patch("b", "[PATCH] Radio", path="net/wifi/a.c", sender="Max Lee")]
    )
    return mail


@pytest.mark.parametrize(
    "query", ["subsystem=wi-fi", "subsystem=fi", "subsystem=net/wifi/b.c", "author=max"]
)
def test_part_of_a_name_or_a_path_is_enough_for_a_filter(viewer, mail, query):
    assert listed(viewer, mail, query) == ["[PATCH] Radio"]


def test_a_part_of_several_names_offers_them(viewer, mail):
    text = signed_in(viewer).get(f"/mail/{mail.id}/?author=lee").text
    assert set(re.findall(r'class="chip" href="[^"]*\?author=(\w+\+Lee)', text)) == {
        "Ann+Lee",
        "Max+Lee",
    }
    assert listed(viewer, mail, "author=nobody") == listed(viewer, mail, "since=never") == []


def test_the_subsystem_filter_is_offered_names_as_it_is_typed_in(viewer, mail):
    headers = {"HX-Request": "true", "HX-Target": "subsystem-names"}
    response = signed_in(viewer).get(f"/mail/{mail.id}/subsystems/?subsystem=sou", headers=headers)
    assert response.text.strip() == '<option value="SOUND"></option>'


def test_a_follow_passes_to_the_next_revision_until_it_is_stopped(viewer):
    mail = new_list(viewer, *sent("a"), *sent("other", title="Other", titles=("X", "Y")))
    set_own(viewer, mail, "a", attention="NOTIFY", isRead=True)
    assert "later revision" not in signed_in(viewer).get(page_of(mail, "a")).text

    add_messages(viewer, mail, sent("b", "PATCH v2", minute=DAY))
    add_messages(viewer, mail, sent("c", "PATCH v2", title="Other", titles=("X", "Y"), minute=DAY))

    assert [title for title, _ in told(viewer)] == [V2]
    assert listed(viewer, mail, "view=followed") == [V2, V1]
    assert "There is a later revision" in signed_in(viewer).get(page_of(mail, "a")).text

    set_own(viewer, mail, "b", attention="NONE")
    add_messages(viewer, mail, [reply("r", "b", minute=2 * DAY)])
    assert listed(viewer, mail, "view=followed") == [V1]


def test_a_list_is_shared_from_its_own_menu(viewer, mail):
    client, address = signed_in(viewer), f"/share/MAILING_LIST/{mail.id}/"
    assert address in client.get(f"/mail/{mail.id}/").text
    assert "Share this mailing list" in client.get(address).text

    client.post(address)

    [space] = Api(viewer).ok("GET", "spaces")["items"]
    assert viewer.refreshed().is_member_of(space["id"])
    assert Api(viewer).ok("GET", f"mailing-lists/{mail.id}")["spaceId"] == space["id"]
    assert len(listed(viewer, mail)) == 2
    assert f'href="/mail/{mail.id}/"' in client.get(f"/spaces/{space['id']}/").text


def test_the_team_reads_a_change_of_state_in_plain_words(viewer, stranger):
    space_id = shared_space(viewer, viewers=[stranger])
    mail = new_list(viewer, *sent("a"), space_id=space_id)
    for state in ("REVIEWING", "CHANGES_ASKED"):
        address = f"/mail/{mail.id}/series/{mail.id}-{key('a')}/state/"
        signed_in(viewer).post(address, {"state": state})

    text = signed_in(stranger).get(f"/spaces/{space_id}/").text
    assert "changes asked" in text
    assert "CHANGES_ASKED" not in text

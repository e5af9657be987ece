"""Mail in the site's search, and in a list's own."""

from mail_app.search import finding
from mail_app.search.index import index_path
from mail_app.store import adding
from mail_app.store.adding import add_messages
from mail_app.store.expiry import expire
from mail_app.store.partitions import log_key
from nexus_site.core.connection import using_table
from nexus_site.ops.worker.indexing import Indexer
from tests.mail_app.mail import message, new_list
from tests.support.app import Api
from tests.support.sharing import give_role, shared_space
from tests.support.tables import CountingTable
from tests.support.users import signed_in

MAIL = [
    message("a", subject="Fix the <b>régulateur</b>"),
    message("b", "a", subject="Re: Fix the régulateur", at=1),
    message("c", subject="Crash", body="The regulateur calls skb_put().", sender="Bob Lee", at=48),
    message("d", subject="Quoting", body="> regulateur\nNo.", at=72),
]


def titles(api, query):
    return [each["title"] for each in api.ok("GET", f"search?q={query}")["items"]]


def test_each_discussion_is_found_once_by_its_subject_sender_or_own_words(viewer, api):
    new_list(viewer, *MAIL)

    assert titles(api, "regulat") == ["Fix the <b>régulateur</b>", "Crash"]
    assert titles(api, "skb_put") == titles(api, "bob+lee") == ["Crash"]
    assert titles(api, "regulateur+after:2025-03-05") == ["Crash"]
    assert titles(api, "regulateur+type:note") == titles(api, '"+OR+NEAR(*') == []


def test_mail_follows_the_items_across_pages_and_beats_a_near_spelling(viewer, api):
    new_list(viewer, *MAIL)
    for title in ("Regulateur", "Crush"):
        api.ok("POST", "notes", {"title": title})

    pages = [api.ok("GET", f"search?q=regulateur&limit=1&cursor={n}") for n in range(3)]

    assert [each["items"][0]["type"] for each in pages] == ["NOTE", "DISCUSSION", "DISCUSSION"]
    assert [each["next"] for each in pages] == ["1", "2", None]
    assert (titles(api, "crash"), titles(api, "crushh")) == (["Crash"], ["Crush"])


def test_only_those_who_can_read_the_list_find_its_mail(viewer, stranger):
    space_id, api = shared_space(viewer, viewers=[stranger]), Api(stranger)
    new_list(viewer, MAIL[0])
    new_list(viewer, MAIL[2], space_id=space_id)
    assert titles(api, "regulateur") == ["Crash"]

    give_role(viewer, space_id, stranger, None)
    assert titles(api, "regulateur") == []


def test_a_search_costs_nothing_more_without_a_list(viewer, table):
    with using_table(counting := CountingTable(table)):
        finding.MailSearch().find(viewer, finding.SearchQuery(("word",)), 10, 0)
        finding.MailSearch().index_state(viewer)

    assert counting.calls == []


def test_the_index_catches_up_and_outlives_damage_and_a_restore(viewer, api, table):
    mailing_list = new_list(viewer, MAIL[0])
    assert titles(api, "crash") == []
    add_messages(viewer, mailing_list, MAIL)
    assert titles(api, "crash") == ["Crash"]

    index_path(mailing_list.store_id).write_bytes(b"Damaged" * 1000)
    assert titles(api, "crash") == ["Crash"]

    entry = table.get(log_key(mailing_list.store_id, 2))
    table.put(entry | {"id": "from another time", "added": entry["added"][:1]})
    assert titles(api, "crash") == []


def test_a_search_says_when_the_worker_has_yet_to_finish_the_index(viewer, api, monkeypatch):
    monkeypatch.setattr(adding, "BATCH_MESSAGES", 1)
    monkeypatch.setattr(finding, "_CATCH_UP_SECONDS", 0)
    mailing_list, indexer = new_list(viewer, *MAIL), Indexer()
    assert api.ok("GET", "search?q=crash")["isPartial"]

    while indexer.partitions_behind():
        indexer.index(viewer.user_id)
    assert "isPartial" not in api.ok("GET", "search?q=crash")

    add_messages(viewer, mailing_list, [message("e")])
    assert indexer.partitions_behind() == [viewer.user_id]


def test_a_lists_page_searches_that_list_alone(viewer):
    mailing_list, client = new_list(viewer, *MAIL[:2]), signed_in(viewer)
    new_list(viewer, *MAIL[2:])

    page = client.get(f"/mail/{mailing_list.id}/search/?q=regulateur").text

    assert "&lt;b&gt;<mark>régulateur</mark>" in page
    assert "Crash" not in page
    assert "Crash" in client.get("/search/?q=regulateur").text


def test_the_words_of_expired_mail_leave_the_index_file(viewer, api):
    recent = [message(f"m{n}", body="Pumps hum.", at=viewer.now) for n in range(20)]
    old = message("old", subject="Quokka", body="Zygomorphic pumps.")
    mailing_list = new_list(viewer, old, *recent, keep_days=30)
    path = index_path(mailing_list.store_id)

    def traces():
        content = b"".join(each.read_bytes() for each in path.parent.glob(f"{path.name}*"))
        return [each for each in (b"uokka", b"ygomorphic") if each in content]

    assert (titles(api, "zygomorphic"), len(traces())) == (["Quokka"], 2)
    expire(viewer, mailing_list)

    assert (titles(api, "zygomorphic"), traces()) == ([], [])
    assert len(titles(api, "pumps")) == 20

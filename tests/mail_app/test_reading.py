import re
from datetime import timedelta
from html import unescape
from urllib.parse import parse_qs, urlsplit

import pytest

from mail_app.parsing import parse_message
from mail_app.reading.notifying import TIMER_TYPE
from mail_app.reading.replying import reply_url
from mail_app.store.adding import add_messages
from mail_app.store.rows import message_key
from nexus_site.core.connection import table
from nexus_site.core.notifications import notifications
from nexus_site.core.timers import SHARDS, registration_for, timers_in
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import utc_now
from nexus_site.store import Query
from tests.mail_app.mail import message, new_list
from tests.mail_app.test_bodies import PATCH
from tests.support.app import Api, run_worker
from tests.support.sharing import give_role, shared_space
from tests.support.users import signed_in


def id_of(mailing_list, name):
    return f"{mailing_list.id}-{message_key(f'{name}@example.org')}"


def page_of(mailing_list, name):
    return f"/mail/{mailing_list.id}/discussions/{id_of(mailing_list, name)}/"


def unread(viewer):
    return {
        it["subject"]: it["unreadCount"] for it in Api(viewer).ok("GET", "discussions")["items"]
    }


def set_own(viewer, mailing_list, name, **changes):
    response = Api(viewer).send("PATCH", f"discussions/{id_of(mailing_list, name)}/marks", changes)
    assert response.status_code == 204


def listed(viewer, mailing_list, query=""):
    response = signed_in(viewer).get(f"/mail/{mailing_list.id}/?{query}")
    assert response.status_code == 200
    return re.findall(r'class="row__title[^>]*>([^<]*)', response.text)


def told(viewer):
    """The notifications, once the timers of new mail have come up."""
    for timer in [it for shard in range(SHARDS) for it in timers_in(shard)]:
        if timer.subject_type == TIMER_TYPE:
            registration_for(TIMER_TYPE).handler(Viewer.load(timer.partition_id), timer)
            table().delete(timer.key)
    return [(it.title, it.body) for it in notifications.every(viewer.refreshed())]


def test_unread_counts_hold_when_mail_is_late_and_discussions_merge(viewer):
    mail = new_list(
        viewer, message("a", at=5), message("c", "b", at=7), message("d", "b", "c", at=8)
    )
    set_own(viewer, mail, "c", isRead=True)
    assert unread(viewer) == {"a": 1, "c": 0}

    add_messages(viewer, mail, [message("b", "a", at=6)])
    assert unread(viewer) == {"a": 2}

    set_own(viewer, mail, "c", isRead=True)
    add_messages(viewer, mail, [message("backdated", "a", at=-99), message("d", "c")])
    assert unread(viewer) == {"a": 1}


def test_each_member_has_their_own_marks_and_reading_moves_no_head(viewer, stranger):
    space_id = shared_space(viewer, viewers=[stranger])
    mail = new_list(viewer, message("a"), message("b", "a"), message("other"), space_id=space_id)
    client, page = signed_in(stranger), page_of(mail, "a")
    heads = [each.head for each in stranger.refreshed().partitions]

    serial = re.search(r'data-serial="(\d+)"', client.get(page).text)[1]
    client.post(f"{page}marks/", {"serials": f"{serial} 999999 x"})
    client.post(f"{page}attention/", {"attention": "NOTIFY"})

    assert [each.head for each in stranger.refreshed().partitions] == heads
    assert (unread(stranger), unread(viewer)) == ({"a": 1, "other": 1}, {"a": 2, "other": 1})
    assert listed(stranger, mail, "view=recent") == listed(stranger, mail, "view=followed") == ["a"]
    assert listed(viewer, mail, "view=recent") == listed(viewer, mail, "view=followed") == []
    client.post(f"{page}marks/", {"serials": serial, "unread": "on"})
    assert unread(stranger)["a"] == 2


def test_marking_everything_leaves_what_came_after_the_page(viewer):
    mail, client = new_list(viewer, message("a"), message("b")), signed_in(viewer)
    through = re.search(r'name="through" value="(\d+)"', client.get(f"/mail/{mail.id}/").text)[1]
    add_messages(viewer, mail, [message("c")])

    client.post(f"/mail/{mail.id}/read/", {"through": through})

    assert listed(viewer, mail, "view=unread") == ["c"]


def test_a_muted_discussion_stays_muted_through_a_merge(viewer):
    mail = new_list(viewer, message("a"), message("c", "b"), message("other"))
    set_own(viewer, mail, "c", attention="MUTED")
    add_messages(viewer, mail, [message("b", "a")])
    assert (listed(viewer, mail), listed(viewer, mail, "view=muted")) == (["other"], ["a"])

    set_own(viewer, mail, "a", attention="NONE")

    assert sorted(listed(viewer, mail)) == ["a", "other"]


def test_discussions_are_browsed_by_days_and_author(viewer):
    mail = new_list(viewer, message("a"), message("b", sender="Bo", at=48), message("c", at=96))

    assert listed(viewer, mail, "since=2025-03-04") == ["c", "b"]
    assert listed(viewer, mail, "until=2025-03-05") == ["b", "a"]
    assert listed(viewer, mail, "author=ann@example.org&since=2025-03-04") == ["c"]
    assert listed(viewer, mail, "since=2025-03-05&until=2025-03-01") == []
    assert listed(viewer, mail, "since=nonsense&view=nonsense") == []


def test_a_long_thread_opens_with_few_bodies_and_shows_a_missing_parent(viewer):
    replies = (message(f"r{n}", "gone", body=f"Words {n}.", at=n) for n in range(60))
    mail, client = new_list(viewer, *replies), signed_in(viewer)
    page, key = page_of(mail, "r0"), message_key("r40@example.org")

    text = client.get(page).text

    assert (text.count("<article"), text.count("Words ")) == (60, 3)
    assert text.count("A message that is not here") == 1
    assert "Words 40." in client.get(f"{page}bodies/?m={key}").json()[key]
    assert "Words 40." in client.get(f"{page}?m={key}").text


def test_a_review_shows_in_its_patch_and_a_later_patch_is_no_review(viewer):
    remark = "> +\tif (open) {\n\n%s"
    mail = new_list(
        viewer,
        message("p", subject="[PATCH 1/2] pump", body=PATCH),
        message("r", "p", subject="Re: [PATCH 1/2] pump", sender="Bo", body=remark % "Why?"),
        message("q", "p", subject="[PATCH 2/2] seal", body=remark % "Next."),
    )

    text = signed_in(viewer).get(page_of(mail, "p")).text

    assert re.findall(r'(?s)diff__comment.*?class="mail-text">(.*?)<', text) == ["Why?"]


def test_reply_goes_to_all_and_no_header_can_be_slipped_in():
    headers = "To: list@example.org\nCc: Bo <bo@example.org>, <x?bcc=evil&y@example.org>"
    raw = message(
        "a&b", subject="=?utf-8?q?Hi=0D=0ABcc:_evil@example.org&body=3Dx?=", headers=headers
    )

    url = urlsplit(reply_url(parse_message(raw)))

    assert (url.scheme, url.path) == ("mailto", "ann@example.org")
    assert parse_qs(url.query) == {
        "In-Reply-To": ["<a&b@example.org>"],
        "References": ["<a&b@example.org>"],
        "Cc": ["list@example.org,bo@example.org,x?bcc=evil&y@example.org"],
        "Subject": ["Re: Hi Bcc: evil@example.org&body=x"],
    }


def test_a_reply_refers_to_the_first_message_and_the_nearest():
    query = parse_qs(urlsplit(reply_url(parse_message(message("f", *"abcde")))).query)

    assert query["References"] == [" ".join(f"<{each}@example.org>" for each in "adef")]


def test_html_mail_loads_nothing(viewer):
    html = '<p>Hello<img src="https://a.example/seen"><script>x()</script>'
    mail = new_list(
        viewer, message("a", subject="<i>", body=html, headers="Content-Type: text/html")
    )

    text = signed_in(viewer).get(page_of(mail, "a")).text

    assert "Hello" in text
    assert not re.search("<img[^>]*a.example|<script>x|<i>", text)


def test_a_burst_notifies_once_and_history_never(viewer):
    mail = new_list(viewer, message("a"), message("other"))
    set_own(viewer, mail, "a", attention="NOTIFY", isRead=True)
    add_messages(viewer, mail, [message("old", "a")], is_historic=True)
    add_messages(viewer, mail, [message("elsewhere", "other")])
    assert told(viewer) == []

    for n in (1, 2):
        add_messages(viewer, mail, [message(f"r{n}", "a", sender="Bo", at=n)])
        [(title, body)] = told(viewer)

    assert (title, body) == ("a", "3 unread messages on Kernel, the latest from Bo")
    client = signed_in(viewer)
    assert "3 unread messages" in client.get("/notifications/").text
    [notification] = notifications.every(viewer.refreshed())
    panel = client.get(notification.url, headers={"HX-Request": "true", "HX-Target": "panel"})
    assert "Open the discussion" in panel.text


def test_an_import_of_mail_written_since_notifies_but_not_once_it_is_read(viewer):
    mail, soon = new_list(viewer, message("a"), message("b")), utc_now() + timedelta(minutes=1)
    for name in "ab":
        set_own(viewer, mail, name, attention="NOTIFY")
        add_messages(viewer, mail, [message(f"re-{name}", name, at=soon)], is_historic=True)
    set_own(viewer, mail, "b", isRead=True)

    assert [title for title, _ in told(viewer)] == ["a"]


def test_a_digest_comes_once_in_the_morning_for_all_lists(viewer):
    for name in "ab":
        mail = new_list(viewer, message(name))
        set_own(viewer, mail, name, attention="DIGEST", isRead=True)
        add_messages(viewer, mail, [message("reply", name)])
    run_worker()
    [timer] = [it for n in range(SHARDS) for it in timers_in(n) if it.subject_type == TIMER_TYPE]

    assert timer.due_at.astimezone(viewer.zone).strftime("%H:%M") == "08:00"
    assert told(viewer) == [("New mail in 2 discussions that you follow", "a (1); b (1)")]
    assert signed_in(viewer).get("/mail/news/").text.count("1 new") == 4


@pytest.mark.parametrize("attention", ["NOTIFY", "DIGEST"])
def test_someone_who_has_left_the_space_is_told_nothing(viewer, stranger, attention):
    space_id = shared_space(viewer, viewers=[stranger])
    mail = new_list(viewer, message("a"), space_id=space_id)
    for each in (viewer, stranger):
        set_own(each, mail, "a", attention=attention)
    add_messages(viewer, mail, [message("before", "a")])
    give_role(viewer, space_id, stranger, None)
    add_messages(viewer, mail, [message("after", "a")])

    assert (len(told(viewer)), told(stranger)) == (1, [])


def test_what_members_kept_goes_with_the_list(viewer, stranger, api):
    mail = new_list(viewer, message("a"), space_id=shared_space(viewer, viewers=[stranger]))
    set_own(stranger, mail, "a", attention="MUTED", isRead=True)
    kept = Query.prefix(stranger.partition.key, "MAIL_READER#")
    assert len(table().query(kept).items) == 2

    api.ok("DELETE", f"mailing-lists/{mail.id}")
    api.ok("DELETE", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}")
    run_worker()

    assert table().query(kept).items == []


def test_a_list_is_added_from_its_address_alone(viewer, web_server):
    client = signed_in(viewer)
    assert "No mailing lists yet" in client.get("/mail/").text

    response = client.post("/mail/new/", {"archive_url": f"{web_server.url}/pumps"}, follow=True)

    assert "<h1>pumps</h1>" in response.text
    assert "Fetching the archive" in unescape(response.text)

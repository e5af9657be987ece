"""The task that "Review this" makes."""

from datetime import UTC, datetime, timedelta

import pytest

from mail_app.mailing_list import mailing_lists
from mail_app.series.needs import MailIdentity, set_identity
from mail_app.store.adding import add_messages
from nexus_site.features.undo.actions import undo
from tests.export.life import exported
from tests.mail_app.mail import imported, new_list
from tests.mail_app.patches import DAY, reply, sent
from tests.support.app import Api
from tests.support.sharing import shared_space

V2 = sent("b", "PATCH v2", minute=DAY, added=200)


@pytest.fixture
def mailing_list(viewer):
    return new_list(viewer, *sent("a", added=40))


def review(api, at=0):
    series = api.ok("GET", "series")["items"][at]
    return api.ok("POST", f"series/{series['id']}/review")["taskId"]


def only_task(api):
    [task] = api.ok("GET", "tasks")["items"]
    return task


def planned_minutes(api):
    today = datetime.now(UTC).date()
    monday = today + timedelta(days=7 - today.weekday())
    blocks = api.ok("POST", "plans", {"from": monday.isoformat()})["blocks"]
    spans = (map(datetime.fromisoformat, (it["endUtc"], it["startUtc"])) for it in blocks)
    return sum((end - start).seconds // 60 for end, start in spans)


def test_a_review_is_one_linked_task_that_the_planner_places(api, mailing_list):
    assert review(api) == review(api)

    task = only_task(api)
    assert (task["title"], task["effortMinutes"], task["version"]) == ("Review: Tidy up", 30, 1)
    assert [each["type"] for each in task["links"]] == ["MAIL"]
    assert api.ok("GET", "series")["items"][0]["state"] == "REVIEWING"
    assert planned_minutes(api) == 30


def test_replies_and_revisions_update_the_task(api, viewer, mailing_list):
    task_id = review(api)

    add_messages(viewer, mailing_list, [reply("r", "a")])
    assert "1 reply so far" in only_task(api)["description"]
    for each in V2:
        add_messages(viewer, mailing_list, [each])

    task = only_task(api)
    assert (task["title"], task["effortMinutes"]) == ("Review v2: Tidy up", 105)
    assert ("Revision 2" in task["description"], len(task["links"])) == (True, 2)
    assert review(api, 0) == review(api, 1) == task_id


def test_the_user_s_own_edits_stay(api, viewer, mailing_list):
    path = f"tasks/{review(api)}"
    notes = f"Check the locking.\n\n{only_task(api)['description']}\n\n- [ ] Boot it"
    api.ok("PATCH", path, {"title": "Ann's set", "effortMinutes": 20, "description": notes})

    add_messages(viewer, mailing_list, V2)

    task = only_task(api)
    before, summary, after = task["description"].split("\n\n")
    assert (task["title"], task["effortMinutes"]) == ("Ann's set", 20)
    assert (before, after, "Revision 2" in summary) == ("Check the locking.", "- [ ] Boot it", True)


def test_a_revision_reopens_a_completed_review_and_a_reply_does_not(api, viewer, mailing_list):
    path = f"tasks/{review(api)}"
    api.ok("PUT", f"{path}/time", {"spentMinutes": 40})
    api.ok("PATCH", path, {"status": "COMPLETED"})

    add_messages(viewer, mailing_list, [reply("r", "a")])
    assert only_task(api)["status"] == "COMPLETED"
    add_messages(viewer, mailing_list, V2)

    assert (only_task(api)["status"], planned_minutes(api)) == ("BACKLOG", 105)


def test_an_archived_review_stays_shut_until_it_is_asked_for(api, viewer, mailing_list):
    api.ok("PATCH", f"tasks/{review(api)}", {"status": "ARCHIVED"})

    add_messages(viewer, mailing_list, V2)
    assert api.ok("GET", "tasks?status=BACKLOG")["items"] == []
    review(api)

    assert (only_task(api)["status"], only_task(api)["effortMinutes"]) == ("BACKLOG", 105)


def test_an_undone_review_is_gone_and_can_be_made_again(api, viewer, mailing_list):
    first = review(api)
    undo(viewer.refreshed(), viewer.refreshed().revision.number)
    add_messages(viewer, mailing_list, V2)
    assert api.ok("GET", "tasks")["items"] == []

    assert review(api) != first
    assert only_task(api)["title"] == "Review v2: Tidy up"


def test_other_mail_writes_nothing_of_the_reviewer_s(api, viewer, mailing_list):
    review(api)
    before = viewer.refreshed().revision.number

    add_messages(viewer, mailing_list, sent("z", title="Other", titles="YZ", sender="Cy"))

    assert viewer.refreshed().revision.number == before


def test_a_member_who_only_reads_has_a_task_until_they_leave(api, viewer, stranger):
    space_id = shared_space(viewer, viewers=[stranger])
    mailing_list, other = new_list(viewer, *sent("a"), space_id=space_id), Api(stranger)
    review(other)

    add_messages(viewer, mailing_list, V2)
    assert (only_task(other)["title"], api.ok("GET", "tasks")["items"]) == (
        "Review v2: Tidy up",
        [],
    )
    api.ok("DELETE", f"spaces/{space_id}/members/{stranger.user_id}")
    add_messages(viewer, mailing_list, sent("c", "PATCH v3", minute=2 * DAY))

    assert only_task(other)["title"] == "Review v2: Tidy up"


def test_a_sender_s_name_stays_text_in_the_task(api, viewer):
    new_list(viewer, *sent("a", sender='Ann "[[Plan]] ![x](https://example.org)"'))
    review(api)

    task = only_task(api)
    assert (task["mentions"], "![x](" in task["description"]) == ([], False)


def test_a_review_follows_its_series_into_another_account(api, viewer, stranger, mailing_list):
    review(api)
    set_identity(viewer.refreshed(), "bob@example.org", ["NETWORK"])
    other, export = Api(stranger), exported(viewer.refreshed())
    for _ in range(2):
        imported(other, export, "export.zip")
    [copy] = mailing_lists.every(stranger.refreshed())

    add_messages(stranger, copy, V2)

    task = only_task(other)
    assert (task["title"], review(other)) == ("Review v2: Tidy up", task["id"])
    assert task["description"].startswith(f"[Revision 2](/mail/{copy.id}/series/{copy.id}-")
    assert only_task(api)["title"] == "Review: Tidy up"
    assert MailIdentity.of(stranger.refreshed()) == MailIdentity(("bob@example.org",), ("NETWORK",))

"""Threading, batches that are cut short or race, and the limits of the store."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, timedelta
from itertools import count
from zoneinfo import ZoneInfo

import pytest

from mail_app.store import adding, head, hooks, joining, pacing, quota, reading
from mail_app.store.adding import add_messages, set_subsystems
from mail_app.store.batches import writing
from mail_app.store.erasing import erase_store
from mail_app.store.partitions import row_key
from mail_app.store.rows import message_key
from mail_app.store.threading import MAX_DEPTH
from nexus_site.core.connection import using_table
from nexus_site.core.paging import Paging
from nexus_site.features.files.quota import OverQuota, setting_own
from nexus_site.lib.errors import TooLarge
from nexus_site.lib.moments import Window, utc_now
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.ops.monitoring.activity import label_of
from nexus_site.store import Unavailable
from nexus_site.store.observed import ObservedTable
from tests.mail_app.mail import message, new_list
from tests.support.app import on_both_back_ends
from tests.support.sharing import shared_space
from tests.support.tables import CountingTable, DyingTable, Killed


def short(posting):
    return posting and posting.message_id.partition("@")[0]


def threads(mailing_list):
    """Each discussion as its messages' names, parents and depths, latest activity first."""
    return [
        [(short(it.posting), short(it.parent), it.depth) for it in reading.outline(mailing_list, d)]
        for d in reading.discussions(mailing_list, Paging(limit=1000)).items
    ]


def subjects(mailing_list, **filters):
    """Read in pages of two."""
    found, cursor = [], None
    while True:
        page = reading.discussions(mailing_list, Paging(cursor, 2), **filters)
        found += [each.subject for each in page.items]
        if not (cursor := page.next):
            return found


def tangle(seed, size=40):
    """Replies with whole or short References, to parents that are missing, and in loops."""
    chance, chains, messages = random.Random(seed), [], []
    for number in range(size):
        chain = chance.choice(chains) if chains and chance.random() < 0.85 else []
        chains.append([*chain, f"m{number}"])
        references = chain if chance.random() < 0.4 else chain[-1:]
        if chance.random() < 0.08:
            references = [f"m{chance.randrange(size)}"]
        if chance.random() < 0.85:
            sender = chance.choice(["Ann", "Bob", "Cy"])
            messages.append(message(f"m{number}", *references, sender=sender, at=number * 5))
    return messages


@on_both_back_ends
def test_replies_are_threaded_under_the_nearest_ancestor_that_is_there(viewer):
    late, root = message("late", "a", "gone", at=3), message("a")
    mailing_list = new_list(viewer, late, message("c", "a", "b", at=2), root)
    add_messages(viewer, mailing_list, [message("b", "a", at=1), message("other", at=9), root])

    assert threads(mailing_list) == [
        [("other", None, 0)],
        [("a", None, 0), ("b", "a", 1), ("c", "b", 2), ("late", "a", 1)],
    ]
    tally = reading.tally(mailing_list)
    assert (tally.message_count, tally.discussion_count) == (5, 2)


def test_a_message_is_never_edited_and_keeps_its_bytes(viewer):
    noise = random.Random(1).randbytes(600_000)
    large = message("a", body="caf") + b"\xe9\r\n" + noise
    mailing_list = new_list(viewer, large)

    added = add_messages(viewer, mailing_list, [message("a", body="Forged.")])

    key = message_key("a@example.org")
    assert (added.added, added.known) == (0, 1)
    assert reading.raw_messages(mailing_list, [key]) == {key: large}


def test_a_message_without_an_id_is_not_doubled(viewer):
    bare = b"From: ann@example.org\nSubject: Hi\n\nHello.\n"
    mailing_list = new_list(viewer, bare, bare.replace(b"\n", b"\r\n"), bare + b"More.\n")

    assert reading.tally(mailing_list).message_count == 2


def test_the_ids_of_discussions_that_merge_still_lead_there(viewer):
    mailing_list = new_list(viewer, message("a"), message("c", "b", at=2), message("d", "c", at=3))
    before = reading.discussions(mailing_list, Paging()).items

    add_messages(viewer, mailing_list, [message("b", "a", at=1)])

    [merged] = reading.discussions(mailing_list, Paging()).items
    assert (merged.subject, merged.message_count, merged.serials) == ("a", 4, [1, 2, 3, 4])
    assert [reading.get_discussion(viewer, each.id)[1] for each in before] == [merged, merged]


def test_a_loop_is_broken_at_its_earliest_message(viewer):
    loop = message("b", "a", at=1), message("a", "c"), message("c", "b", at=2)

    assert threads(new_list(viewer, *loop)) == [[("a", None, 0), ("b", "a", 1), ("c", "b", 2)]]


def test_a_thread_is_indented_no_further_than_the_limit(viewer):
    chain = [message(f"m{n}", f"m{n - 1}", at=n) for n in range(1100)]

    [thread] = threads(new_list(viewer, *reversed(chain)))

    assert thread[-1] == ("m1099", "m1098", MAX_DEPTH)
    assert [name for name, _, _ in thread] == [f"m{n}" for n in range(1100)]


@pytest.mark.parametrize("seed", range(6))
def test_any_order_and_batching_gives_the_same_threads(viewer, seed):
    messages, chance = tangle(seed), random.Random(seed)
    in_order, shuffled = new_list(viewer, *messages), new_list(viewer)

    waiting = chance.sample(messages, len(messages)) + chance.sample(messages, 5)
    while some := waiting[: chance.randint(1, 9)]:
        add_messages(viewer, shuffled, some)
        del waiting[: len(some)]

    assert threads(shuffled) == threads(in_order)
    days = Window(date(2025, 3, 5), 2, UTC)
    for filters in ({"author": "bob@example.org"}, {"window": days}):
        assert subjects(shuffled, **filters) == subjects(in_order, **filters)
    assert list(check_data()) == []


@pytest.fixture
def impatient(monkeypatch):
    """A lease has run out at once."""
    monkeypatch.setattr(head.MailHead, "is_held", False)


def test_a_kill_between_any_two_writes_loses_and_doubles_nothing(
    viewer, table, impatient, monkeypatch
):
    monkeypatch.setattr(pacing, "MAX_TRANSACTION_ITEMS", 25)
    messages, told = random.Random(7).sample(tangle(7), 30), set()
    expected = threads(new_list(viewer, *messages))

    def hear(arrivals, **signal):
        told.update(posting.key for each in arrivals for posting in each.postings)

    hooks.mail_arrived.connect(hear)
    for writes in count():
        told.clear()
        mailing_list = new_list(viewer, *messages[:12])
        try:
            with using_table(DyingTable(table, writes)):
                add_messages(viewer, mailing_list, messages[12:])
        except Killed:
            threads(mailing_list)
        else:
            break
        with writing(mailing_list):
            stored = [it for it in table.scan() if mailing_list.store_id in it["PK"]]
        texts = sum(item["entityType"] == "MAIL_MESSAGE" for item in stored)
        assert texts == reading.tally(mailing_list).message_count in (12, 30)
        assert not any(item["entityType"] == "MAIL_INTENT" for item in stored)
        add_messages(viewer, mailing_list, messages[12:])
        assert threads(mailing_list) == expected
        assert len(told) == 30
    assert writes > 7
    assert list(check_data()) == []


def test_two_importers_at_once_give_what_one_would(viewer, monkeypatch):
    monkeypatch.setattr(adding, "BATCH_MESSAGES", 7)
    messages = tangle(3, 90)
    mailing_list = new_list(viewer)

    def add(order):
        return add_messages(viewer.refreshed(), mailing_list, order).added

    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(add, [messages, messages[::-1]])) == len(messages)

    assert threads(mailing_list) == threads(new_list(viewer, *messages))
    assert list(check_data()) == []


def test_a_writer_that_has_lost_its_lease_writes_nothing(viewer, table, impatient):
    mailing_list = new_list(viewer)
    key = row_key(mailing_list, "", "LATE")

    with pytest.raises(Unavailable), writing(mailing_list) as batch:  # noqa: PT012
        batch.put(key.attributes())
        add_messages(viewer, mailing_list, [message("a")])

    assert table.get(key) is None
    assert threads(mailing_list) == [[("a", None, 0)]]


def test_discussions_are_listed_by_day_author_and_subsystem(viewer):
    mailing_list = new_list(
        viewer,
        message("long"),
        message("reply", "long", sender="Bob Lee", at=24 * 2),
        message("revival", "long", at=24 * 90),
        message("evening", at=14.5),
        message("bob", sender="Bob Lee", at=24 * 3),
        message("later", at=24 * 30),
    )
    with writing(mailing_list) as batch:
        for name in ("long", "later"):
            set_subsystems(batch, message_key(f"{name}@example.org"), ["NETWORKING"])

    def days(first, number):
        return Window(date(2025, 3, first), number, ZoneInfo("Europe/Berlin"))

    assert subjects(mailing_list) == ["long", "later", "bob", "evening"]
    assert subjects(mailing_list, window=days(3, 1)) == ["long"]
    assert subjects(mailing_list, window=days(4, 1)) == ["evening"]
    assert subjects(mailing_list, window=days(1, 10)) == ["bob", "long", "evening"]
    assert subjects(mailing_list, author="BOB@example.org") == ["long", "bob"]
    assert subjects(mailing_list, author="bob lee", window=days(6, 1)) == ["bob"]
    assert subjects(mailing_list, subsystem="networking") == ["long", "later"]
    assert subjects(mailing_list, subsystem="NETWORKING", author="Bob Lee") == ["long"]


def test_a_date_in_the_future_does_not_hold_the_top_of_the_list(viewer):
    mailing_list = new_list(viewer)
    ahead = message("ahead", at=utc_now() + timedelta(days=900))

    added = add_messages(viewer, mailing_list, [message("a"), ahead, message("b", at=1)])

    assert subjects(mailing_list)[0] == "b"
    assert added.problems == ["“ahead” <ahead@example.org> was kept. Its date is in the future."]


def test_what_is_past_a_limit_is_left_out_by_name(viewer, monkeypatch):
    monkeypatch.setattr(joining, "MAX_DISCUSSION_MESSAGES", 2)
    monkeypatch.setattr(adding, "MAX_MESSAGE_BYTES", 1000)
    mailing_list = new_list(viewer, message("a"), message("b", "a"))

    more = [message("c", "a"), message("large", body="x" * 1000), message("fine")]
    added = add_messages(viewer, mailing_list, more)

    assert added.added == 1
    assert [each.partition(" was left out")[0] for each in added.problems] == [
        "“large” <large@example.org>",
        "“c” <c@example.org>",
    ]


def test_a_full_list_or_quota_takes_no_more(viewer, table, monkeypatch):
    monkeypatch.setattr(quota, "MAX_LIST_MESSAGES", 2)
    first, second = new_list(viewer, message("a"), message("b")), new_list(viewer)
    with pytest.raises(TooLarge, match="at most 2 messages"):
        add_messages(viewer, first, [message("c")])

    table.transact([setting_own(viewer.user_id, reading.tally(first).size + 10)])
    with pytest.raises(OverQuota, match="no room for more mail"):
        add_messages(viewer, second, [message("c")])

    assert add_messages(viewer, first, [message("a")]).known == 1
    assert threads(second) == []


@pytest.mark.parametrize("is_shared", [False, True])
def test_incoming_mail_writes_only_in_partitions_of_its_own(viewer, table, is_shared):
    mailing_list = new_list(viewer, space_id=shared_space(viewer) if is_shared else None)
    calls, changes = [], viewer.refreshed().change_count

    with using_table(ObservedTable(table, calls.append)):
        add_messages(viewer, mailing_list, tangle(1, 100))

    written = {partition for call in calls if call.is_write for partition in call.charges}
    assert {label_of(each).partition("/")[0] for each in written} == {"MAIL"}
    assert len(written) == 17
    assert viewer.refreshed().change_count == changes


def test_no_partition_takes_a_thousand_write_units_in_a_second(viewer, table, monkeypatch):
    """The clock moves only in the pauses, as if DynamoDB answered at once."""
    mailing_list, clock, charged = new_list(viewer), [0.0], []
    monkeypatch.setattr(pacing, "_pause", lambda seconds: clock.append(clock[-1] + seconds))
    large = [message(f"l{n}") + random.Random(n).randbytes(2_000_000) for n in range(2)]

    def note(call):
        charged.extend((clock[-1], *each) for each in call.charges.items() if call.is_write)

    with using_table(ObservedTable(table, note, is_exact=True)):
        add_messages(viewer, mailing_list, [*tangle(2, 500), *large])
        erase_store(mailing_list.store_id)

    busiest = max(
        sum(units for at, key, units in charged if key == partition and start <= at <= start + 1)
        for start, partition, _ in charged
    )
    assert 500 < busiest < 1000


def test_a_longer_list_and_thread_cost_no_more_reads(viewer, table):
    def reads(size):
        replies = [message(f"r{n}", "root", at=size + n) for n in range(size)]
        mailing_list = new_list(viewer, *(message(f"m{n}", at=n) for n in range(size)), *replies)
        with using_table(counting := CountingTable(table)):
            first, *_ = reading.discussions(mailing_list, Paging(limit=20)).items
            assert len(reading.outline(mailing_list, first)) == size
        return counting.calls

    assert reads(30) == reads(300) == ["query", "batch_get", "batch_get"]

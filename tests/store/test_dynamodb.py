"""The DynamoDB back end on moto, behind a proxy that injects faults."""

import boto3
import pytest

from nexus_site.store import (
    ABSENT,
    ConditionFailed,
    Contended,
    OutcomeUnknown,
    Put,
    Query,
    RuleBroken,
    Unavailable,
)
from nexus_site.store.dynamodb import DynamoTable, Patience
from nexus_site.store.dynamodb.definition import TABLE_DEFINITION
from tests.store.samples import A, B, C, item
from tests.support import fault_proxy as faults

TRANSACT = "TransactWriteItems"
CREATE_BOTH = [Put(item("A"), ABSENT), Put(item("B"), ABSENT)]


@pytest.fixture
def table(fault_proxy, dynamodb_env):
    patience = Patience(timeout=30, retry_window=30, first_pause=0.001, stream_poll=0.005)
    table = DynamoTable(dynamodb_env["NEXUS_TABLE"], patience=patience)
    table.prepare()
    return table


@pytest.fixture
def hasty_table(table):
    return DynamoTable(table.name, patience=Patience(timeout=30, retry_window=0.05))


def test_the_table_is_created_on_demand_with_a_stream_and_expiry(table):
    client = boto3.Session().client("dynamodb")

    description = client.describe_table(TableName=table.name)["Table"]
    expiry = client.describe_time_to_live(TableName=table.name)["TimeToLiveDescription"]

    assert description["BillingModeSummary"]["BillingMode"] == "PAY_PER_REQUEST"
    assert description["StreamSpecification"]["StreamViewType"] == "NEW_AND_OLD_IMAGES"
    assert expiry == {"TimeToLiveStatus": "ENABLED", "AttributeName": "ttl"}


def test_preparing_survives_another_process_taking_each_step_first(table, fault_proxy):
    fault_proxy.inject("DescribeTable", faults.refuse("ResourceNotFoundException"))
    disabled = {"TimeToLiveDescription": {"TimeToLiveStatus": "DISABLED"}}
    fault_proxy.inject("DescribeTimeToLive", faults.answer_with(disabled))
    fault_proxy.inject("UpdateTimeToLive", faults.refuse("ValidationException"))

    table.prepare()

    assert len(fault_proxy.sent("CreateTable")) == len(fault_proxy.sent("UpdateTimeToLive")) == 2


def test_a_table_made_for_something_else_is_refused(dynamodb_env):
    name = dynamodb_env["NEXUS_TABLE"]
    boto3.Session().client("dynamodb").create_table(
        TableName=name,
        BillingMode="PAY_PER_REQUEST",
        KeySchema=TABLE_DEFINITION["KeySchema"],
        AttributeDefinitions=TABLE_DEFINITION["AttributeDefinitions"][:2],
    )

    with pytest.raises(Unavailable, match="not made for Nexus"):
        DynamoTable(name).prepare()


def test_a_missing_region_is_named(dynamodb_env, monkeypatch):
    monkeypatch.delenv("AWS_DEFAULT_REGION")

    with pytest.raises(Unavailable, match="region"):
        DynamoTable("any")


def test_a_peek_does_not_ask_for_consistency(table, fault_proxy):
    table.put(item("A"))

    assert table.peek(A) == table.get(A) is not None
    assert [body["ConsistentRead"] for body in fault_proxy.sent("GetItem")[-2:]] == [False, True]


def test_table_reads_ask_for_consistency(table, fault_proxy):
    table.get(A)
    table.query(Query("P"))
    list(table.scan())
    table.batch_get([A])

    get, query, scan, batch = (request.body for request in fault_proxy.requests[-4:])
    for read in (get, query, scan, batch["RequestItems"][table.name]):
        assert read["ConsistentRead"] is True


def test_a_read_outlasts_every_passing_fault(table, fault_proxy):
    table.put(item())
    fault_proxy.inject(
        "GetItem",
        faults.throttle,
        faults.refuse("ProvisionedThroughputExceededException"),
        faults.refuse("InternalServerError", 500),
        faults.drop_reply,
        faults.answer_with(b"<html>Bad gateway</html>", 502),
        faults.answer_with(b"<html>Sign in to this network</html>"),
        faults.answer_with({}, checksum=1),
    )

    assert table.get(A) == item()


def test_unprocessed_keys_are_asked_for_again(table, fault_proxy):
    table.transact([Put(item(sort)) for sort in "ABC"])
    fault_proxy.inject("BatchGetItem", *map(faults.process_only, [1, 0, 1]))

    assert table.batch_get([A, B, C]).keys() == {A, B, C}
    asked = [body["RequestItems"][table.name] for body in fault_proxy.sent("BatchGetItem")]
    assert [len(request["Keys"]) for request in asked] == [3, 2, 2, 1]
    assert all(request["ConsistentRead"] for request in asked)


def test_keys_that_stay_unprocessed_are_never_reported_missing(hasty_table, fault_proxy):
    fault_proxy.always(faults.process_only(0))

    with pytest.raises(Unavailable):
        hasty_table.batch_get([A])


def test_a_single_write_outlasts_throttling_and_conflicts(table, fault_proxy):
    for operation in ("PutItem", "DeleteItem"):
        conflict = faults.refuse("TransactionConflictException")
        fault_proxy.inject(operation, faults.throttle, conflict)

    table.put(item(version=1), ABSENT)
    table.delete(A, {"version": 1})

    assert len(fault_proxy.sent("PutItem")) == len(fault_proxy.sent("DeleteItem")) == 3


def test_a_single_write_whose_reply_was_lost_is_not_sent_again(table, fault_proxy):
    fault_proxy.inject("PutItem", faults.drop_reply, faults.refuse("InternalServerError", 500))
    fault_proxy.inject("DeleteItem", faults.drop_reply)

    with pytest.raises(OutcomeUnknown):
        table.put(item(version=1), ABSENT)
    with pytest.raises(OutcomeUnknown):
        table.put(item(version=2))
    assert table.get(A) == item(version=1)
    with pytest.raises(OutcomeUnknown):
        table.delete(A, {"version": 1})

    assert (len(fault_proxy.sent("PutItem")), len(fault_proxy.sent("DeleteItem"))) == (2, 1)


def test_a_transaction_is_resent_unchanged_and_applied_once(table, fault_proxy):
    fault_proxy.inject(
        TRANSACT,
        faults.throttle,
        faults.cancel("None", "ThrottlingError"),
        faults.cancel("ProvisionedThroughputExceeded", "None"),
        faults.drop_request,
        faults.drop_reply,
        faults.refuse("TransactionInProgressException"),
    )

    table.transact(CREATE_BOTH)

    first, *resent = fault_proxy.sent(TRANSACT)
    assert resent == [first] * 6
    assert table.batch_get([A, B]).keys() == {A, B}
    with pytest.raises(ConditionFailed):
        table.transact(CREATE_BOTH)


def test_a_transaction_that_may_have_met_itself_is_not_a_failed_condition(table, fault_proxy):
    fault_proxy.honours_tokens = False
    fault_proxy.inject(TRANSACT, faults.drop_reply)

    with pytest.raises(OutcomeUnknown):
        table.transact(CREATE_BOTH)

    assert table.get(A) == item()


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (faults.cancel("None", "TransactionConflict"), Contended),
        (faults.cancel("ThrottlingError", "TransactionConflict"), Contended),
        (faults.cancel("TransactionConflict", "ConditionalCheckFailed"), ConditionFailed),
        (faults.cancel("ValidationError", "None"), RuleBroken),
        (faults.refuse("ValidationException"), RuleBroken),
        (faults.refuse("AccessDeniedException"), Unavailable),
    ],
)
def test_a_refused_transaction_is_explained_and_not_resent(table, fault_proxy, fault, error):
    fault_proxy.inject(TRANSACT, fault)

    with pytest.raises(error):
        table.transact(CREATE_BOTH)

    assert len(fault_proxy.sent(TRANSACT)) == 1


@pytest.mark.parametrize("outage", ["throttled", "vanished"])
def test_a_write_that_never_got_through_is_known_to_have_failed(hasty_table, fault_proxy, outage):
    if outage == "throttled":
        fault_proxy.always(faults.throttle)
    else:
        fault_proxy.vanish()

    for write in (lambda: hasty_table.put(item()), lambda: hasty_table.transact(CREATE_BOTH)):
        with pytest.raises(Unavailable) as failure:
            write()
        assert not isinstance(failure.value, OutcomeUnknown)

    fault_proxy.recover()
    assert hasty_table.get(A) is None


def test_a_hanging_table_is_given_up_on(table, fault_proxy):
    impatient = DynamoTable(table.name, patience=Patience(timeout=0.1, retry_window=0, rest=0))
    fault_proxy.always(faults.hang)

    with pytest.raises(Unavailable, match="timeout"):
        impatient.get(A)
    with pytest.raises(OutcomeUnknown):
        impatient.transact(CREATE_BOTH)


def test_pauses_are_jittered_and_grow_up_to_a_cap(monkeypatch):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    patience = Patience(retry_window=600, first_pause=0.1, longest_pause=1)

    assert patience.retrying(lambda _: True)(lambda: 1 / (len(pauses) == 100)) == 1

    assert pauses[0] <= 0.1
    assert 0.5 < max(pauses) <= 1
    assert len(set(pauses)) == 100


def test_waiting_sleeps_while_the_stream_is_broken_and_then_resumes(table, fault_proxy, caplog):
    table.wait_for_changes("DUE#", 5)
    fault_proxy.always(faults.refuse("ExpiredIteratorException"))

    assert not table.wait_for_changes("DUE#", 0.25)
    assert caplog.text.count("Cannot read the table's stream") == 1

    fault_proxy.recover()
    assert table.wait_for_changes("DUE#", 5), "a put may have been missed"
    assert not table.wait_for_changes("DUE#", 0.02)
    table.put(item(partition="DUE#1"))
    assert table.wait_for_changes("DUE#", 5)


def test_waiting_follows_a_closed_shard_to_its_child(table, fault_proxy):
    parent = {"ShardId": "parent", "SequenceNumberRange": {}}
    first_page = {"StreamDescription": {"Shards": [parent], "LastEvaluatedShardId": "parent"}}
    last_page = {"StreamDescription": {"Shards": []}}
    fault_proxy.inject("DescribeStream", *map(faults.answer_with, [first_page, last_page]))
    fault_proxy.inject("GetShardIterator", faults.answer_with({"ShardIterator": "in-parent"}))
    fault_proxy.inject("GetRecords", faults.answer_with({"Records": []}))
    table.wait_for_changes("DUE#", 5)

    table.put(item(partition="DUE#1"))

    assert table.wait_for_changes("DUE#", 5)
    assert fault_proxy.sent("DescribeStream")[1]["ExclusiveStartShardId"] == "parent"
    starts = [body["ShardIteratorType"] for body in fault_proxy.sent("GetShardIterator")]
    assert starts == ["LATEST", "TRIM_HORIZON"]


def test_calls_do_not_queue_behind_a_table_that_has_just_hung(table, fault_proxy):
    resting = DynamoTable(table.name, patience=Patience(timeout=0.1, retry_window=0, rest=600))
    fault_proxy.always(faults.hang)

    with pytest.raises(Unavailable, match="timeout"):
        resting.get(A)
    with pytest.raises(Unavailable, match="a moment ago"):
        resting.get(A)

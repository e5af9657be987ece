"""The table's definition, and its creation."""

import logging
import time

from nexus_site.store import rules
from nexus_site.store.dynamodb.client import AwsClient, AwsError
from nexus_site.store.dynamodb.codec import Json
from nexus_site.store.errors import Unavailable
from nexus_site.store.table import Index

logger = logging.getLogger(__name__)

CREATION_SECONDS = 120


def _key_schema(index: Index | None) -> list[Json]:
    partition, sort = rules.key_attributes(index)
    return [
        {"AttributeName": partition, "KeyType": "HASH"},
        {"AttributeName": sort, "KeyType": "RANGE"},
    ]


# The parameters of CreateTable, without the name, and of UpdateTimeToLive.
TABLE_DEFINITION: Json = {
    "BillingMode": "PAY_PER_REQUEST",
    "AttributeDefinitions": [
        {"AttributeName": name, "AttributeType": "S"}
        for index in (None, *Index)
        for name in rules.key_attributes(index)
    ],
    "KeySchema": _key_schema(None),
    "GlobalSecondaryIndexes": [
        {
            "IndexName": index.value,
            "KeySchema": _key_schema(index),
            "Projection": {"ProjectionType": "KEYS_ONLY" if index.is_keys_only else "ALL"},
        }
        for index in Index
    ],
    "StreamSpecification": {"StreamEnabled": True, "StreamViewType": "NEW_AND_OLD_IMAGES"},
}
TIME_TO_LIVE: Json = {"AttributeName": rules.TTL, "Enabled": True}


def ensure_table(client: AwsClient, name: str) -> None:
    """Any step can meet another process taking the same one, or follow a crash."""
    description = _describe(client, name)
    if description is None:
        _create(client, name)
    deadline = time.monotonic() + CREATION_SECONDS
    while description is None or description["TableStatus"] == "CREATING":
        if time.monotonic() > deadline:
            raise Unavailable(f"DynamoDB is still creating the table {name}. Try again shortly.")
        time.sleep(0.5 if description else 0.05)
        description = _describe(client, name)
    _check_indexes(description)
    # Expiry comes last, so a table that has it is finished, and is left as its operator set it.
    if _expiry_is_off(client, name):
        enable_recovery(client, name)
        _enable_expiry(client, name)


def enable_recovery(client: AwsClient, name: str) -> None:
    """A role or an emulator that refuses this does not keep Nexus from starting."""
    wanted = {"PointInTimeRecoverySpecification": {"PointInTimeRecoveryEnabled": True}}
    deadline = time.monotonic() + CREATION_SECONDS
    while True:
        try:
            client.call("update_continuous_backups", TableName=name, **wanted)
        except AwsError as refusal:
            # A new table takes a moment before it can be backed up.
            is_early = refusal.code == "ContinuousBackupsUnavailableException"
            if is_early and time.monotonic() < deadline:
                time.sleep(0.5)
                continue
            logger.warning("See that point-in-time recovery is on. Nexus was refused: %s", refusal)
        return


def _describe(client: AwsClient, name: str) -> Json | None:
    try:
        description: Json = client.call("describe_table", TableName=name)["Table"]
    except AwsError as refusal:
        if refusal.code != "ResourceNotFoundException":
            raise
        return None
    return description


def _create(client: AwsClient, name: str) -> None:
    try:
        client.call("create_table", TableName=name, **TABLE_DEFINITION)
    except AwsError as refusal:
        if refusal.code != "ResourceInUseException":
            raise


def _check_indexes(description: Json) -> None:
    present = {index["IndexName"] for index in description.get("GlobalSecondaryIndexes", [])}
    if missing := [index.value for index in Index if index.value not in present]:
        raise Unavailable(
            f"The table {description['TableName']} was not made for Nexus: it has no index "
            f"{missing[0]}. Choose another name, and Nexus will create that table."
        )


def _enable_expiry(client: AwsClient, name: str) -> None:
    try:
        client.call("update_time_to_live", TableName=name, TimeToLiveSpecification=TIME_TO_LIVE)
    except AwsError:
        if _expiry_is_off(client, name):
            raise


def _expiry_is_off(client: AwsClient, name: str) -> bool:
    description = client.call("describe_time_to_live", TableName=name)["TimeToLiveDescription"]
    return bool(description["TimeToLiveStatus"] == "DISABLED")

"""Calls to AWS, with retries that end within seconds and never apply a write twice.

botocore's own retries are off. They can take minutes, and they resend a write whose reply was lost.
"""

import json
import os
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import boto3
from botocore import exceptions
from botocore.config import Config
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_delay,
    wait_random_exponential,
)

from nexus_site.store.dynamodb.codec import Json
from nexus_site.store.errors import OutcomeUnknown, Unavailable

# Codes for a request that was not applied, and that is worth sending again.
_BUSY = {
    "LimitExceededException",
    "ProvisionedThroughputExceededException",
    "ReplicatedWriteConflictException",
    "RequestLimitExceeded",
    "ThrottlingException",
    "TransactionConflictException",
}
_BUSY_REASONS = {"ProvisionedThroughputExceeded", "RequestLimitExceeded", "ThrottlingError"}
_NEVER_SENT = (
    exceptions.ConnectTimeoutError,
    exceptions.EndpointConnectionError,
    exceptions.ProxyConnectionError,
)
_TIMEOUTS = (exceptions.ConnectTimeoutError, exceptions.ReadTimeoutError)
_SINGLE_WRITES = {"put_item", "delete_item"}
_WRITES = {*_SINGLE_WRITES, "transact_write_items"}


@dataclass(frozen=True)
class Patience:
    """Waits, in seconds. A call gives up after `retry_window` and one last `timeout`."""

    timeout: float = 2.4
    retry_window: float = 2.6
    first_pause: float = 0.05
    longest_pause: float = 1.0
    stream_poll: float = 1.0
    # After a call gives up on a silent table, others fail at once for this long, and do not queue.
    rest: float = 1.0

    def retrying(self, is_passing: Callable[[BaseException], bool]) -> Retrying:
        """Backs off with full jitter, and makes its last attempt as the window closes."""
        jittered = wait_random_exponential(multiplier=self.first_pause, max=self.longest_pause)

        def pause(state: RetryCallState) -> float:
            return min(jittered(state), self.retry_window - (state.seconds_since_start or 0))

        stop = stop_after_delay(self.retry_window)
        return Retrying(retry=retry_if_exception(is_passing), wait=pause, stop=stop, reraise=True)


class AwsError(Unavailable):
    """AWS answered with an error. `reasons` has a code for each write of a transaction."""

    def __init__(self, error: exceptions.ClientError) -> None:
        super().__init__(str(error))
        reply: Json = dict(error.response)
        self.code: str = reply["Error"].get("Code", "")
        self.reasons: list[str] = [
            reason.get("Code", "None") for reason in reply.get("CancellationReasons", [])
        ]


class _Busy(Unavailable):
    """The attempt had no effect."""


class _NoAnswer(Unavailable):
    """The attempt may have had its effect."""


class AwsClient:
    """Takes its region, credentials and endpoint from wherever boto3 finds them."""

    def __init__(
        self,
        session: boto3.Session,
        service: Literal["dynamodb", "dynamodbstreams"],
        patience: Patience,
    ) -> None:
        self._patience = patience
        self._process = os.getpid()
        self._resting_until = 0.0
        self._boto = session.client(
            service,
            config=Config(
                connect_timeout=patience.timeout,
                read_timeout=patience.timeout,
                retries={"mode": "standard", "total_max_attempts": 1},
                max_pool_connections=50,
                parameter_validation=False,
                tcp_keepalive=True,
            ),
        )
        self._boto.meta.events.register("before-parse", _parse_as_plain_json)

    def call(self, operation: str, **parameters: Any) -> Json:
        if time.monotonic() < self._resting_until:
            raise Unavailable("DynamoDB did not answer a moment ago")
        may_be_written = False

        def can_resend(error: BaseException) -> bool:
            nonlocal may_be_written
            may_be_written |= isinstance(error, _NoAnswer) and operation in _WRITES
            return _can_resend(operation, error)

        try:
            return self._patience.retrying(can_resend)(self._attempt, operation, parameters)
        except Unavailable as error:
            if isinstance(error.__cause__, _TIMEOUTS):
                self._resting_until = time.monotonic() + self._patience.rest
            # Even a failed condition proves nothing now: it may have met our own write.
            if may_be_written:
                raise OutcomeUnknown(f"DynamoDB did not confirm a write: {error}") from error
            raise

    def _attempt(self, operation: str, parameters: Json) -> Json:
        self._drop_inherited_connections()
        try:
            reply: Json = getattr(self._boto, operation)(**parameters)
        except exceptions.ClientError as error:
            raise _classify(error) from error
        except _NEVER_SENT as error:
            raise _Busy(str(error)) from error
        except (exceptions.HTTPClientError, exceptions.ConnectionError) as error:
            raise _NoAnswer(str(error)) from error
        except exceptions.BotoCoreError as error:
            raise Unavailable(str(error)) from error
        return reply

    def _drop_inherited_connections(self) -> None:
        # After a fork, two processes on one socket would read each other's replies.
        if self._process != os.getpid():
            self._boto.close()
            self._process = os.getpid()


def _can_resend(operation: str, error: BaseException) -> bool:
    if isinstance(error, _NoAnswer):
        # A transaction carries a token by which DynamoDB knows it again. A single write has none.
        return operation not in _SINGLE_WRITES
    return isinstance(error, _Busy)


def _classify(error: exceptions.ClientError) -> Unavailable:
    refused = AwsError(error)
    reasons = set(refused.reasons) - {"None"}
    if refused.code in _BUSY or (reasons and reasons <= _BUSY_REASONS):
        return _Busy(str(error))
    status = error.response["ResponseMetadata"]["HTTPStatusCode"]
    if status >= 500 or refused.code == "TransactionInProgressException":
        return _NoAnswer(str(error))
    return refused


def _parse_as_plain_json(response_dict: Json, customized_response_dict: Json, **_: object) -> None:
    """Bypass botocore's parser, which takes about ten times as long over a page of items."""
    if response_dict["status_code"] != 200:
        return
    body = response_dict["body"]
    checksum = response_dict["headers"].get("x-amz-crc32")
    if checksum is not None and checksum != str(zlib.crc32(body)):
        raise _NoAnswer("The reply does not match its checksum")
    try:
        customized_response_dict.update(json.loads(body))
    except (TypeError, ValueError) as error:
        raise _NoAnswer("The reply did not come from DynamoDB") from error
    response_dict["body"] = b""

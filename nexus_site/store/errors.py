"""What can go wrong, in the store's own words. No boto3 or sqlite3 error leaves this package."""

from collections.abc import Sequence


class StoreError(Exception):
    pass


class ConditionFailed(StoreError):
    """Nothing was written, because these items were not as expected."""

    def __init__(self, keys: Sequence[tuple[str, str]]) -> None:
        super().__init__(f"{len(keys)} item(s) were not as expected")
        self.keys = keys


class Contended(StoreError):
    """Nothing was written, because another transaction held one of the items."""


class RuleBroken(StoreError):
    """Nothing was written, because the request breaks one of DynamoDB's rules."""


class TooBig(RuleBroken):
    """An item or a transaction is over its size limit."""


class Unavailable(StoreError):
    """The table cannot be reached, is throttled or is out of space."""


class OutcomeUnknown(Unavailable):
    """A write was sent and no reply came, so it may or may not have been applied."""


class NewerFormat(StoreError):
    """The table was written by a later release."""


class NotReady(StoreError):
    """The table waits for an upgrade, or for a restore to be finished."""

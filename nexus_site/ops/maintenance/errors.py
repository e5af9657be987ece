from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import CommandError


class MaintenanceError(CommandError):
    """Its message is for the operator, and names the cause."""


@contextmanager
def explaining(what_failed: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MaintenanceError(f"{what_failed}: {error.strerror or error}.") from error

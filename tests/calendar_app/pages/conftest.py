from datetime import UTC, datetime

import pytest
import time_machine

from tests.support.users import signed_in


@pytest.fixture(autouse=True)
def _wednesday_morning():
    """24 March 2027, 11:40 in Berlin. The clocks go forward on Sunday."""
    with time_machine.travel(datetime(2027, 3, 24, 10, 40, tzinfo=UTC)):
        yield


@pytest.fixture
def client(viewer):
    return signed_in(viewer)

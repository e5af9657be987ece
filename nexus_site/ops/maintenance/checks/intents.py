"""Finds a large change that has been committed, and that nobody is applying."""

import time

from nexus_site.core import intents
from nexus_site.core.connection import table
from nexus_site.core.keys import revision_key, user_partition

# A request or a worker that is at it applies many steps in this time.
WATCHED_FOR_SECONDS = 2


def stuck_intent(user_id: str) -> str | None:
    place = _place(user_id)
    if place is None:
        return None
    time.sleep(WATCHED_FOR_SECONDS)
    return place if _place(user_id) == place else None


def _place(user_id: str) -> str | None:
    """The sort key of the next step."""
    intent_id = (table().get(revision_key(user_id)) or {}).get(intents.PENDING)
    if intent_id is None:
        return None
    step = next(intents.steps_of(table(), user_partition(user_id), intent_id), None)
    return str(step["SK"]) if step else f"{intents.TYPE}#{intent_id}"

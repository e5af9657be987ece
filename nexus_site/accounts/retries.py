"""Account data bypasses the change log, so it settles its own races."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from tenacity import stop_after_attempt

from nexus_site.lib.errors import InvalidInput
from nexus_site.store import ConditionFailed, Contended
from nexus_site.store.retries import rerunning

P = ParamSpec("P")
R = TypeVar("R")

_TRIES = 30


def _is_clash(error: BaseException) -> bool:
    if isinstance(error, InvalidInput):
        # This is how a use case reports a failed condition.
        return isinstance(error.__cause__, ConditionFailed)
    return isinstance(error, ConditionFailed | Contended)


def rerun_on_clash(action: Callable[P, R]) -> Callable[P, R]:
    """The action reads, decides, and ends in one write conditional on what it read."""

    # tenacity's decorator is not used, as each call clears counts that other threads are using.
    @wraps(action)
    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        return rerunning(_is_clash, stop_after_attempt(_TRIES))(action, *args, **kwargs)

    return run

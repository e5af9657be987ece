"""Runs a writer again when another one got in first."""

from collections.abc import Callable
from typing import NoReturn

from tenacity import RetryCallState, Retrying, retry_if_exception, wait_random_exponential
from tenacity.stop import stop_base

from nexus_site.store.errors import Unavailable

_PAUSE = wait_random_exponential(multiplier=0.004, max=0.25)


def rerunning(is_clash: Callable[[BaseException], bool], stop: stop_base) -> Retrying:
    return Retrying(
        retry=retry_if_exception(is_clash), wait=_PAUSE, stop=stop, retry_error_callback=_give_up
    )


def _give_up(state: RetryCallState) -> NoReturn:
    clash = state.outcome.exception() if state.outcome else None
    raise Unavailable("Too many changes are being made at once.") from clash

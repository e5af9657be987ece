"""Stops the conversion of one text once it has had its share of the processor."""

import threading
import time
from collections.abc import Callable
from typing import Any

_thread = threading.local()


def start_time_limit(cpu_seconds: float) -> None:
    _thread.deadline = time.thread_time() + cpu_seconds


def check_time_limit() -> None:
    if time.thread_time() > _thread.deadline:
        raise TimeoutError


def time_limited(step: Callable[..., Any]) -> Callable[..., Any]:
    def checked(*args: Any) -> Any:
        check_time_limit()
        return step(*args)

    return checked

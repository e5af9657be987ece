"""One JSON object a line. Text that could quote a request or an item is left out."""

import json
import logging
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from types import TracebackType

from nexus_site.ops.monitoring.activity import current
from nexus_site.store import Unavailable

logger = logging.getLogger(__name__)

_WITHHELD = "[withheld]"
_ADDRESS_ATOMS = ("r", "U", "q", "f", "{referer}i", "{raw_uri}e", "{path_info}e", "{location}o")
_MAX_CAUSES, _MAX_FRAMES = 5, 40


class JsonFormatter(logging.Formatter):
    converter = staticmethod(time.gmtime)
    default_time_format = "%Y-%m-%dT%H:%M:%S"
    default_msec_format = "%s.%03dZ"

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": self.formatTime(record),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _message(record),
        }
        # Django reports a failed response after the middleware has returned.
        activity = current.get() or getattr(getattr(record, "request", None), "activity", None)
        if activity:
            line["request_id"] = activity.id
        if fields := getattr(record, "fields", None):
            line |= fields
        else:
            line["source"] = f"{record.pathname}:{record.lineno}"
        if record.exc_info and record.exc_info[1]:
            line["errors"] = list(_with_causes(record.exc_info[1]))
        return json.dumps(line)


def log_uncaught_errors() -> None:
    """Python would print them with their messages."""

    def report(_: object, error: BaseException | None, __: TracebackType | None) -> None:
        logger.critical("An error was not caught.", exc_info=error)

    sys.excepthook = report
    threading.excepthook = lambda crash: report(None, crash.exc_value, None)
    logging.captureWarnings(True)


def withhold_addresses(record: logging.LogRecord) -> bool:
    """For gunicorn's access log, if an operator turns it on. A path or a referrer can be secret."""
    if isinstance(record.args, dict):
        record.args.update(dict.fromkeys(_ADDRESS_ATOMS, _WITHHELD))
    return True


def _message(record: logging.LogRecord) -> str:
    package = record.name.partition(".")[0]
    is_ours = package == "nexus_site" or package.endswith("_app")
    if record.name == "django.request":
        return "The request failed."
    if not isinstance(record.msg, str) or not (is_ours or package == "gunicorn"):
        return _WITHHELD  # Libraries quote what they could not read.
    # gunicorn's wording is fixed up to a colon, after which it quotes the request.
    template = record.msg if is_ours else record.msg.partition(": ")[0]
    values = record.args if isinstance(record.args, tuple) else ()
    if not values:
        return template
    try:
        return template % tuple(_shown(value, is_ours) for value in values)
    except (TypeError, ValueError):
        return template


def _shown(value: object, is_ours: bool) -> object:
    if isinstance(value, BaseException):
        return _reason(value) or type(value).__name__
    if isinstance(value, int | float):
        return value
    is_signal = isinstance(value, str) and value in signal.Signals.__members__
    return value if is_ours or is_signal else _WITHHELD


def _reason(error: BaseException) -> str | None:
    """Only the words of the store and the system are known to hold no content."""
    if isinstance(error, Unavailable):
        return str(error)
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else None


def _with_causes(error: BaseException | None) -> Iterator[dict[str, object]]:
    for _ in range(_MAX_CAUSES):
        if error is None:
            return
        frames = list(traceback.walk_tb(error.__traceback__))[-_MAX_FRAMES:]
        yield {
            "type": f"{type(error).__module__}.{type(error).__qualname__}",
            "reason": _reason(error),
            "stack": [f"{f.f_code.co_filename}:{line} {f.f_code.co_name}" for f, line in frames],
        }
        error = error.__cause__ or error.__context__

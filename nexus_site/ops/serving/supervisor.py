"""Keeps gunicorn and the worker running together, and stops them together."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from threading import Event

logger = logging.getLogger(__name__)

STOP_WITHIN_SECONDS = 5
_WORKER = ["nexus_site", "worker"]
# Otherwise glibc gives each thread a heap of its own, and each keeps the most it ever needed.
_DEFAULTS = {"MALLOC_ARENA_MAX": "1"}


def supervise(web_command: list[str], listener: socket.socket) -> int:
    """Run until a signal arrives or the web server ends. Returns the exit status."""
    stop = Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    web, worker = _start(web_command, listener.fileno()), _start(_WORKER)
    try:
        while not stop.wait(1) and web.poll() is None:
            if worker.poll() is not None:
                logger.error("The worker ended with status %s. Restarting it.", worker.returncode)
                worker = _start(_WORKER)
    finally:
        _stop(web, worker)
    return 0 if stop.is_set() else 1


def _start(module_and_arguments: list[str], *shared_files: int) -> subprocess.Popen[bytes]:
    # Children import this same copy of Nexus, and nothing from the current folder (-P).
    paths = [str(Path(__file__).resolve().parents[3]), os.environ.get("PYTHONPATH")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *module_and_arguments],
        env=_DEFAULTS | os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
        pass_fds=shared_files,
    )


def _stop(*processes: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + STOP_WITHIN_SECONDS
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()

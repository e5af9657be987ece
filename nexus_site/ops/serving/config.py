"""For `gunicorn --config python:nexus_site.ops.serving.config`, as `serve` runs it."""

import resource

from nexus_site.web.concurrency import THREADS

wsgi_app = "nexus_site.wsgi"
worker_class = "nexus_site.ops.serving.worker.DeadlineWorker"
threads = THREADS
# A load balancer must be the one to close an idle connection, or it may send a request into one
# that is closing. AWS's keep theirs for 60 seconds, and Google's for 600.
keepalive = 620
graceful_timeout = 3
loglevel = "warning"
control_socket_disable = True
preload_app = True

# gunicorn holds up to 1,000 connections, and many systems start with room for 1,024 files or fewer.
_OPEN_FILES = 4096


def on_starting(server: object) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))

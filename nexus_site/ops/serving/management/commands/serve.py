import ipaddress
import os
import socket
import sys
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any, NamedTuple

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.urls import reverse

from nexus_site.accounts.registration import new_setup_secret
from nexus_site.core.connection import configured_table, table
from nexus_site.ops.maintenance.locks import sharing_the_data
from nexus_site.ops.maintenance.upgrading import upgrade
from nexus_site.ops.monitoring.metric_files import forget_ended_processes
from nexus_site.ops.serving.supervisor import supervise


class BindAddress(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def address(text: str) -> BindAddress:
    host, _, port = text.rpartition(":")
    if not port.isdecimal() or int(port) > 65535:
        raise ArgumentTypeError("use HOST:PORT, such as 127.0.0.1:8000")
    return BindAddress(host.strip("[]") or "127.0.0.1", int(port))


class Command(BaseCommand):
    help = "Serve Nexus with gunicorn and run the worker, until stopped."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bind", type=address, default="127.0.0.1:8000", metavar="HOST:PORT")
        parser.add_argument("--workers", type=int, default=min(os.cpu_count() or 1, 4), metavar="N")

    def handle(self, *args: Any, bind: BindAddress, workers: int, **options: Any) -> None:
        if workers < 1:
            raise CommandError("--workers must be at least 1.")
        upgrade(configured_table(), self.stdout.write)
        table()
        # Listening before the address is printed means that the link works at once.
        with sharing_the_data(), _listen(bind) as listener:
            self._announce(BindAddress(*listener.getsockname()[:2]))
            forget_ended_processes()
            sys.exit(supervise(_gunicorn(listener, workers), listener))

    def _announce(self, bound: BindAddress) -> None:
        host = ipaddress.ip_address(bound.host)
        local = BindAddress("127.0.0.1", bound.port) if host.is_unspecified else bound
        url = settings.NEXUS_URL or f"http://{local}"
        self.stdout.write(f"Nexus is running at {url}/")
        if host.is_unspecified and not settings.NEXUS_URL:
            self.stdout.write(f"Other devices: http://{socket.gethostname()}:{bound.port}/")
        if not host.is_loopback and not url.startswith("https:"):
            self.stdout.write(
                "This is plain HTTP, so use it only on a network that you trust. Browsers need"
                " HTTPS for copy buttons and push notifications; e-mail, ntfy and webhooks work"
                " without it. See docs/configuration.md."
            )
        self.stdout.write(f"Data folder: {settings.NEXUS_DATA_DIR}")
        if secret := new_setup_secret():
            link = url + reverse("set-up", args=[secret])
            self.stdout.write(f"\nOpen this one-time link to create the first admin:\n{link}")
        self.stdout.flush()


def _listen(bind: BindAddress) -> socket.socket:
    family = socket.AF_INET6 if ":" in bind.host else socket.AF_INET
    try:
        return socket.create_server(bind, family=family, backlog=2048)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise CommandError(f"Cannot listen on {bind}: {reason}. Try another --bind.") from error


def _gunicorn(listener: socket.socket, workers: int) -> list[str]:
    return [
        "gunicorn",
        "--config=python:nexus_site.ops.serving.config",
        f"--bind=fd://{listener.fileno()}",
        f"--workers={workers}",
    ]

"""Debian's real public-inbox, serving one list on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

ADDRESS = "pumps@lists.example"


class Archive:
    def __init__(self, folder, index_level):
        self.env = os.environ | {"HOME": str(folder), "PI_CONFIG": str(folder / "config")}
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/pumps/"
        self.inbox = str(folder / "pumps")
        self._run(
            "public-inbox-init", "-V2", "-L", index_level, "pumps", self.inbox, self.url, ADDRESS
        )

    def deliver(self, *messages):
        """One process takes them all, through the library that public-inbox-mda uses."""
        script = """
            use PublicInbox::Config; use PublicInbox::Eml; use PublicInbox::InboxWritable;
            my $inbox = PublicInbox::Config->new->lookup_name("pumps");
            $inbox->{-no_fsync} = 1;
            my $importer = PublicInbox::InboxWritable->new($inbox)->importer(0);
            $importer->add(PublicInbox::Eml->new($_)) for split /\\0/, join "", <STDIN>;
            $importer->done;
        """
        self._run("perl", "-e", script, input=b"\0".join(messages))
        # A running server goes on searching the index as it was for some seconds.
        self.stop()
        self.start()

    def _run(self, *command, **options):
        subprocess.run(
            command, env=self.env, check=True, capture_output=True, timeout=60, **options
        )

    def start(self):
        # Handed its socket as systemd would, the server needs no free port and no waiting for.
        start = "exec 3<&0 </dev/null; LISTEN_PID=$$ LISTEN_FDS=1 exec public-inbox-httpd -W0"
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.server = subprocess.Popen(
            ["sh", "-c", start], stdin=self.listener, env=self.env, **quiet
        )

    def stop(self):
        self.server.kill()
        self.server.wait()


@contextmanager
def running_archive(folder, index_level="medium"):
    """With the level "basic" it has no Xapian index, and so no search."""
    if not shutil.which("public-inbox-httpd"):
        pytest.skip("public-inbox is not installed.")
    folder.mkdir()
    archive = Archive(folder, index_level)
    with archive.listener:
        archive.start()
        try:
            yield archive
        finally:
            archive.stop()

"""What is downloaded applies with the real `git am`, and makes the commit that was meant."""

import os
import shutil
import subprocess
from base64 import encodebytes
from email.message import EmailMessage
from quopri import encodestring

import pytest

from mail_app.patches.mbox import patch_as_mbox
from mail_app.patches.trailers import trailers_in

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="Needs git.")

AUTHOR = "Zoë O'Neil, Jr <Zoe@example.org>"
SIGNED = f"Signed-off-by: {AUTHOR}"
ACKED = "Acked-by: Bjørn Roe <bob@example.org>"
FILES = {
    "plain.txt": "café\n\fpage \n-- \n".encode(),
    "dos.txt": b"one\r\ntwo\r\n",
    "latin.txt": b"caf\xe9\n",
    "logo.bin": bytes(range(256)),
}


class Repository:
    def __init__(self, path):
        self.path = path
        self.git("init", "-q")
        self.git("commit", "--allow-empty", "-m", "Begin")

    def git(self, *arguments, data=None):
        names = {"NAME": "Test", "EMAIL": "test@example.org"}
        env = {f"GIT_{who}_{k}": v for who in ("AUTHOR", "COMMITTER") for k, v in names.items()}
        env |= {"PATH": os.environ["PATH"], "HOME": str(self.path), "GIT_CONFIG_NOSYSTEM": "1"}
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, input=data, env=env, capture_output=True
        )
        assert done.returncode == 0, done.stderr + done.stdout
        return done.stdout

    def patch(self, message, files, *options):
        """The mail for a commit, which is then taken back."""
        for name, content in files.items():
            (self.path / name).write_bytes(content)
        self.git("add", ".")
        self.git("commit", "--author", AUTHOR, "--date", "2025-03-03T09:00+0530", "-m", message)
        raw = self.git("format-patch", "-1", "--stdout", *options)
        self.git("reset", "--hard", "HEAD~")
        return raw

    def applied(self, raw):
        self.git("am", data=patch_as_mbox(raw, trailers_in(ACKED)))
        return self.git("log", "-1", "--format=%an <%ae>%n%B").decode().strip()


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path)


def encoded(raw, name, encode):
    head, _, body = raw.partition(b"\n\n")
    return head.replace(b": 8bit", b": " + name) + b"\n\n" + encode(body)


def attached(raw):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "cy@example.org", "A patch from a friend"
    mail.set_content("See below.")
    mail.add_attachment(raw, "application", "octet-stream", filename="0001.patch")
    return mail.as_bytes()


@pytest.mark.parametrize(
    ("send", "names"),
    [
        (lambda raw: raw, FILES),
        (lambda raw: raw.replace(b"\n", b"\r\n"), FILES),
        (lambda raw: encoded(raw, b"base64", encodebytes), FILES),
        (lambda raw: encoded(raw, b"quoted-printable", encodestring), ["plain.txt"]),
        (
            lambda raw: encoded(raw, b"base64", lambda it: encodebytes(it.replace(b"\n", b"\r\n"))),
            FILES,
        ),
        (attached, FILES),
    ],
    ids=["8bit", "CRLF", "base64", "quoted-printable", "base64 of CRLF", "attached"],
)
def test_a_patch_applies_exactly_however_it_was_sent(repository, send, names):
    message = f"Add a café\n\nFrom me Mon Mar  3 09:00:00 2025\n>From you\n\n{SIGNED}"
    files = {name: FILES[name] for name in names}

    log = repository.applied(send(repository.patch(message, files)))

    assert log == f"{AUTHOR}\n{message}\n{ACKED}"
    assert {name: (repository.path / name).read_bytes() for name in names} == files
    assert repository.git("log", "-1", "--format=%aI") == b"2025-03-03T09:00:00+05:30\n"


@pytest.mark.parametrize("options", [[], ["--from=Cy <cy@example.org>"], ["--attach"]])
@pytest.mark.parametrize(
    ("message", "added"),
    [
        ("Add", f"\n\n{ACKED}"),
        ("Add\n\nNote: this is prose,\nand no trailer.", f"\n\n{ACKED}"),
        (f"Add\n\n{SIGNED}\n[cy: rebased]", f"\n{ACKED}"),
        (f"Add\n\n{ACKED}\n{SIGNED}", ""),
    ],
)
def test_trailers_go_where_git_reads_them(repository, options, message, added):
    log = repository.applied(repository.patch(message, {"a": b"a\n"}, *options))

    assert log == f"{AUTHOR}\n{message}{added}"


def test_a_mercurial_patch_in_latin_1_loses_its_header(repository):
    raw = (
        b"From: cy@example.org\nSubject: [PATCH 1 of 1] Add\nDate: Mon, 3 Mar 2025 09:00:00 +0000\n"
        b"Content-Type: text/plain; charset=iso-8859-1\n\n"
        b"# HG changeset patch\n# User Zo\xeb <zoe@example.org>\n# Node ID 12\nAdd\n\nCaf\xe9.\n\n"
        b"diff -r 1 -r 2 a\n--- /dev/null\n+++ b/a\n@@ -0,0 +1,1 @@\n+a\n"
    )

    assert repository.applied(raw) == f"Zoë <zoe@example.org>\nAdd\n\nCafé.\n\n{ACKED}"


@pytest.mark.parametrize("tool", ["git", "CVS"])
def test_a_diff_with_no_prefix_on_its_paths_applies(repository, tool):
    (repository.path / "src").mkdir()
    repository.applied(repository.patch("Add", {"src/a": b"a\n"}))
    files = {"src/a": b"b\n"} | (FILES if tool == "git" else {})
    raw = repository.patch("Change", files, "--no-prefix")
    if tool == "CVS":
        heading = b"Index: src/a\n%s\nRCS file: a,v\ndiff -u -r1.1 a\n" % (b"=" * 67)
        raw = raw.partition(b"diff --git")[0] + heading + raw[raw.index(b"--- src/a") :]

    repository.applied(raw)

    assert {name: (repository.path / name).read_bytes() for name in files} == files

import os
import socket
import subprocess
from pathlib import Path

import pytest

from nexus_site.store.format import FORMAT_VERSION, open_table
from nexus_site.store.sqlite import SqliteTable
from tests.support.server import RemoteUser, Server, wait_until
from tests.support.users import PASSWORD


def refusal(server, *words):
    done = subprocess.run([*server.command, *words], env=server.env, text=True, capture_output=True)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def group_is_gone(process):
    try:
        os.killpg(process.pid, 0)
    except ProcessLookupError:
        return True
    return False


def test_sigterm_stops_everything_and_a_restart_finds_it_all(tmp_path):
    with Server(tmp_path) as server:
        user = server.add_user()
        user.api("POST", "notes", {"title": "Still here"})
        secret = Path(tmp_path, "data", "secret-key").read_text()

        server.process.terminate()
        assert server.process.wait(20) == 0
        wait_until(lambda: group_is_gone(server.process))

        server.start()
        assert [note["title"] for note in user.api("GET", "notes")["items"]] == ["Still here"]
        assert Path(tmp_path, "data", "secret-key").read_text() == secret


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        bind = f"127.0.0.1:{taken.getsockname()[1]}"

        assert f"Cannot listen on {bind}" in refusal(Server(tmp_path), "serve", "--bind", bind)


@pytest.mark.parametrize(
    ("env", "named"),
    [
        ({"NEXUS_STORE": "postgres"}, "NEXUS_STORE"),
        ({"NEXUS_STORE": "dynamodb"}, "NEXUS_SECRET_KEY"),
        ({"NEXUS_URL": "nexus.example.org"}, "NEXUS_URL"),
        ({"NEXUS_RATE_LIMIT": "lots"}, "NEXUS_RATE_LIMIT"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, env, named):
    assert named in refusal(Server(tmp_path, **env), "serve")


def test_data_from_a_later_release_is_left_alone(tmp_path):
    (tmp_path / "data").mkdir()
    table = open_table(SqliteTable(tmp_path / "data" / "ProductivityData.sqlite3"))
    [marker] = table.scan()
    table.put(marker | {"formatVersion": FORMAT_VERSION + 1})

    assert f"format {FORMAT_VERSION + 1}" in refusal(Server(tmp_path), "serve")


def test_the_commands_make_a_user_and_print_only_a_token(server):
    options = ["--timezone", "Asia/Tokyo", "--password-stdin"]
    server.manage("adduser", "commanded", *options, stdin=PASSWORD)

    user = RemoteUser(server, "commanded", server.manage("token", "commanded"))

    assert user.api("GET", "preferences")["defaultTzid"] == "Asia/Tokyo"

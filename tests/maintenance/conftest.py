import shutil
from io import StringIO

import pytest
import time_machine
from django.core.management import call_command

from nexus_site.accounts import users
from nexus_site.core.connection import configured_table, using_table
from nexus_site.core.viewer import Viewer
from tests.maintenance.everything import NOW
from tests.maintenance.format_1 import FOLDER


@pytest.fixture
def clock():
    """When the files of format 1 were made, so that nothing in them has expired."""
    with time_machine.travel(NOW, tick=False) as traveller:
        yield traveller


@pytest.fixture
def move_to(settings, tmp_path, request):
    """Configures a data folder and a back end, as the variables would. Returns the table."""

    def move(name, store="sqlite"):
        settings.NEXUS_DATA_DIR = folder = tmp_path / name
        settings.MEDIA_ROOT, settings.NEXUS_BACKUP_DIR = folder / "files", folder / "backups"
        settings.NEXUS_STORE, settings.NEXUS_TABLE = store, "ProductivityData"
        if store == "dynamodb":
            settings.NEXUS_TABLE = request.getfixturevalue("dynamodb_env")["NEXUS_TABLE"]
        table = configured_table()
        in_use = using_table(table)
        in_use.__enter__()
        request.addfinalizer(lambda: in_use.__exit__(None, None, None))
        return table

    return move


@pytest.fixture
def nexus():
    def run(*words):
        output = StringIO()
        call_command(*map(str, words), stdout=output, stderr=output)
        return output.getvalue()

    return run


@pytest.fixture
def site(clock, move_to, nexus, tmp_path):
    """The table of a copy of the committed data folder."""
    shutil.copytree(FOLDER / "data", tmp_path / "site")
    table = move_to("site")
    nexus("upgrade")
    shutil.rmtree(tmp_path / "site" / "backups")
    return table


@pytest.fixture
def owner(site):
    return Viewer.load(users.named("owner").id)

"""Made the files in format-1/, which are never made again once a release has shipped.

    python -m tests.maintenance.format_1

Every password, token and key in them is made up for the tests.
"""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

FOLDER = Path(__file__).with_name("format-1")


def main():
    import time_machine
    from django.conf import settings

    from nexus_site.core.connection import configured_table
    from nexus_site.ops.maintenance.backups.writing import write_backup
    from nexus_site.store.format import FORMAT_VERSION
    from tests.maintenance.everything import NOW, fill_site
    from tests.maintenance.observing import observed

    assert FORMAT_VERSION == 1, "Only a release of format 1 can make these files."
    table = configured_table()
    with time_machine.travel(NOW, tick=False):
        secrets = fill_site()
        shutil.rmtree(FOLDER, ignore_errors=True)
        shutil.copytree(settings.MEDIA_ROOT, FOLDER / "data" / "files")
        write_backup(table, FOLDER / "backup.zip")
        with closing(sqlite3.connect(table.path)) as database:
            database.execute("VACUUM INTO ?", [str(FOLDER / "data" / table.path.name)])
        expected = {"secrets": secrets, "observed": observed(secrets)}
    text = json.dumps(expected, indent=1, sort_keys=True, ensure_ascii=False)
    (FOLDER / "expected.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    main()

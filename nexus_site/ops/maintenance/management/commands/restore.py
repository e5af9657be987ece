from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from nexus_site.core.connection import configured_table, using_table
from nexus_site.ops.maintenance.backups.age import identities_in
from nexus_site.ops.maintenance.backups.reading import open_backup
from nexus_site.ops.maintenance.locks import alone_with_the_data
from nexus_site.ops.maintenance.restoring import restore_backup, verify
from nexus_site.ops.maintenance.upgrading import report_of_lost

_FLAGS = {
    "--overwrite": "replace the users and data that are there",
    "--verify": "only check the file, and change nothing",
    "--skip-damaged-files": "carry on without the attachments that are missing or damaged",
    "--keep-format": "do not migrate it, so that the release that it came from can open it",
}


class Command(BaseCommand):
    help = "Restore a backup into the configured table and file storage. Stop Nexus first."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--identity", type=Path, metavar="KEY_FILE", help="the age key of an encrypted backup"
        )
        for flag, meaning in _FLAGS.items():
            parser.add_argument(flag, action="store_true", help=meaning)

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        may_skip = options["skip_damaged_files"]
        identities = identities_in(options["identity"]) if options["identity"] else []
        lost: list[str] = []
        if options["verify"]:
            with open_backup(file, identities) as backup:
                manifest, skipped = backup.manifest, verify(backup, skip_damaged_files=may_skip)
        else:
            table = configured_table(is_patient=True)
            with alone_with_the_data():
                manifest, skipped = restore_backup(
                    table,
                    file,
                    identities=identities,
                    overwrite=overwrite,
                    skip_damaged_files=may_skip,
                    keep_format=options["keep_format"],
                )
            with using_table(table):
                lost = list(report_of_lost(table))
        for path in skipped:
            self.stderr.write(f"Skipped the missing or damaged file {path}")
        done = "Verified" if options["verify"] else "Restored"
        self.stdout.write(f"{done} {manifest.summary}, from {manifest.made_at:%Y-%m-%d %H:%M} UTC.")
        for line in lost:
            self.stdout.write(line)

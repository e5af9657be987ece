from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from nexus_site.core.connection import configured_table
from nexus_site.ops.maintenance.backups import age
from nexus_site.ops.maintenance.backups.reading import is_backup
from nexus_site.ops.maintenance.backups.writing import write_backup
from nexus_site.ops.maintenance.locks import sharing_the_data


class Command(BaseCommand):
    help = "Write every user's data and files to one file. Nexus can keep running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--recipient", action="append", metavar="KEY", help="encrypt it for this age public key"
        )

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        recipients = options["recipient"] or settings.NEXUS_BACKUP_RECIPIENTS
        if file.suffix == age.SUFFIX and not recipients:
            raise CommandError(f"To encrypt {file}, add --recipient with an age public key.")
        # A slip of the hand must not replace the table's own file, another zip, or a device.
        if file.exists() and not _is_replaceable(file, is_encrypting=bool(recipients)):
            raise CommandError(f"{file} exists and is not a backup. Name another file.")
        with sharing_the_data():
            table = configured_table(is_patient=True)
            manifest, unsound = write_backup(table, file.resolve(), recipients=recipients)
        for path in unsound:
            self.stderr.write(f"The storage has lost or damaged {path}")
        self.stdout.write(f"Backed up {manifest.summary} to {file}")
        if recipients:
            self.stdout.write("It is encrypted. To restore it, you need only its private age key.")
        else:
            self.stdout.write(
                "It is not encrypted. Keep the secret key too, apart from it: without that, users"
                " must enter their subscriptions' addresses and their channels again."
            )


def _is_replaceable(file: Path, *, is_encrypting: bool) -> bool:
    if not file.is_file():
        return False
    return not file.stat().st_size or is_backup(file) or (is_encrypting and age.is_encrypted(file))

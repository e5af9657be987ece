from argparse import ArgumentParser
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.management.base import CommandError

from nexus_site.accounts.management.base import UserCommand, existing_user
from nexus_site.core.viewer import Viewer
from nexus_site.features.export.exporter import Export
from nexus_site.features.export.writing import write_zip


class Command(UserCommand):
    help = "Write everything that a user has into one zip. No worker need be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *args: Any, name: str, file: Path, **options: Any) -> None:
        export = Export(Viewer.load(existing_user(name).id, channel="command"))
        if file.exists() and not file.is_file():
            raise CommandError(f"{file} is not a file.")
        try:
            _write(export, file.resolve())
        except OSError as error:
            raise CommandError(f"{file} cannot be written: {error.strerror or error}.") from None
        for problem in export.problems:
            self.stderr.write(problem)
        self.stdout.write(f"Wrote {file} ({file.stat().st_size:,} bytes).")


def _write(export: Export, path: Path) -> None:
    """The file is whole or as it was, and only its owner can read it."""
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        try:
            for _ in write_zip(export, draft.file):
                pass
            draft.close()
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)

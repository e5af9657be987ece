from typing import Any

from django.core.management.base import BaseCommand

from nexus_site.core.connection import configured_table
from nexus_site.ops.maintenance.upgrading import upgrade
from nexus_site.store.format import open_table


class Command(BaseCommand):
    help = "Back up and migrate data of an older format, as `serve` does when it starts."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        table = configured_table()
        upgrade(table, self.stdout.write)
        open_table(table)
        self.stdout.write("The data is in this release's format.")

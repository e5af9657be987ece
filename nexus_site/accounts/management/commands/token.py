from argparse import ArgumentParser
from typing import Any

from nexus_site.accounts import tokens
from nexus_site.accounts.management.base import UserCommand, existing_user
from nexus_site.core.actor import Scope


class Command(UserCommand):
    help = "Create an API token for a user, and print only that."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--scope", choices=[each.value for each in Scope], default=Scope.WRITE)

    def handle(self, *args: Any, name: str, scope: str, **options: Any) -> None:
        self.stdout.write(tokens.create(existing_user(name).id, "Command line", scope=Scope(scope)))

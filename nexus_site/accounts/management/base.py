"""What the account commands share."""

import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from nexus_site.accounts import users
from nexus_site.accounts.user import User
from nexus_site.lib.errors import Refusal


class UserCommand(BaseCommand):
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None


class PasswordCommand(UserCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--password-stdin", action="store_true", help="read the password from standard input"
        )


def existing_user(name: str) -> User:
    if user := users.named(name):
        return user
    raise CommandError(f"There is no user named {name!r}.")


def read_password(from_stdin: bool) -> str:
    if from_stdin or not sys.stdin.isatty():
        password = sys.stdin.readline().rstrip("\r\n")
    elif (password := getpass("Password: ")) != getpass("Password again: "):
        raise CommandError("The two passwords differ.")
    if not password:
        raise CommandError("No password was given.")
    return password

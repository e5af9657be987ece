from argparse import ArgumentParser
from typing import Any

from nexus_site.accounts import admin_log, passwords, throttle
from nexus_site.accounts.management.base import PasswordCommand, existing_user, read_password


class Command(PasswordCommand):
    help = "Set a user's password, end their sessions and tokens, and lift any sign-in block."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--keep-tokens", action="store_true", help="leave devices and API tokens working"
        )

    def handle(self, *args: Any, name: str, password_stdin: bool, **options: Any) -> None:
        user = existing_user(name)
        logged = admin_log.record(
            admin_log.COMMAND_LINE, admin_log.AdminAction.SET_PASSWORD, user.name
        )
        ends_tokens = not options["keep_tokens"]
        passwords.set_password(user, read_password(password_stdin), logged, ends_tokens=ends_tokens)
        throttle.lift_from_name(user.name)
        throttle.lift_from_addresses()
        self.stdout.write(f"Set the password of {user.name}.")
        if ends_tokens:
            self.stdout.write("Their devices and API tokens are signed out.")
        if not user.is_active:
            self.stdout.write("This account is disabled, so an admin must enable it too.")

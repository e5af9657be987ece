"""What an admin can do to a user. Each action commits with its entry in the log."""

from datetime import timedelta

from nexus_site.accounts import admin_log, password_links, users
from nexus_site.accounts.admin_log import AdminAction
from nexus_site.accounts.user import User, UserStatus
from nexus_site.lib.errors import InvalidInput

LINK_LIFETIME = timedelta(days=7)


def create_user(actor: str, user: User) -> User:
    action = AdminAction.INVITED if user.is_invited else AdminAction.CREATED
    logged = [admin_log.record(actor, action, user.name)]
    if user.is_admin:
        logged.append(admin_log.record(actor, AdminAction.GRANTED_ADMIN, user.name))
    return users.add(user, *logged)


def new_password_link(admin: User, user: User) -> str:
    """Earlier links stop working, in case one went to the wrong person."""
    password_links.revoke_all(user.id)
    logged = admin_log.record(admin.name, AdminAction.MADE_LINK, user.name)
    return password_links.create(user.id, LINK_LIFETIME, logged)


def disable(admin: User, user: User) -> None:
    """Their sessions and links end for good. Their tokens work again if they are enabled."""
    if user.id == admin.id:
        raise InvalidInput("You cannot disable yourself.")
    logged = admin_log.record(admin.name, AdminAction.DISABLED, user.name)
    users.change(user.id, lambda now: now.signed_out().changed(status=UserStatus.DISABLED), logged)


def enable(admin: User, user: User) -> None:
    logged = admin_log.record(admin.name, AdminAction.ENABLED, user.name)
    users.change(user.id, lambda now: now.changed(status=UserStatus.ACTIVE), logged)


def set_admin(admin: User, user: User, is_admin: bool) -> None:
    action = AdminAction.GRANTED_ADMIN if is_admin else AdminAction.REMOVED_ADMIN
    logged = admin_log.record(admin.name, action, user.name)
    users.change(user.id, lambda now: now.changed(is_admin=is_admin), logged)

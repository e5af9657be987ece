"""How many people one event, and one user in an hour, can invite."""

from nexus_site.core.work import Work
from nexus_site.lib.errors import RateLimited, TooLarge
from nexus_site.store import Put

MAX_GUESTS = 300
MAX_INVITED_AN_HOUR = 3000
TYPE = "INVITED"


def check_guest_count(count: int) -> None:
    if count > MAX_GUESTS:
        raise TooLarge(f"An event can have {MAX_GUESTS} guests at most.", "attendees")


def spend_invitations(work: Work, count: int) -> None:
    """It commits with the change, so what is refused or rehearsed costs nothing."""
    if not count:
        return
    own = work.personal
    hour, second = divmod(int(work.now.timestamp()), 3600)
    key = own.key(f"{TYPE}#{hour}")
    count += own.committed.fetch([key]).get(key, {}).get("count", 0)
    if count > MAX_INVITED_AN_HOUR:
        raise RateLimited(
            f"You can send {MAX_INVITED_AN_HOUR:,} invitations and updates an hour. Nothing was"
            f" saved. Try again in {(3600 - second) // 60 + 1} minutes.",
            3600 - second,
        )
    own.write(
        Put(key.attributes() | {"entityType": TYPE, "count": count, "ttl": (hour + 2) * 3600})
    )

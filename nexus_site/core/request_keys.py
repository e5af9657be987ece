"""Stops a repeated request from being applied again.

A page's key says where the log stood when it was made, so it is looked for in the changes that
follow, and costs no item. Any other key, and one that comes too long after, gets a RECEIPT.
"""

from datetime import timedelta
from hashlib import sha256
from itertools import islice

from nexus_site.core.connection import table
from nexus_site.core.entity import Entity
from nexus_site.core.log import changes_since
from nexus_site.core.revision import tag_of
from nexus_site.core.viewer import RequestKey, Viewer
from nexus_site.lib.errors import AlreadyDone, InvalidInput
from nexus_site.store import ABSENT, Key, Put

# Long enough for a phone that stayed offline over a holiday.
LIFETIME = timedelta(days=30)
# So many changes after a key was made can hold it, which bounds the search.
LOGGED_WITHIN = 50


def unspent(viewer: Viewer, request: RequestKey) -> RequestKey:
    """Refuses a key that has been used. The result has no `made_at` if it needs a receipt."""
    if made_at := request.made_at:
        changes = changes_since(viewer, made_at.revision - 1, pages_a_read=5)
        seen = next(changes, None)
        # A point-in-time recovery that took this commit back took all that followed it too.
        if seen and (seen.revision, tag_of(seen.commit_id)) == made_at:
            for change in islice(changes, LOGGED_WITHIN):
                if change.request and change.request[0] == _digest(request)[:16]:
                    raise AlreadyDone(None, change.request[1], was_created=False)
            if viewer.revision.number < made_at.revision + LOGGED_WITHIN:
                return request
    item = table().get(_key(viewer, request))
    if item is None:
        return request._replace(made_at=None)
    if item["fingerprint"] != request.fingerprint:
        raise InvalidInput("This key was already used for another request.", "Idempotency-Key")
    raise AlreadyDone(item.get("resultType"), item.get("resultId"), item.get("version") == 1)


def as_logged(request: RequestKey | None, result: object) -> tuple[str, str | None] | None:
    if not (request and request.made_at):
        return None
    entity = _entity_in(result)
    return _digest(request)[:16], entity.id if entity else None


def receipt(viewer: Viewer, request: RequestKey, result: object) -> Put:
    item = _key(viewer, request).attributes() | {
        "entityType": "RECEIPT",
        "fingerprint": request.fingerprint,
        "ttl": int((viewer.now + LIFETIME).timestamp()),
    }
    if entity := _entity_in(result):
        item |= {"resultType": entity.TYPE, "resultId": entity.id, "version": entity.version}
    return Put(item, ABSENT)


def _entity_in(result: object) -> Entity | None:
    """A use case that tells more than its entity, as a restore does, names that `entity`."""
    result = getattr(result, "entity", result)
    return result if isinstance(result, Entity) else None


def _key(viewer: Viewer, request: RequestKey) -> Key:
    return viewer.key(f"RECEIPT#{_digest(request)}")


def _digest(request: RequestKey) -> str:
    return sha256(request.key.encode(errors="replace")).hexdigest()[:32]

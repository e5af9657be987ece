"""Receipts that stop a repeated request from being applied again."""

from datetime import timedelta
from hashlib import sha256

from nexus_site.core.connection import table
from nexus_site.core.entity import Entity
from nexus_site.core.viewer import RequestKey, Viewer
from nexus_site.lib.errors import AlreadyDone, InvalidInput
from nexus_site.store import ABSENT, Key, Put

# Long enough for a phone that stayed offline over a holiday.
LIFETIME = timedelta(days=30)


def receipt(viewer: Viewer, request: RequestKey, result: object) -> Put:
    item = _key(viewer, request).attributes() | {
        "entityType": "RECEIPT",
        "fingerprint": request.fingerprint,
        "ttl": int((viewer.now + LIFETIME).timestamp()),
    }
    # A use case that tells more than its entity, as a restore does, names that `entity`.
    result = getattr(result, "entity", result)
    if isinstance(result, Entity):
        item |= {"resultType": result.TYPE, "resultId": result.id, "version": result.version}
    return Put(item, ABSENT)


def refuse_if_done(viewer: Viewer, request: RequestKey) -> None:
    item = table().get(_key(viewer, request))
    if item is None:
        return
    if item["fingerprint"] != request.fingerprint:
        raise InvalidInput("This key was already used for another request.", "Idempotency-Key")
    raise AlreadyDone(item.get("resultType"), item.get("resultId"), item.get("version") == 1)


def _key(viewer: Viewer, request: RequestKey) -> Key:
    return viewer.key(f"RECEIPT#{sha256(request.key.encode(errors='replace')).hexdigest()[:32]}")

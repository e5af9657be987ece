"""What a site shows through the code that reads it, and the comparison with a record of that."""

import hashlib
from collections import Counter

from django.test import Client

from nexus_site.accounts import users
from nexus_site.core.connection import table
from nexus_site.core.jobs import jobs
from nexus_site.core.kinds import all_kinds
from nexus_site.core.log import changes_since
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.core.viewer import Viewer
from nexus_site.features.files.repository import files
from nexus_site.features.files.storage import open_bytes
from tests.support.users import PASSWORD

_ADDRESSES = ("agenda?from=2027-03-22&to=2027-04-05", "search?q=lighthouse", "trash", "tasks")
_HIDDEN_IN_JSON = ("feedUrl", "url", "secret")
_NOT_RESTORED = ("HEARTBEAT", "BACKUP_STATUS")


def observed(secrets):
    types = Counter(item.get("entityType") for item in table().scan())
    # Format 1 stored each change as an item.
    viewers = [Viewer.load(users.named(name).id) for name in ("owner", "guest")]
    types["CHANGE"] += sum(len(list(changes_since(each, 0))) for each in viewers)
    client = Client(headers={"Authorization": f"Bearer {secrets['token']}"})
    answers = {path: client.get(f"/api/v1/users/me/{path}") for path in _ADDRESSES}
    assert {path: each.content for path, each in answers.items() if each.status_code != 200} == {}
    return {
        "types": {name: count for name, count in types.items() if name not in _NOT_RESTORED},
        "accounts": {name: _viewer(users.named(name)) for name in ("owner", "guest")},
        "timers": _dumped(timer for shard in range(SHARDS) for timer in timers_in(shard)),
        "api": {path: answer.json() for path, answer in answers.items()},
        "published": _published_uids(secrets["published"]),
        "signsIn": Client().login(username="owner", password=PASSWORD),
    }


def differences(recorded, now, path=""):
    """A later release may add fields, and must keep every one that was recorded."""
    if isinstance(recorded, dict) and isinstance(now, dict):
        pairs = [(name, value, now.get(name, "absent")) for name, value in recorded.items()]
    elif isinstance(recorded, list) and isinstance(now, list) and len(recorded) == len(now):
        pairs = list(zip(range(len(now)), recorded, now, strict=True))
    else:
        return [] if recorded == now else [f"{path}: was {recorded!r}, is {now!r}"]
    return [each for name, old, new in pairs for each in differences(old, new, f"{path}/{name}")]


def _viewer(user):
    viewer = Viewer.load(user.id)
    repositories = {kind.type: kind.repository for kind in all_kinds()} | {"JOB": jobs}
    return {
        "user": user.model_dump(mode="json"),
        "counts": viewer.revision.counts,
        "entities": {name: _dumped(each.every(viewer)) for name, each in repositories.items()},
        "changes": [[item.id for item in each.items] for each in changes_since(viewer, 0)],
        "bytes": {file.file_name: _digest(viewer, file) for file in files.every(viewer)},
    }


def _dumped(values):
    return [_with_sets_sorted(each.model_dump(mode="json"), each.model_dump()) for each in values]


def _with_sets_sorted(fields, raw):
    sets = (name for name, value in raw.items() if isinstance(value, set | frozenset))
    secrets = {name: raw[name] for name in _HIDDEN_IN_JSON if name in raw}
    return fields | secrets | {name: sorted(fields[name]) for name in sets}


def _digest(viewer, file):
    with open_bytes(viewer, file) as stream:
        return hashlib.sha256(stream.read()).hexdigest()


def _published_uids(secret):
    answer = Client().get(f"/published/{secret}.ics")
    assert answer.status_code == 200
    return sorted(line for line in answer.getvalue().decode().split() if line.startswith("UID:"))

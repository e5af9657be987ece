"""The MAINTAINERS file of a list, as it is stored and as each process keeps it."""

from threading import Lock

from cachetools import LRUCache

from mail_app.mailing_list import MailingList
from mail_app.maintainers.subsystems import Subsystem, SubsystemIndex
from mail_app.store.batches import MailBatch
from mail_app.store.packed import PackedRows
from nexus_site.core.entity import new_id

_FILE, _STAMP, _IMPORT, _EARLIER = "FILE", "STAMP", "IMPORT", "EARLIER"
_files = PackedRows("MAINTAINERS", list[Subsystem])
# A small row that changes with the file, so that the file is read only once.
_stamps = PackedRows("MAINTAINERS", str)

_kept: LRUCache[str, SubsystemIndex] = LRUCache(maxsize=2)
_lock = Lock()


def subsystems_of(source: MailingList | MailBatch) -> SubsystemIndex:
    stamp = _stamps.read(source, [_STAMP]).get(_STAMP)
    if not stamp:
        return SubsystemIndex([])
    with _lock:
        index = _kept.get(stamp)
    if not index:
        index = SubsystemIndex(_files.read(source, [_FILE]).get(_FILE, []))
        with _lock:
            _kept[stamp] = index
    return index


def store_subsystems(batch: MailBatch, subsystems: list[Subsystem]) -> None:
    _files.put(batch, _FILE, subsystems)
    _stamps.put(batch, _STAMP, new_id())


def latest_import_id(source: MailingList | MailBatch) -> str | None:
    return _stamps.read(source, [_IMPORT]).get(_IMPORT)


def keep_for_undo(batch: MailBatch, import_id: str) -> None:
    """Only the file before the latest import is kept. One that is resumed has kept it already."""
    if latest_import_id(batch) != import_id:
        _files.put(batch, _EARLIER, subsystems_of(batch).subsystems)
        _stamps.put(batch, _IMPORT, import_id)


def restore_earlier(batch: MailBatch) -> None:
    store_subsystems(batch, _files.read(batch, [_EARLIER])[_EARLIER])

"""The MAINTAINERS file of a list, as it is stored and as each process keeps it."""

from threading import Lock

from cachetools import LRUCache

from mail_app.mailing_list import MailingList
from mail_app.maintainers.subsystems import Subsystem, SubsystemIndex
from mail_app.store.batches import MailBatch
from mail_app.store.packed import PackedRows
from nexus_site.core.entity import new_id

_FILE, _STAMP = "FILE", "STAMP"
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

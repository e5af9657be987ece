"""Changes where other items point, for when an address has come to mean something else."""

from collections.abc import Callable, Set
from typing import Any

from nexus_site.core.kinds import all_kinds, kind_of
from nexus_site.core.linkable import Mention
from nexus_site.core.reference import Target
from nexus_site.core.work import Work
from nexus_site.features.links.index import end_at, sources_of


def retarget(work: Work, type_name: str, ids: Set[str], now: Callable[[Target], Target]) -> None:
    """`now` is asked about each target on one of these items. Only what it changes is saved."""

    def corrected(value: Any) -> Any:
        match value:
            case Target() if value.type == type_name and value.id in ids:
                return now(value)
            case Mention():
                return value.model_copy(update={"target": corrected(value.target)})
            case (Target() | Mention(), *_):
                return tuple(map(corrected, value))
        return value

    viewer, items = work.committed, [Target(type=type_name, id=id_) for id_ in ids]
    linking = sources_of(viewer, set(map(end_at, items)))
    about = [
        each for kind in all_kinds() for item in items for each in kind.links.about(viewer, item)
    ]
    for holder in {each.id: each for each in (*linking, *about)}.values():
        is_astray = any(corrected(value) != value for _, value in holder)
        if is_astray and (current := kind_of(holder).repository.find(work, holder.id)):
            work.save(current.changed(**{name: corrected(value) for name, value in current}))

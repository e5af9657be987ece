"""Creates, edits and deletes an item of any kind, through its `Actions` if it has them."""

from typing import Any

from nexus_site.core.kinds import Kind
from nexus_site.core.repository import E
from nexus_site.core.trash_entry import discard
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work


@use_case
def create_item(work: Work, kind: Kind[E], /, **fields: Any) -> E:
    if kind.actions.create:
        return kind.actions.create(work, **fields)
    return work.save(kind.model.checked(**fields))


@use_case
def edit_item(work: Work, kind: Kind[E], id_: str, version: int | None, /, **changes: Any) -> E:
    if kind.actions.edit:
        return kind.actions.edit(work, id_, version, **changes)
    return work.save(kind.repository.get(work, id_, version).changed(**changes))


@use_case
def delete_item(work: Work, kind: Kind[Any], id_: str, version: int | None = None) -> None:
    if kind.actions.delete:
        kind.actions.delete(work, id_, version)
    else:
        entity = kind.repository.get(work, id_, version)
        discard(work, entity, entity.title)

"""Reads a work's edits as the changes that a user would see, and compares two sets of them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, get_args

from django.template.defaultfilters import pluralize
from django.utils.text import Truncator
from pydantic.alias_generators import to_camel, to_snake
from pydantic_core import from_json, to_json

from nexus_site.core.entity import Entity, json_of
from nexus_site.core.kinds import kind_named, kind_of
from nexus_site.core.linkable import Linkable
from nexus_site.core.log import Action
from nexus_site.core.personal_values import PersonalValues
from nexus_site.core.targets import title_of
from nexus_site.core.trash_entry import TrashEntry
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.anchors.following import as_seen
from nexus_site.features.links.private import without_private_times
from nexus_site.features.suggestions.suggestion import ItemChange
from nexus_site.lib.fields import MarkdownText

# What saving works out. It differs from one run to the next, and nobody asked for it.
_BOOKKEEPING = frozenset(
    {*map(to_camel, Entity.model_fields), "type", "mentions", "ical", "uid", "sequence"}
    | {"rank", "projectRank", "position", "storeId"}
)
_, _IS_MARKDOWN = get_args(MarkdownText)
_VERBS = {Action.CREATED: "Add", Action.UPDATED: "Change", Action.DELETED: "Delete"}


def changes_in(work: Work) -> list[ItemChange]:
    """Each item once, as its user sees it: a move is one change, and so is a personal value."""
    subjects = list(dict.fromkeys(_subjects(work)))
    before, after = items_at(work.committed, subjects), items_at(work, subjects)
    changes = (_change(work, before.get(each), after.get(each)) for each in subjects)
    return [change for change in changes if change]


def items_at(viewer: Viewer, subjects: Sequence[tuple[str, str]]) -> dict[tuple[str, str], Entity]:
    """By type and id, with one read for each type."""
    return {
        (type_name, id_): entity
        for type_name in {type_name for type_name, _ in subjects}
        for id_, entity in kind_named(type_name)
        .repository.find_many(viewer, {id_ for each, id_ in subjects if each == type_name})
        .items()
    }


def fields_of(viewer: Viewer, entity: Entity) -> dict[str, Any]:
    """Without the times of what another member keeps private."""
    seen = without_private_times(viewer, as_seen(viewer, entity)) if viewer.shared else entity
    shown = seen.model_dump(mode="json", exclude_computed_fields=True)
    return {name: value for name, value in shown.items() if name not in _BOOKKEEPING}


def content_of(viewer: Viewer, entity: Entity) -> dict[str, Any]:
    """Its fields, without those that are empty."""
    filled = from_json(json_of(entity))
    return {name: value for name, value in fields_of(viewer, entity).items() if name in filled}


def without_defaults(changes: Sequence[ItemChange], asked_ids: Set[str]) -> list[ItemChange]:
    """Leaves out a private holder that is made unasked, as an account's first calendar is.

    Whichever suggestion is accepted first makes it, which must not outdate the others. The field
    that names it is null, for "the default".
    """
    made = (it for it in changes if it.action is Action.CREATED and not it.shared_space_id)
    ids = [it.id for it in made if kind_named(it.type).container and it.id not in asked_ids]
    return [
        change.changed(
            fields={name: None if it in ids else it for name, it in change.fields.items()}
        )
        for change in changes
        if change.id not in ids
    ]


def with_placeholders(changes: Sequence[ItemChange]) -> list[ItemChange]:
    """The ids that a rehearsal gave to new items will never exist."""
    new_ids = [change.id for change in changes if change.action is Action.CREATED]
    if not new_ids:
        return list(changes)
    names = {id_: f"new-{number}" for number, id_ in enumerate(new_ids, 1)}
    # One id can begin with another, as a block's does with its task's.
    pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    text = re.sub(pattern, lambda match: names[match[0]], to_json(changes).decode())
    return [ItemChange.model_validate(each) for each in from_json(text)]


def summary_of(changes: Sequence[ItemChange]) -> str:
    """Such as `Add the task “Pay”`, or `Add 3 time blocks`."""
    first, kind = changes[0], kind_named(changes[0].type)
    verb = _VERBS[first.action]
    alike = sum((each.type, each.action) == (first.type, first.action) for each in changes)
    if alike > 1:
        words = f"{verb} {alike} {kind.plural.lower()}"
    elif first.title:
        words = f"{verb} the {kind.label.lower()} “{Truncator(first.title).chars(100)}”"
    else:
        words = f"{verb} one {kind.label.lower()}"
    more = len(changes) - alike
    return f"{words}, with {more} other change{pluralize(more)}" if more else words


def first_difference(seen: Sequence[ItemChange], now: Sequence[ItemChange]) -> ItemChange | None:
    """A change that only one of the two has."""
    old, new = ({(it.type, it.id): it for it in changes} for changes in (seen, now))
    for name, change in (new | old).items():
        if name not in old or name not in new or not _is_alike(old[name], new[name]):
            return change
    return None


def differs_from(viewer: Viewer, change: ItemChange, current: Entity) -> bool:
    """Whether the item no longer has the earlier values that the change shows."""
    if change.action is Action.DELETED:
        return _comparable(content_of(viewer, current)) != _comparable(change.before)
    fields = fields_of(viewer, current)
    return _comparable({name: fields.get(name) for name in change.before}) != _comparable(
        change.before
    )


def takes_away(change: ItemChange) -> bool:
    """Whether an edit empties a field, shortens a list, drops words of a text or ends a repeat."""
    if change.action is not Action.UPDATED:
        return False
    model = kind_named(change.type).model
    for name, old in change.before.items():
        new, field = change.fields[name], model.model_fields.get(to_snake(name))
        if not old or isinstance(old, bool):
            continue
        if new is None or name == "rrule":
            return True
        if isinstance(old, list) and any(each not in new for each in old):
            return True
        is_text = field is not None and _IS_MARKDOWN in field.metadata
        if new == "" or (is_text and _words_in(old) - _words_in(new)):
            return True
    return False


def _words_in(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))


def _is_alike(seen: ItemChange, now: ItemChange) -> bool:
    left_open = set()
    if seen.action is Action.CREATED:
        # A new item that asks for no colour takes the one that is least used just then.
        left_open = {"color", *(name for name, value in seen.fields.items() if value is None)}
    return _essence(seen, left_open) == _essence(now, left_open)


def _essence(change: ItemChange, left_open: Set[str]) -> object:
    fields = _comparable({name: it for name, it in change.fields.items() if name not in left_open})
    return change.action, change.shared_space_id, fields, _comparable(change.before)


def _comparable(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Of a time of saving, such as `completedAt`, it matters only whether there is one."""
    return {name: bool(value) if name.endswith("At") else value for name, value in fields.items()}


def _subjects(work: Work) -> Iterator[tuple[str, str]]:
    for edit in work.edits:
        entity = edit.after or edit.before
        if isinstance(entity, PersonalValues):
            yield entity.item_type, entity.item_id
        elif entity and edit.kind.keeps_history and not isinstance(entity, TrashEntry):
            yield entity.TYPE, entity.id


def _change(work: Work, before: Entity | None, after: Entity | None) -> ItemChange | None:
    if (entity := after or before) is None:
        return None
    if before and after:
        action, old, new = Action.UPDATED, fields_of(work, before), fields_of(work, after)
        fields = {name: value for name, value in new.items() if value != old[name]}
        earlier = {name: old[name] for name in fields}
        if not fields:
            return None
    elif after:
        action, fields, earlier = Action.CREATED, content_of(work, after), {}
    else:
        action, fields, earlier = Action.DELETED, {}, content_of(work, entity)
    needed = () if isinstance(entity, Linkable) else kind_of(entity).trash.containers(entity)
    holders = items_at(work.committed, list(needed)).values()
    space_ids = (vars(each).get("shared_space_id") for each in (entity, *holders))
    return ItemChange(
        type=entity.TYPE,
        id=entity.id,
        action=action,
        title=title_of(work.committed, before) if before else title_of(work, entity),
        fields=fields,
        before=earlier,
        part_of=tuple(each.id for each in holders),
        shared_space_id=next(filter(None, space_ids), None),
    )

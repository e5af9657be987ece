"""What a first share would make visible, worked out as the move itself would."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from nexus_site.core.cache import ViewerCache
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind, kind_of
from nexus_site.core.space import Fact, Space
from nexus_site.core.viewer import Viewer
from nexus_site.features.comments.threads import count_on
from nexus_site.features.sharing.moving.contents import (
    can_leave_holder,
    key_of,
    labelled_with,
    with_followers,
)
from nexus_site.features.sharing.moving.following import title_of


class PreviewRow(NamedTuple):
    title: str
    remark: str


class PreviewGroup(NamedTuple):
    """The items of one kind."""

    kind: Kind[Any]
    # Without the parts of other items, such as changed occurrences, which have rows too.
    whole_count: int
    rows: list[PreviewRow]
    remarks: Counter[str]


class SharePreview(NamedTuple):
    groups: list[PreviewGroup]
    facts: tuple[Fact, ...]
    comment_count: int
    # What names the space and still stays private, with the reason.
    staying: list[PreviewRow]

    @property
    def lists(self) -> dict[str, list[PreviewRow]]:
        return {group.kind.type: group.rows for group in self.groups} | {"staying": self.staying}


_lists: ViewerCache[list[PreviewRow]] = ViewerCache(capacity=110_000)
_shown_sources: list[Callable[[Viewer, str], Iterable[Entity]]] = []


def add_shown_in_space(source: Callable[[Viewer, str], Iterable[Entity]]) -> None:
    """For items that stay with their owner, and that sharing their space shows all the same."""
    _shown_sources.append(source)


def preview_of(viewer: Viewer, subject: Entity) -> SharePreview:
    """The subject is a private space, or a container that is shared alone."""
    own, is_space = viewer.personal, isinstance(subject, Space)
    free, held = labelled_with(own, subject.id) if is_space else ([], [])
    going = {key_of(each): each for each in with_followers(own, [subject, *free])}
    leaving = [each for each in held if key_of(each) not in going and can_leave_holder(own, each)]
    going |= {key_of(each): each for each in with_followers(own, leaving)}
    shown = [each for each in going.values() if not isinstance(each, Space)]
    shown += [it for source in _shown_sources if is_space for it in source(own, subject.id)]
    preview = SharePreview(
        _groups(own, shown, {each.id for each in leaving}),
        subject.facts if isinstance(subject, Space) else (),
        count_on(own, [entity_id for _, entity_id in going]),
        [_staying(own, each) for each in held if key_of(each) not in going],
    )
    for name, rows in preview.lists.items():
        _lists.keep(own, _list_key(own, subject, name), rows)
    return preview


def rows_of(viewer: Viewer, subject: Entity, name: str) -> list[PreviewRow]:
    """One of the preview's `lists`. It is kept, since its pages are asked for one by one."""
    kept = _lists.find(viewer.personal, _list_key(viewer.personal, subject, name))
    return preview_of(viewer, subject).lists.get(name, []) if kept is None else kept


def _list_key(own: Viewer, subject: Entity, name: str) -> Hashable:
    return own.revision.number, subject.id, name


def _groups(own: Viewer, entities: Iterable[Entity], leaving_ids: set[str]) -> list[PreviewGroup]:
    by_kind = defaultdict(list)
    for entity in entities:
        by_kind[kind_of(entity)].append(entity)
    in_order = sorted(by_kind, key=lambda kind: (not kind.container, not kind.is_main, kind.label))
    return [_group(own, kind, by_kind[kind], leaving_ids) for kind in in_order]


def _group(
    own: Viewer, kind: Kind[Any], entities: list[Entity], leaving_ids: set[str]
) -> PreviewGroup:
    rows, remarks, count = [], Counter[str](), 0
    for entity in entities:
        is_whole = kind.as_target(entity).id == entity.id
        said = [kind.moving.remark(own, entity)]
        if entity.id in leaving_ids:
            said.append(f"moved from its {_holder_noun(entity)} to one of the space")
        count += is_whole
        remarks.update(filter(None, said))
        said.append("" if is_whole else "a changed occurrence")
        rows.append(PreviewRow(title_of(entity), "; ".join(filter(None, said))))
    rows.sort(key=lambda row: (not row.remark, row.title.casefold()))
    return PreviewGroup(kind, count, rows, remarks)


def _staying(own: Viewer, entity: Entity) -> PreviewRow:
    obstacle = kind_of(entity).moving.obstacle(own, entity)
    return PreviewRow(title_of(entity), obstacle or f"part of a private {_holder_noun(entity)}")


def _holder_noun(entity: Any) -> str:
    return str(entity.holders[-1][0]).lower()

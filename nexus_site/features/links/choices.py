"""Items offered as the target of a link, described so that no two look the same."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from nexus_site.core.kinds import kind_named
from nexus_site.core.reference import Reference
from nexus_site.core.viewer import Viewer
from nexus_site.web import formats


def told_apart(viewer: Viewer, references: Sequence[Reference]) -> list[Reference]:
    """Each detail names the kind. Twins add when they were made, and then a number."""
    described = [_with_kind(reference) for reference in references]
    twins = _twins(described)
    described = [_dated(viewer, each) if _look(each) in twins else each for each in described]
    twins = _twins(described)
    seen: Counter[tuple[str, str]] = Counter()
    for index, each in sorted(enumerate(described), key=lambda pair: pair[1].id):
        if (look := _look(each)) in twins:
            seen[look] += 1
            described[index] = replace(each, detail=f"{each.detail} ({seen[look]})")
    return described


def _look(reference: Reference) -> tuple[str, str]:
    return reference.title.casefold(), reference.detail


def _twins(references: Sequence[Reference]) -> set[tuple[str, str]]:
    return {look for look, uses in Counter(map(_look, references)).items() if uses > 1}


def _with_kind(reference: Reference) -> Reference:
    kind = reference.type.capitalize()
    if kind.lower() in reference.detail.lower():
        return reference
    return replace(reference, detail=f"{kind} · {reference.detail}")


def _dated(viewer: Viewer, reference: Reference) -> Reference:
    entity = kind_named(reference.type).repository.find(viewer, reference.id)
    if entity is None:
        return reference
    created = formats.when(entity.created_at, viewer)
    return replace(reference, detail=f"{reference.detail} · Created: {created}")

"""What the rest of Nexus is told of a space's facts. None of it holds a masked value."""

from collections.abc import Iterator

from nexus_site.core.history_words import Phrase, say
from nexus_site.core.space import Fact, Space
from nexus_site.core.viewer import Viewer
from nexus_site.features.expiries.expiry import Expiring, expiry_words
from nexus_site.reads.spaces import spaces


def searchable_lines(space: Space) -> Iterator[str]:
    for fact in space.facts:
        yield f"{fact.category} {fact.label}: {'' if fact.is_masked else fact.value}".strip()


def fact_expiries(space: Space) -> list[Expiring]:
    return list(filter(None, map(_expiry, space.facts)))


def fact_words(viewer: Viewer, before: Space, after: Space) -> Iterator[Phrase]:
    old, new = ({fact.name: fact for fact in space.facts} for space in (before, after))
    for name, fact in new.items():
        if name in old:
            yield from _change_words(viewer, after.id, old[name], fact)
        else:
            yield say("Fact {} added", fact.label)
    yield from (say("Fact {} removed", old[name].label) for name in old if name not in new)


def _change_words(viewer: Viewer, space_id: str, old: Fact, new: Fact) -> Iterator[Phrase]:
    if old.value != new.value:
        if old.is_masked or new.is_masked or not _is_on_show(viewer, space_id, new):
            yield say("{} changed", new.label)
        else:
            values = old.value or "nothing", new.value or "nothing"
            yield say("{} changed from {} to {}", new.label, *values)
    if old.is_masked != new.is_masked:
        yield say("{} masked" if new.is_masked else "{} no longer masked", new.label)
    yield from expiry_words(viewer, _expiry(old), _expiry(new))


def _is_on_show(viewer: Viewer, space_id: str, fact: Fact) -> bool:
    """Masking hides earlier values too. Facts have no ids, so any masked one may be this one."""
    current = (space for space in spaces.by_title(viewer) if space.id == space_id)
    facts = [each for space in current for each in space.facts]
    is_there = any(each.name == fact.name for each in facts)
    return is_there and not any(each.is_masked for each in facts)


def _expiry(fact: Fact) -> Expiring | None:
    title = ": ".join(filter(None, fact.name))
    return Expiring(title, fact.expires_on, fact.notice_days) if fact.expires_on else None

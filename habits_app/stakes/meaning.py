"""What a group has agreed that a point means. It is one of the facts of its space."""

from nexus_site.core.space import Fact, Space

MEANING_LABEL = "A point means"


def point_meaning(group: Space) -> Fact | None:
    named = (each for each in group.facts if each.label.casefold() == MEANING_LABEL.casefold())
    return next((each for each in named if each.value and not each.is_masked), None)

"""The words that name a type, a priority or a tag."""

import re

from nexus_site.features.phrases.facts import Facts, Present, wording
from nexus_site.lib.fields import MAX_TAG_LENGTH


def _type(found: re.Match[str], _: Present) -> Facts:
    name = found["type"].upper()
    return Facts(type_name={"TODO": "TASK", "REMIND": "REMINDER"}.get(name, name))


def _tag(found: re.Match[str], _: Present) -> Facts | None:
    """One with no letter is a number, as in "Fix issue #12"."""
    return Facts(tag=found["tag"]) if any(map(str.isalpha, found["tag"])) else None


# These count only as the first words.
OPENINGS = [
    wording("(?P<type>event|task|todo|reminder|note):", _type),
    wording("(?P<type>remind) me", _type),
]
WORDINGS = [
    wording("p(?P<level>[1-5])", lambda found, _: Facts(priority=int(found["level"]))),
    wording(rf"#(?P<tag>[^\s\x00#,.;!?]{{1,{MAX_TAG_LENGTH}}})", _tag),
]

"""EXRULE, which RFC 5545 dropped and which older programs and Android still write."""

from collections.abc import Iterable
from contextlib import suppress

from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.recurrence import Rule

MAX_EXCLUSION_RULES = 10


def exclusion_rules(lines: Iterable[Property | None]) -> list[Rule]:
    """Those among the lines that can be used."""
    rules = []
    for line in lines:
        if line and line.name == "EXRULE":
            with suppress(InvalidInput):
                rules.append(Rule.parse(line.text))
    return rules[:MAX_EXCLUSION_RULES]

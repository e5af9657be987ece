"""A rule as other programs expect it."""

from dataclasses import replace
from datetime import datetime, time, tzinfo

from nexus_site.lib.moments import Moment, is_day, is_instant, local_date, resolve, wall_clock
from nexus_site.lib.recurrence.rule import Rule


def rule_for_start(rule: Rule, start: Moment, zone: tzinfo) -> Rule:
    """UNTIL takes the form of the start (RFC 5545, 3.3.10)."""
    if (until := rule.until) is None:
        return rule
    if is_day(start):
        return replace(rule, until=local_date(until, zone))
    if is_day(until):
        until = datetime.combine(until, time(23, 59, 59))
    return replace(rule, until=(resolve if is_instant(start) else wall_clock)(until, zone))

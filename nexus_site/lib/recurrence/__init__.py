"""Repeat rules (RFC 5545 3.3.10), for events, tasks and reminders alike."""

from nexus_site.lib.recurrence.rule import Frequency, Rule, RuleText, Weekday
from nexus_site.lib.recurrence.schedule import Schedule
from nexus_site.lib.recurrence.words import describe

__all__ = ["Frequency", "Rule", "RuleText", "Schedule", "Weekday", "describe"]

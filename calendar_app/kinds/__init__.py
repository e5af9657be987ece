"""Calendars and events, as they are declared to shared code."""

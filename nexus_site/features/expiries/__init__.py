"""Dates on which a file or a fact runs out: on the calendar, on Today, and as a notification."""

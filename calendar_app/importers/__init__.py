"""The files that become events: iCalendar, and tables."""

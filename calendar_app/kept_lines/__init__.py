"""The iCalendar lines that an event keeps as they came, and what its edits do to them."""

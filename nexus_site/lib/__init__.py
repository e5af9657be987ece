"""What knows no storage: time, recurrence, iCalendar, Markdown, file formats and outbound calls."""

"""The lines and components that iCalendar and vCard files are made of (RFC 5545, 3.1)."""

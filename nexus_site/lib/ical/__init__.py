"""iCalendar (RFC 5545) as text, components and values. It knows none of our entities."""

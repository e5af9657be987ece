"""Path converters. Import this before a pattern that uses one."""

from datetime import date

from django.urls import register_converter

from nexus_site.lib.moments import normalised


class DayConverter:
    regex = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return normalised(date.fromisoformat(value))

    def to_url(self, value: date) -> str:
        return value.isoformat()


register_converter(DayConverter, "day")

"""What today/rows.html prints, worked out beforehand so that its loop has little to do."""

from typing import Any

from nexus_site.features.today.agenda import Section
from nexus_site.features.today.rows import Row
from nexus_site.web import formats
from nexus_site.web.rendering import icon
from nexus_site.web.reversing import url_of


def printed_rows(section: Section, limit: int, next_row: Row | None) -> list[dict[str, Any]]:
    """The first rows, and the now-line if it falls among them."""
    rows = [_printed(section, row, row is next_row) for row in section.rows[:limit]]
    if section.name == "today" and rows and (position := section.now_position) <= len(rows):
        viewer = section.rows[0].viewer
        rows.insert(position, {"is_now_line": True, "time": formats.clock(viewer.now, viewer)})
    return rows


def _printed(section: Section, row: Row, is_next: bool) -> dict[str, Any]:
    line, entry = row.line, row.entry
    states = {
        " day-row--behind": row.is_behind,
        " day-row--struck": entry.is_done or entry.is_cancelled,
        " day-row--next": is_next,
    }
    checklist = line.checklist if line.checklist and line.checklist.total else None
    return {
        "is_now_line": False,
        "id": f"{section.name}-{row.key}",
        "states": "".join(state for state, holds in states.items() if holds),
        "time": row.time,
        "title": entry.title,
        "url": entry.url,
        "color": str(entry.color),
        "icon": icon(line.icon),
        "is_deadline": line.is_deadline,
        "is_done": entry.is_done,
        "is_blocked": line.is_blocked,
        "is_repeating": entry.is_repeating,
        "priority": line.priority,
        "priority_color": line.priority_color,
        "lateness": row.lateness,
        "effort": formats.duration(line.effort_minutes) if line.effort_minutes else "",
        "label": line.label,
        "label_color": line.label_color,
        "label_names_kind": bool(line.icon) and not line.label_color,
        "details": row.details,
        "has_marks": any((checklist, row.link_count, line.is_blocked, entry.is_repeating)),
        "checklist": checklist,
        "link_count": row.link_count,
        "tick_url": entry.tick_url,
        "has_actions": any((line.can_move_to_today, line.snooze_url, line.done_url)),
        "move_url": _move_url(row) if line.can_move_to_today else "",
        "snooze_url": line.snooze_url,
        "done_url": line.done_url,
        "version": str(entry.entity.version),
    }


def _move_url(row: Row) -> str:
    return url_of("move-to-today", row.entry.entity.TYPE.lower(), row.entry.id)

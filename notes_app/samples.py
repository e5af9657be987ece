"""The notes of the sample week."""

from nexus_site.lib.fields import Color
from notes_app.note import Note

_LAUNCH_PLAN = """\
The new site goes live **next Tuesday**. One page, one message. \
We show it first at the [[Team demo]].

## Decisions

- Pricing ships with the launch.
- Old links keep working through `redirects.txt`.
- ==All copy is frozen on Friday at noon.==

## Before we go live

- [x] Agree on the headline
- [ ] Finish [[Write launch post]]
- [ ] Try sign-up on a slow connection
"""
_MARKDOWN_TIPS = """\
Write `**bold**`, `*italic*` or `==marked==`.

1. Start a line with `#` for a heading.
2. Start one with `- [ ]` for a checklist.
3. Type `[[` to link to anything, such as the [[Launch plan]].
4. Tables and fenced code work too.
"""
_PACKING = "- [x] Train tickets\n- [x] Book the cabin\n- [ ] Walking boots\n- [ ] Tide table"
_LUNCH = "- Noodle bar by the station\n- Canal bakery\n- Market hall, on Fridays"
_GARDEN = "Basil and thyme like the sunny rail.\n\nSow more rocket every three weeks."


def sample_notes() -> list[Note]:
    return [
        Note.checked(title=title, body=body, color=color, tags=[tag], is_pinned=is_pinned)
        for title, body, color, tag, is_pinned in (
            ("Balcony garden", _GARDEN, Color.LIME, "home", False),
            ("Lunch spots", _LUNCH, Color.ORANGE, "food", False),
            ("Writing in Markdown", _MARKDOWN_TIPS, Color.VIOLET, "tips", False),
            ("Coast weekend", _PACKING, Color.GREEN, "travel", True),
            ("Launch plan", _LAUNCH_PLAN, Color.AMBER, "launch", True),
        )
    ]

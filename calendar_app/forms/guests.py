"""An event's guests: a row for each, and a box in which more are typed. Both post the same text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django import forms
from django.utils.safestring import SafeString

from calendar_app.invitations.inviting import AskedGuest
from calendar_app.kept_lines.guests import Attendee
from nexus_site.web.rendering import render_html

_OPTIONAL = " (optional)"
# Mail programs copy a list as `"Lee, Sam" <sam@example.org>; kim@example.org`.
_ENTRY = re.compile(r'(?:"[^"]*"|[^,;\n])+')


class GuestRow(NamedTuple):
    text: str
    label: str
    detail: str
    is_optional: bool


def guest_text(guest: Attendee) -> str:
    return f"@{guest.username}" if guest.username else guest.email or guest.address


def guest_texts(guests: Iterable[Attendee]) -> list[str]:
    return [guest_text(each) + _OPTIONAL * each.is_optional for each in guests]


def guest_row(guest: Attendee) -> GuestRow:
    detail = guest.email if guest.email and guest.email != guest.label else ""
    return GuestRow(guest_text(guest), guest.label, detail, guest.is_optional)


def asked_guests(posted: Iterable[str], present: Sequence[Attendee] = ()) -> list[AskedGuest]:
    return [asked for _, asked in _read(posted, present)]


def _read(posted: Iterable[str], present: Sequence[Attendee]) -> Iterator[tuple[str, AskedGuest]]:
    """A guest who is there already is taken as they are, whatever a file has called them."""
    known = {guest_text(each): each for each in present}
    for value in posted:
        for entry in [value] if value.removesuffix(_OPTIONAL) in known else _entries(value):
            text = entry.removesuffix(_OPTIONAL)
            asked = AskedGuest(address=known[text].address) if text in known else _asked(text)
            yield text, asked._replace(is_optional=text != entry)


def _entries(value: str) -> Iterator[str]:
    for entry in filter(None, map(str.strip, _ENTRY.findall(value))):
        words = entry.split()
        yield from words if all("@" in word for word in words) else [entry]


def _asked(text: str) -> AskedGuest:
    name, bracket, address = text.rpartition("<")
    if bracket and address.endswith(">"):
        return AskedGuest(email=address[:-1], name=name.strip(' "'))
    if text.startswith("@") or "@" not in text:
        return AskedGuest(username=text.removeprefix("@"))
    return AskedGuest(email=text)


class _GuestRows(forms.SelectMultiple):
    def __init__(self, present: Sequence[Attendee], event_query: str) -> None:
        super().__init__()
        self.present, self.event_query = present, event_query
        # Whomever this names goes back into the box, to be put right.
        self.refusal = ""

    def format_value(self, value: Any) -> list[str]:  # type: ignore[override]
        return list(value or ())

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        known = {each.address: each for each in self.present}
        rows, refused = {}, []
        for text, asked in _read(self.format_value(value), self.present):
            if guest := known.get(asked.address or ""):
                rows[text] = guest_row(guest)._replace(is_optional=asked.is_optional)
            elif f"“{asked.username or asked.email}”".casefold() in self.refusal.casefold():
                refused.append(text + _OPTIONAL * asked.is_optional)
            else:
                label = asked.username or asked.name or asked.email or text
                detail = asked.email if asked.name else ""
                rows[text] = GuestRow(text, label, detail or "", asked.is_optional)
        context = {"name": name, "attrs": attrs, "rows": rows.values(), "typed": ", ".join(refused)}
        return render_html(
            "invitations/guest_rows.html", context | {"event_query": self.event_query}
        )


class GuestsField(forms.Field):
    """It cleans to what `guest_list` takes."""

    def __init__(self, present: Sequence[Attendee] = (), event_query: str = "") -> None:
        super().__init__(label="Guests", required=False, widget=_GuestRows(present, event_query))
        self.present = present

    def to_python(self, value: Any) -> list[AskedGuest]:
        return asked_guests(value or (), self.present)

"""Content lines (RFC 5545, 3.1). Values stay as written, so that nothing is lost on the way out."""

import quopri
import re
from collections.abc import Iterable
from typing import NamedTuple, Self

from icalendar.parser import dquote, rfc_6868_escape, rfc_6868_unescape

from nexus_site.lib.fields import plain_text
from nexus_site.lib.text_files import encoding_named, read_text

MAX_LINE_BYTES = 75
_ZONE_LENGTH = 200

_HEAD = re.compile(r'([A-Za-z0-9_.-]+)[ \t]*((?:;(?:"[^"]*+"|[^":])*+)?):')
_HEAD_WITH_STRAY_QUOTE = re.compile(r"([A-Za-z0-9_.-]+)(;[^:]*):")
_TIME_NAMES = {"DTSTART", "DTEND", "RECURRENCE-ID", "EXDATE", "RDATE"}
# As in DTSTART:TZID=Europe/Berlin:20270322T190000.
_PARAMETER_AS_VALUE = re.compile(r"(?:TZID|VALUE)=", re.IGNORECASE)
# As in TZID=GMT+05:30:20270322T190000, where the zone's own colon needed quotes.
_ZONE_WITH_COLON = re.compile(r'([^"]*;TZID=)([^";]*[+-]\d\d?)', re.IGNORECASE)
_REST_OF_ZONE = re.compile(r'(\d\d(?:\D[^":;]*)?):(\d{8}.*)')
_PARAMETER = re.compile(r';([^=;]*+)=?((?:"[^"]*+"|[^;])*+)')
_ESCAPE = re.compile(r'\\([\\;,:"nN])')
_LIST_ITEM = re.compile(r"(?:\\.?|[^,\\])++")


class Property(NamedTuple):
    """One line. `value` and `parameters` (`;A=1;B="2"`) are still escaped."""

    name: str
    value: str
    parameters: str = ""

    @classmethod
    def parse(cls, line: str) -> Self | None:
        head = _HEAD.match(line) or _HEAD_WITH_STRAY_QUOTE.match(line)
        if not head:
            return None
        name, value = head[1].upper(), line[head.end() :]
        parsed = cls(name, value, head[2])
        is_odd_time = name in _TIME_NAMES and (":" in value or "=" in value)
        return parsed._with_colons_mended() if is_odd_time else parsed

    def _with_colons_mended(self) -> Self:
        parameters, value = self.parameters, self.value
        if _PARAMETER_AS_VALUE.match(value):
            misplaced, _, value = value.partition(":")
            parameters += f";{misplaced}"
        if (rest := _REST_OF_ZONE.fullmatch(value)) and (
            zone := _ZONE_WITH_COLON.fullmatch(parameters[-_ZONE_LENGTH:])
        ):
            opening = parameters.removesuffix(zone[2])
            parameters, value = f'{opening}"{zone[2]}:{rest[1]}"', rest[2]
        return self._replace(parameters=parameters, value=value)

    @classmethod
    def of_text(cls, name: str, text: str) -> Self:
        return cls(name, escaped(text))

    @classmethod
    def of_texts(cls, name: str, texts: Iterable[str]) -> Self:
        return cls(name, ",".join(map(escaped, texts)))

    @property
    def text(self) -> str:
        if self.parameters and self.parameter("ENCODING").upper() == "QUOTED-PRINTABLE":
            # From vCalendar 1.0, which old phones and Outlook's .vcs files still write.
            data = quopri.decodestring(_unescaped(self.value).encode())
            return read_text(data, encoding_named(self.parameter("CHARSET")))
        return _unescaped(self.value)

    @property
    def texts(self) -> list[str]:
        return [_unescaped(item) for item in _LIST_ITEM.findall(self.value)]

    @property
    def token(self) -> str:
        """The value as a keyword, such as CANCELLED."""
        return self.value.strip().upper()

    def parameter(self, name: str) -> str:
        for found, value in _PARAMETER.findall(self.parameters):
            if found.strip().upper() == name:
                return rfc_6868_unescape(value.replace('"', "")).strip()
        return ""

    def raw_parameters(self) -> dict[str, str]:
        """Values as they are written, with their quotes."""
        found = _PARAMETER.findall(self.parameters)
        return {name.strip().upper(): value for name, value in found if name.strip()}

    def with_parameter(self, name: str, text: str) -> Self:
        value = dquote(rfc_6868_escape(plain_text(text)))
        return self._replace(parameters=f"{self.without(name).parameters};{name}={value}")

    def without(self, *names: str) -> Self:
        if not self.parameters:
            return self
        found = _PARAMETER.finditer(self.parameters)
        kept = (match[0] for match in found if match[1].strip().upper() not in names)
        return self._replace(parameters="".join(kept))

    def __str__(self) -> str:
        return f"{self.name}{self.parameters}:{self.value}"


def folded(line: str) -> bytes:
    """The line as it goes into a file. Whatever it holds, it cannot start another line."""
    data = plain_text(line).replace("\n", "\\n").encode()
    if len(data) <= MAX_LINE_BYTES:
        return data + b"\r\n"
    pieces, start, room = [], 0, MAX_LINE_BYTES
    while len(data) - start > room:
        end = start + room
        while data[end] & 0xC0 == 0x80:  # Never fold inside a character.
            end -= 1
        pieces.append(data[start:end])
        start, room = end, MAX_LINE_BYTES - 1
    return b"\r\n ".join([*pieces, data[start:]]) + b"\r\n"


def escaped(text: str) -> str:
    text = plain_text(text).replace("\\", "\\\\")
    return text.replace(";", "\\;").replace(",", "\\,").replace("\n", "\\n")


def _unescaped(value: str) -> str:
    if "\\" not in value:
        return value
    return _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], value)

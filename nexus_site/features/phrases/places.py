"""Where an event is, among the words that say nothing else."""

import re

from nexus_site.features.phrases.calendar_words import MONTH, WEEKDAY
from nexus_site.features.phrases.facts import Clause, Facts
from nexus_site.features.phrases.words import DASH, FLAGS

_ROOM = (
    "(?:(?:board|class)?room|rm|hall|office|building|lab|studio|suite|kitchen|lobby|park|library"
    "|caf(?:e|\u00e9|eteria)|canteen|auditorium|theat(?:re|er)|gym|garden|town|lounge|cent(?:re|er))"
)
_SERVICE = r"(?:zoom|(?:ms\s|microsoft\s)?teams|google\smeet|skype|webex|facetime|discord|slack)\b"
_LEAD = re.compile(
    rf"(?<!\S)\\?(?:(?:at|@|location:|loc:|where:)\s+|(?:on|via|over)\s+(?={_SERVICE})"
    rf"|in\s+(?=(?-i:(?:the\s)?[A-Z])|(?:\w+\s){{0,3}}{_ROOM}\b)|(?=(?:room|rm)\s\d))(?=[^\s\x00])",
    FLAGS,
)
_END = re.compile(
    rf"[;!?(\x00]|,(?!\s(?-i:[A-Z0-9]))|\s\s|\.?\s*$|\s[/#+\\]"
    rf"|\s(?:with|w/|for|to|about|re|if|when|unless|after|before|except|or|{DASH})\s",
    FLAGS,
)
_NO_PLACE = re.compile(
    rf"(?:{MONTH}|{WEEKDAY}|least|last|first|once|all|some\spoint|risk|progress|person|q[1-4]"
    r"|english|french|german|spanish|night|dawn|dusk|sunset|sunrise)\b(?!\s(?-i:[A-Z]))"
    r"|[\d:.]+\s*(?:[ap]\.?m\b|$|[-%])|the\s(?:latest|earliest|same|end|start)\b",
    FLAGS,
)
_PHRASAL = re.compile(
    r"\b(?:look(?:ing)?|good|bad|aim|check|log|sign|hand|fill|dial|drop|stand|sit|tune|move|weigh"
    r"|intro|invest(?:ing)?|interest|women|trends|advances|changes?|bugs?)\s+$",
    FLAGS,
)
# In "Call Frank at Acme" the firm is Frank's, and the caller stays at home.
_REMOTE = re.compile(r"\W*(?:call|phone|ring|e-?mail|text|message)\s(?!with|at|on|in)\w", FLAGS)


def place_in(rest: str) -> Clause | None:
    """`rest` has other clauses blotted out. A clause that begins with a backslash is escaped."""
    is_remote = _REMOTE.match(rest)
    for lead in _LEAD.finditer(rest):
        start, at = lead.span()
        if is_remote and lead[0].lower().startswith("at"):
            continue
        if _PHRASAL.search(rest, max(0, start - 12), start):
            continue
        closing = _END.search(rest, at)
        place = rest[at : closing.start() if closing else None].rstrip(" ,")
        if place and not _NO_PLACE.match(place) and re.search(r"\w", rest[:start]):
            return Clause(start, at + len(place), Facts(place=place))
    return None

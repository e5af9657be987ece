"""Reads a subject such as "[RFC PATCH net v2 1/3] Fix the leak"."""

import re
from dataclasses import dataclass

_REPLY = re.compile(
    r"(?:re|aw|sv|odp|antw|回复|回覆|答复)\s*(?:\[\d+\]|\^\d+)?\s*[:\uff1a]|re\s", re.I
)
_FORWARD = re.compile(r"fwd?\s*:", re.I)
# One level of nesting is read, as in "[PATCH [net] v2]".
_BRACKETS = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\s*:?")
_NUMBERING = re.compile(
    r"(?<![\d./])(\d{1,4})\s*(?:/|\sof\s)\s*(\d{1,4}|[nx?]{1,3})(?![\w./])", re.I
)
_VERSION = re.compile(r"(?:^|(?<=[\s,_-])|(?<=patch)|(?<=rfc))v\.?(\d{1,3})(?![\d.])", re.I)
_VERSION_IN_TITLE = re.compile(r"\s*[(\[]v(\d{1,3})[)\]]", re.I)
_WORD = re.compile(r"[^\s,\[\]]+")
_MARKERS = re.compile(r"(?:patch(?:es|set)?|rfc|resend|resent|repost|[\W_])+", re.I)


@dataclass(frozen=True, slots=True)
class PatchSubject:
    # Without "Re:" and the brackets before it.
    title: str
    is_reply: bool = False
    # 0 is a cover letter's number. None means that the subject has no numbering.
    number: int | None = None
    # 0 means that the subject does not say.
    total: int = 0
    version: int | None = None
    is_rfc: bool = False
    is_resend: bool = False
    # The other words in the brackets, such as a tree's name.
    labels: tuple[str, ...] = ()


def parse_subject(subject: str) -> PatchSubject:
    title, tags, is_reply = subject.strip(), [], False
    while found := _REPLY.match(title) or _FORWARD.match(title) or _BRACKETS.match(title):
        is_reply = is_reply or found.re is _REPLY
        if found.re is _BRACKETS:
            tags.append(found[1])
        title = title[found.end() :].lstrip()
    words = " ".join(tags)
    numbering = _NUMBERING.search(words)
    words = _NUMBERING.sub(" ", words)
    version = _VERSION.search(words) or _VERSION_IN_TITLE.search(title)
    labels = _WORD.findall(_VERSION.sub(" ", words))
    return PatchSubject(
        title=title,
        is_reply=is_reply,
        number=int(numbering[1]) if numbering else None,
        total=int(numbering[2]) if numbering and numbering[2].isdigit() else 0,
        version=int(version[1]) if version else None,
        is_rfc="rfc" in words.lower(),
        is_resend=bool(re.search("resen[dt]|repost", words, re.I)),
        labels=tuple(each for each in labels if not _MARKERS.fullmatch(each.lower()))[:8],
    )


def folded_title(title: str) -> str:
    """What stays of a title from one revision to the next."""
    return " ".join(re.findall(r"\w+", _VERSION_IN_TITLE.sub("", title).casefold()))

"""What grouping needs to know of one message, so that its text is read only once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from mail_app.parsing import ParsedMessage
from mail_app.patches.diffs import (
    DiffSummary,
    commit_message,
    diff_start,
    pull_source,
    summarise_diff,
    summarise_diffstat,
)
from mail_app.patches.subjects import PatchSubject, parse_subject
from mail_app.patches.trailers import Trailer, mailbox_of, trailers_in, trailers_of_reply

# Gerrit's Change-Id names one patch, and stands in its commit message. b4's names a series.
_CHANGE_ID = re.compile(r"^change-id: *(\S{8,200})[ \t]*$", re.I | re.M)
_NAMED = re.compile(r"^(?:cc|[\w-]{1,30}-by): [^<\n]{0,200}<([^<>\s]{3,200})>", re.I | re.M)
# These repeat a patch to say that a maintainer has taken it.
_NOTICE = re.compile(r'\.patch (?:added to|removed from) |^\[tip: ?\S+\]|^Patch ".*" has been')


class MessageRole(StrEnum):
    PATCH = "patch"
    COVER = "cover"
    PULL = "pull"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class MessageFacts:
    key: str
    message_id: str
    # The keys of its ancestors, nearest first, whether or not they have arrived.
    ancestors: tuple[str, ...]
    sender_name: str
    sender: str
    date: datetime
    subject: str
    parsed: PatchSubject
    role: MessageRole = MessageRole.OTHER
    diff: DiffSummary | None = None
    trailers: tuple[Trailer, ...] = ()
    change_id: str = ""
    pull_source: str = ""
    # The mailboxes in its To and Cc, and in a patch's Cc and other trailers.
    named: tuple[str, ...] = ()


def facts_of(
    message: ParsedMessage, key: str, ancestors: tuple[str, ...], date: datetime
) -> MessageFacts:
    subject, body = parse_subject(message.subject), message.body
    named = [each.email for each in (*message.to, *message.cc)]
    facts = MessageFacts(
        key, message.message_id, ancestors, *message.sender, date, message.subject, subject
    )
    if subject.is_reply or _NOTICE.search(message.subject):
        return replace(facts, trailers=trailers_of_reply(body, key), named=_mailboxes(named))
    start = diff_start(body)
    source, text = pull_source(body[:start]), commit_message(body)
    if subject.number == 0:
        role, diff = MessageRole.COVER, None
    elif start is not None:
        role = MessageRole.PULL if source else MessageRole.PATCH
        diff = summarise_diff(body[start:])
    elif source:
        role, diff = MessageRole.PULL, summarise_diffstat(body)
    else:
        role, diff = MessageRole.OTHER, None
    change_id = _CHANGE_ID.search(body, 0 if diff is None else len(text))
    return replace(
        facts,
        role=role,
        diff=diff,
        trailers=trailers_in(text) if diff else trailers_of_reply(body, key),
        change_id=change_id[1] if change_id else "",
        pull_source=source,
        named=_mailboxes(named + _NAMED.findall(text)[:100]),
    )


def changed_files(messages: Iterable[MessageFacts]) -> set[str]:
    return {path for each in messages if each.diff for path in each.diff.files}


def _mailboxes(addresses: list[str]) -> tuple[str, ...]:
    return tuple(sorted(set(map(mailbox_of, addresses))))

"""Patch mail, written as shortly as a test needs it."""

from datetime import timedelta

from mail_app.parsing import parse_message
from mail_app.patches.facts import facts_of
from mail_app.patches.grouping import group_series
from mail_app.patches.series import series_of
from mail_app.store.rows import message_key
from tests.mail_app.mail import START, message

DAY = 24 * 60
MAINTAINERS = b"""NETWORK
M:\tMax Moe <max@example.org>
S:\tMaintained
F:\tnet/
X:\tnet/wifi/

WI-FI
R:\tBob Roe <bob@example.org>
S:\tOdd Fixes
F:\tnet/wifi/

SOUND
L:\tsound@example.org
N:\taudio
"""


def diff(path="src/main.c", added=1, word="new"):
    lines = "".join(f"+{word} {each}\n" for each in range(added))
    return (
        f"diff --git a/{path} b/{path}\nindex 1111111..2222222 100644\n--- a/{path}\n+++ b/{path}\n"
        f"@@ -1,2 +1,{added + 1} @@\n first\n-old\n{lines}"
    )


def mail(name, subject, *references, body="Hello.", sender="Ann Lee", minute=0, headers=""):
    at = START + timedelta(minutes=minute)
    return message(
        name, *references, subject=subject, body=body, sender=sender, at=at, headers=headers
    )


def patch(name, subject, *references, path="src/main.c", added=1, notes="", **more):
    text = f"Why.\n\nSigned-off-by: Ann Lee <ann@example.org>\n---\n{notes}\n"
    return mail(name, subject, *references, body=text + diff(path, added) + "-- \n2.40", **more)


def reply(name, *references, body="Thanks.", sender="Bob Roe", minute=60, **more):
    return mail(name, "Re: [PATCH] x", *references, body=body, sender=sender, minute=minute, **more)


def sent(name, tag="PATCH", *references, titles=("One", "Two"), title="Tidy up", minute=0, **more):
    """A cover letter `name`, and its patches `name1`, `name2` and so on."""
    total, text = len(titles), more.pop("cover", "Hello.")
    common = {key: more[key] for key in ("sender", "headers") if key in more}
    subject = f"[{tag} 0/{total}] {title}"
    return [mail(name, subject, *references, body=text, minute=minute, **common)] + [
        patch(f"{name}{n}", f"[{tag} {n}/{total}] {each}", *references, name, minute=minute, **more)
        for n, each in enumerate(titles, 1)
    ]


def key(name):
    return message_key(f"{name}@example.org")


def grouped(raws):
    facts = [
        facts_of(
            it, message_key(it.message_id), tuple(map(message_key, it.references[::-1])), it.date
        )
        for it in map(parse_message, raws)
    ]
    return [series_of(each) for each in group_series(facts)]


def names(series):
    """Such as "c c1 c2": its cover letter and its patches."""
    ids = [series.lead_message_id] * series.has_cover + [it.message_id for it in series.patches]
    return " ".join(each.partition("@")[0] for each in ids)

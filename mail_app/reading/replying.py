"""The `mailto:` address that answers a message to all (RFC 6068). Nexus itself sends nothing."""

import re
from urllib.parse import quote, urlencode

from mail_app.parsing import MADE_UP_ID_DOMAIN, ParsedMessage

# What a header holds must not begin another header, nor name a second address.
_PLAIN_ADDRESS = re.compile(r'[^\s<>(),;:"\\@\x00-\x1f\x7f]+@[\w.-]+')
_PLAIN_ID = re.compile(r"[^\s<>\x00-\x1f\x7f]+")
_MAX_COPIES = 100
_NEAREST_REFERENCES = 2


def reply_url(message: ParsedMessage) -> str:
    to = [it.email for it in message.reply_to or [message.sender]]
    others = (it.email for it in (message.sender, *message.to, *message.cc) if it.email not in to)
    copies = list(filter(_PLAIN_ADDRESS.fullmatch, dict.fromkeys(others)))[:_MAX_COPIES]
    subject = " ".join("".join(it if it.isprintable() else " " for it in message.subject).split())
    has_id = _PLAIN_ID.fullmatch(message.message_id) and MADE_UP_ID_DOMAIN not in message.message_id
    # The first and the nearest are enough to thread it, and an address can be only so long.
    ancestors = [*message.references[:1], *message.references[1:][-_NEAREST_REFERENCES:]]
    references = filter(_PLAIN_ID.fullmatch, [*ancestors, message.message_id] if has_id else ())
    headers = {
        "In-Reply-To": f"<{message.message_id}>" if has_id else "",
        "References": " ".join(f"<{each}>" for each in references),
        "Cc": ",".join(copies),
        "Subject": subject if subject.lower().startswith("re:") else f"Re: {subject}",
    }
    query = urlencode({name: it for name, it in headers.items() if it}, safe="@,", quote_via=quote)
    return f"mailto:{quote(','.join(filter(_PLAIN_ADDRESS.fullmatch, to)), safe='@,')}?{query}"

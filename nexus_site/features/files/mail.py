"""Takes an .eml file apart into its headers, the parts of its text, and its attachments."""

import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email import message_from_bytes, policy
from email.errors import CloseBoundaryNotFoundDefect
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from pathlib import PurePosixPath
from typing import cast

from nexus_site.features.files.file import tidy_name
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.mail_text import header_text, part_text, unwrapped
from nexus_site.lib.text_files import UTF_8, Decoder, detect_encoding, plain_bytes

MAX_PARTS = 500
MAX_HEADER_LENGTH = 4000

_FIELD = re.compile(rb"[!-9;-~]+:|From ")
_KNOWN = re.compile(rb"^(from|to|subject|date|message-id|mime-version|received):", re.I | re.M)
_MAILBOX_ENTRY = re.compile(rb"^From \S+ .*\d\d:\d\d.*\n[!-9;-~]+:", re.M)
_BINARY = re.compile(rb"^content-transfer-encoding: *binary", re.I | re.M)
_CONTENT_TYPE = re.compile(rb"^content-type:", re.I | re.M)


@dataclass(frozen=True)
class MailAttachment:
    name: str
    content: bytes
    content_id: str = ""
    is_inline: bool = False


@dataclass(frozen=True)
class Text:
    content: str
    is_html: bool


@dataclass
class Mail:
    # Decoded and on one line, by their names in lower case.
    headers: dict[str, str]
    # In the order in which a mail program shows them.
    parts: list[Text | MailAttachment] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def sent_at(self) -> datetime | None:
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(self.headers.get("date", ""))
        return None


def looks_like_mail(head: bytes, file_name: str) -> bool:
    """Servers put many lines before the sender, so the name may have to help."""
    headers = plain_bytes(head, UTF_8).lstrip().partition(b"\n\n")[0]
    names = {name.lower() for name in _KNOWN.findall(headers)}
    return bool(_FIELD.match(headers)) and len(names) >= (1 if file_name.endswith(".eml") else 3)


def read_mail(data: bytes, decoder: Decoder) -> Mail:
    """The decoder reads the text whose charset the message does not give."""
    if not _BINARY.search(data):
        # Each part has its own charset, unless an editor has saved the whole as UTF-16.
        whole = detect_encoding(data)
        data = plain_bytes(data, whole if whole.startswith("utf") else UTF_8)
    data = data.lstrip()
    if data.startswith(b"From ") and len(_MAILBOX_ENTRY.findall(data)) > 1:
        raise InvalidInput("This is a whole mailbox. Save one message as an .eml file.", "file")
    too_many = InvalidInput(f"This e-mail has over {MAX_PARTS} parts, or nests too deep.", "file")
    if len(_CONTENT_TYPE.findall(data)) > MAX_PARTS:
        raise too_many
    try:
        message = message_from_bytes(data, policy=policy.default)
        mail = Mail(_headers(message, decoder))
        mail.parts += _parts(message, decoder, mail.problems)
    except RecursionError:
        raise too_many from None
    if len(mail.parts) > MAX_PARTS:
        raise too_many
    return mail


def _headers(message: EmailMessage, decoder: Decoder) -> dict[str, str]:
    """All are read as free text: the parser of addresses drops what it cannot understand."""
    headers: dict[str, str] = {}
    for name, raw in message.raw_items():
        if name.lower() in ("from", "to", "cc", "subject", "date", "message-id"):
            headers.setdefault(name.lower(), header_text(raw[:MAX_HEADER_LENGTH], decoder))
    return headers


def _parts(
    part: EmailMessage, decoder: Decoder, problems: list[str]
) -> Iterator[Text | MailAttachment]:
    subtype = part.get_content_subtype()
    if part.get_content_maintype() != "multipart":
        yield _leaf(part, decoder)
        return
    if not part.is_multipart():
        problems.append("The parts of this e-mail could not be told apart, so it is shown as sent.")
        yield Text(part_text(part, decoder), is_html=False)
        return
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects):
        problems.append("This e-mail is cut off, so its last part may be incomplete.")
    if subtype == "encrypted":
        problems.append("This e-mail is encrypted, so its text could only be attached.")
    children = [
        list(_parts(cast(EmailMessage, each), decoder, problems)) for each in part.iter_parts()
    ]
    if subtype == "alternative":
        yield from _best_of(children)
    else:
        # The second part of a signed message is its signature, which proves nothing on its own.
        yield from (
            each for child in children[: 1 if subtype == "signed" else None] for each in child
        )


def _best_of(versions: list[list[Text | MailAttachment]]) -> list[Text | MailAttachment]:
    """The last that has any text, which is the richest (RFC 2046, 5.1.4), and any invitation."""
    with_text = [
        version
        for version in versions
        if any(isinstance(each, Text) and each.content.strip() for each in version)
    ]
    files = [each for it in versions if it not in with_text[-1:] for each in it]
    best = with_text[-1] if with_text else []
    return [*best, *(each for each in files if isinstance(each, MailAttachment))]


def _leaf(part: EmailMessage, decoder: Decoder) -> Text | MailAttachment:
    content_type, name = part.get_content_type(), part.get_filename() or ""
    if content_type in ("text/plain", "text/html") and not (name or part.is_attachment()):
        return Text(unwrapped(part, part_text(part, decoder)), content_type == "text/html")
    if part.is_multipart():
        inner = cast(list[EmailMessage], part.get_payload())
        # Folding headers afresh would fail on the damaged ones.
        content = b"".join(
            it.as_bytes(policy=policy.SMTP.clone(refold_source="none")) for it in inner
        )
        subject = _headers(inner[0], decoder).get("subject", "").replace("/", "-") if inner else ""
        name = name or f"{subject or 'message'}.eml"
    else:
        content = cast(bytes, part.get_payload(decode=True))
    name = name or ("image" if part.get_content_maintype() == "image" else "attachment")
    if not PurePosixPath(name).suffix and content_type != "application/octet-stream":
        name += mimetypes.guess_extension(content_type) or ""
    content_id = str(part.get("Content-ID", "")).strip("<> ")
    is_inline = part.get_content_disposition() == "inline"
    return MailAttachment(tidy_name(name), content, content_id, is_inline)

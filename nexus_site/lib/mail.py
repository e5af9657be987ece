"""Sends one e-mail, and tells a passing failure from a lasting one."""

from collections.abc import Mapping, Sequence
from email.header import Header
from email.message import Message
from email.utils import formataddr, formatdate, parseaddr
from smtplib import SMTPNotSupportedError, SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core.mail import EmailMessage, SafeMIMEMultipart

from nexus_site.lib.sending import NotSent, NotSentYet

# It keeps out-of-office replies away (RFC 3834).
_AUTOMATIC = {"Auto-Submitted": "auto-generated"}


class MailServerAway(NotSentYet):
    """No other message would fare better just now."""


class _MixedMessage(EmailMessage):
    """Django's own gives a part no parameters, and no choice of its transfer encoding."""

    def __init__(self, address: str, headers: Mapping[str, str], parts: Sequence[Message]) -> None:
        super().__init__(to=[address])
        self._headers, self._parts = headers, parts

    def message(self) -> SafeMIMEMultipart:
        whole = SafeMIMEMultipart("mixed", _subparts=self._parts, encoding="utf-8")
        for name, value in self._headers.items():
            whole[name] = value
        return whole


def is_configured() -> bool:
    return bool(settings.EMAIL_HOST)


def can_send_links() -> bool:
    """A link built from the Host header would let its sender choose where the secret goes."""
    return is_configured() and bool(settings.NEXUS_URL)


def sender_address() -> str:
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1]


def send(address: str, subject: str, text: str) -> None:
    """Raises `NotSent`, in words that give away nothing of the mail server."""
    _send(EmailMessage(_header_text(subject), text, to=[address], headers=_AUTOMATIC))


def send_parts(
    address: str, subject: str, parts: Sequence[Message], *, name: str, reply_to: str, id_: str
) -> None:
    """As `send`, for the person of that `name`. Only the site's address passes SPF and DMARC."""
    sender = sender_address()
    headers = {
        "From": formataddr((f"{name} via Nexus", sender)),
        "To": address,
        "Subject": _header_text(subject),
        "Date": formatdate(usegmt=True),
        "Message-ID": f"<{id_}@{sender.rpartition('@')[2]}>",
        **({"Reply-To": reply_to} if reply_to else {}),
    }
    _send(_MixedMessage(address, headers | _AUTOMATIC, parts))


def _header_text(text: str) -> str:
    """What looks like an encoded word (RFC 2047) is encoded, so that it is read as it was typed."""
    line = " ".join(text.split())
    if line.isascii() and "=?" not in line:
        return line
    # Short words let the header be folded anew, with the first one beside its name.
    return " ".join(Header(line, "utf-8", maxlinelen=64).encode().split())


def _send(message: EmailMessage) -> None:
    if any("=?" in address for address in message.to):
        # It would be decoded on the way, and name another mailbox.
        raise NotSent("The address cannot be used.")
    try:
        message.send()
    except SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        raise _refusal("the address", code) from error
    except SMTPResponseException as error:
        raise _refusal("the message", error.smtp_code) from error
    except (SMTPNotSupportedError, ValueError) as error:
        raise NotSent("The mail server's settings or the address cannot be used.") from error
    except OSError as error:
        raise MailServerAway("The mail server could not be reached.") from error


def _refusal(what: str, code: int) -> NotSent:
    if code >= 500:
        return NotSent(f"The mail server refused {what} (error {code}).")
    return NotSentYet(f"The mail server cannot take {what} just now (error {code}).")

"""Sends one plain-text e-mail, and tells a passing failure from a lasting one."""

from email.utils import parseaddr
from smtplib import SMTPNotSupportedError, SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core.mail import EmailMessage

from nexus_site.lib.sending import NotSent, NotSentYet


def is_configured() -> bool:
    return bool(settings.EMAIL_HOST)


def sender_address() -> str:
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1]


def send(address: str, subject: str, text: str) -> None:
    """Raises `NotSent`, in words that give away nothing of the mail server."""
    # The header keeps out-of-office replies away (RFC 3834).
    headers = {"Auto-Submitted": "auto-generated"}
    try:
        EmailMessage(" ".join(subject.split()), text, to=[address], headers=headers).send()
    except SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        raise _refusal("the address", code) from error
    except SMTPResponseException as error:
        raise _refusal("the message", error.smtp_code) from error
    except (SMTPNotSupportedError, ValueError) as error:
        raise NotSent("The mail server's settings or the address cannot be used.") from error
    except OSError as error:
        raise NotSentYet("The mail server could not be reached.") from error


def _refusal(what: str, code: int) -> NotSent:
    if code >= 500:
        return NotSent(f"The mail server refused {what} (error {code}).")
    return NotSentYet(f"The mail server cannot take {what} just now (error {code}).")

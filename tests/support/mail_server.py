"""A loopback SMTP server, which Nexus is set up to use."""

import socket
from email import message_from_bytes, policy
from types import MappingProxyType

import pytest
from aiosmtpd.controller import Controller


class Inbox(list):
    """The messages that were taken. While `refusal` is set, it is the answer to each."""

    refusal = None
    # The answers to RCPT, by address.
    refusals = MappingProxyType({})

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if not self.refusal:
            self.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.refusal or "250 OK"


@pytest.fixture
def inbox(settings):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    smtp = Controller(inbox := Inbox(), hostname="127.0.0.1", port=port)
    smtp.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", port, False
    settings.NEXUS_URL = "http://nexus.example.org"
    yield inbox
    smtp.stop()

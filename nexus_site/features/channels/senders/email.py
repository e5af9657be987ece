"""Plain-text e-mail to the address of the user's account."""

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse

from nexus_site.accounts.user import User
from nexus_site.features.channels.destination import Message
from nexus_site.lib import mail
from nexus_site.lib.sending import NotSent


def send(user: User, message: Message) -> None:
    if not mail.is_configured():
        raise NotSent("This server is not set up to send e-mail.")
    if not user.email:
        raise NotSent("Your account has no e-mail address.")
    settings_link = settings.NEXUS_URL and settings.NEXUS_URL + reverse("channels:settings")
    context = {"message": message, "settings_link": settings_link}
    mail.send(user.email, message.short_title, render_to_string("channels/mail.txt", context))

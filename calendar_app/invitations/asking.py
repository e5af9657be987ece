"""Stops a page's write that would mail people, until the user has said whether it should."""

from django.http import HttpRequest

from calendar_app.invitations.outbox import OutgoingItip, messages_of
from nexus_site.core.edit import CommitHook
from nexus_site.core.work import Work
from nexus_site.lib import mail
from nexus_site.web.current_viewer import current_request
from nexus_site.web.mail_question import MailQuestion, is_answered

# The buttons of these pages say that they send.
_UNASKED = ("calendar_app.booking.", "calendar_app.imip.", "calendar_app.views.answers")


class AskBeforeMailing(CommitHook):
    """Goes after the scheduler, so that no way of saving can pass it by."""

    def before_commit(self, work: Work) -> None:
        request = current_request.get()
        if not (request and work.actor.channel == "web" and mail.is_configured()):
            return
        if (messages := messages_of(work)) and not work.is_rehearsal and _is_to_ask(request):
            raise MailQuestion(_question(messages), (each.email for each in messages))


def _is_to_ask(request: HttpRequest) -> bool:
    match = request.resolver_match
    if not match or request.path_info.startswith("/api/"):
        return False
    return not (match.func.__module__.startswith(_UNASKED) or is_answered(request))


def _question(messages: list[OutgoingItip]) -> str:
    methods = {each.method for each in messages}
    if methods == {"REPLY"}:
        return "E-mail your answer to the organiser?"
    if methods == {"CANCEL"}:
        return "E-mail a cancellation?"
    is_first = methods == {"REQUEST"} and not any(each.is_update for each in messages)
    return "E-mail the invitation?" if is_first else "E-mail the update?"

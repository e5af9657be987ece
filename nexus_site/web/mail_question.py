"""Asks before a page's write mails anyone. The write is dropped, and sent again with the answer."""

from collections.abc import Iterable
from dataclasses import replace
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django_htmx.http import trigger_client_event
from django_htmx.middleware import HtmxDetails

from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest

ANSWER_FIELD = "send_mail"
_MOST_NAMED = 6
_UNASKED = "This would e-mail people, so it was not saved. Make the change again, to be asked."


class MailQuestion(Exception):
    """Raised before the commit, so nothing has been saved."""

    def __init__(self, question: str, recipients: Iterable[str]) -> None:
        super().__init__(question)
        self.recipients = list(dict.fromkeys(recipients))


def is_answered(request: HttpRequest) -> bool:
    return request.POST.get(ANSWER_FIELD) in ("yes", "no")


def follow_answer(request: UserRequest) -> None:
    if request.POST.get(ANSWER_FIELD) == "no":
        request.viewer.actor = replace(request.viewer.actor, sends_mail=False)


def ask(request: HttpRequest, question: MailQuestion) -> HttpResponse:
    """`static/js/mail-question.js` shows the dialog. Without scripts it is a page."""
    context = {
        "question": str(question),
        "named": question.recipients[:_MOST_NAMED],
        "unnamed_count": len(question.recipients[_MOST_NAMED:]),
        "posted": [(name, value) for name, values in request.POST.lists() for value in values],
    }
    template = f"shared/mail_question{'' if HtmxDetails(request) else '_page'}.html"
    response = HttpResponse(render_html(template, context), status=HTTPStatus.PRECONDITION_REQUIRED)
    # A change that has waited offline is sent with nobody there to ask.
    if "Nexus-Waited" in request.headers:
        trigger_client_event(response, "nexus:toast", {"message": _UNASKED, "isError": True})
    return response

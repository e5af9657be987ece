"""Series by who they concern: a subsystem, a person, and the user."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.maintainers.stored import subsystems_of
from mail_app.maintainers.subsystems import Subsystem
from mail_app.patches.series import PatchSeries
from mail_app.patches.trailers import mailbox_of
from mail_app.series.needs import MailIdentity, set_identity, waiting_for
from mail_app.series.rows import reviewed_index, sent_index, subsystem_index
from mail_app.views.frame import frame
from mail_app.views.series import PAGE_SIZE, SeriesRow, listed_rows, rows_of
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.web.forms import Form
from nexus_site.web.pages import render_dialog, render_page, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import LONG_PAGE_SIZE, Extent

_SUGGESTED = 20
_PEOPLE = {"Maintainers": "M", "Reviewers": "R"}
_DETAILS = {"Lists": "L", "Trees": "T", "Files": "F", "Except": "X", "Names": "N"}


class MailIdentityForm(Form):
    addresses = forms.CharField(
        label="My addresses",
        required=False,
        max_length=4000,
        widget=forms.Textarea({"rows": 3, "autofocus": True, "spellcheck": "false"}),
        help_text="One on each line. Subsystems that list one of them count as yours.",
    )
    subsystems = forms.CharField(
        label="Other subsystems",
        required=False,
        max_length=30_000,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false"}),
        help_text="One name on each line. You can also choose them on their own pages.",
    )


@require_GET
def list_subsystems(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    """The user's own come first. A search looks at names and people, or takes a path."""
    mailing_list = mailing_lists.get(request.viewer, mailing_list_id)
    is_for_filter = request.htmx.target == "subsystem-names"
    query = request.GET.get("subsystem" if is_for_filter else "q", "").strip()[:400]
    index = subsystems_of(mailing_list)
    own = set(MailIdentity.of(request.viewer).subsystems_in(index))
    found = sorted(index.search(query), key=lambda each: each.name not in own)
    if is_for_filter:
        return render(request, "mail/subsystem_names.html", {"subsystems": found[:_SUGGESTED]})
    extent = Extent.of(request, "count", LONG_PAGE_SIZE)
    context = {
        "has_file": bool(index.subsystems),
        "subsystems": found[: extent.end],
        "count": len(found),
        "more_url": extent.more_url if len(found) > extent.end else None,
        "own": own,
        "query": query,
    }
    context |= frame(request, mailing_list, "subsystems")
    return render_page(request, "mail/subsystems.html", context)


def _subsystem(mailing_list: MailingList, name: str) -> Subsystem:
    if subsystem := subsystems_of(mailing_list).named(name):
        return subsystem
    if not name:
        raise InvalidInput("Name a subsystem.", "subsystem")
    raise NotFound("This list's MAINTAINERS file has no such subsystem.")


@require_GET
def read_subsystem(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    """Its people, its status and its open series."""
    mailing_list = mailing_lists.get(request.viewer, mailing_list_id)
    if not (name := request.GET.get("name")):
        return redirect("mail:subsystems", mailing_list.id)
    subsystem = _subsystem(mailing_list, name)
    identity, shows_all = MailIdentity.of(request.viewer), request.GET.get("state") == "all"
    index = subsystem_index(subsystem.name)
    context = {
        "subsystem": subsystem,
        "people": {label: subsystem.people(letter) for label, letter in _PEOPLE.items()},
        "details": {label: subsystem.values(letter) for label, letter in _DETAILS.items()},
        "is_chosen": subsystem.name.casefold() in map(str.casefold, identity.subsystems),
        "is_given": any(map(subsystem.is_looked_after_by, identity.addresses)),
        "shows_all": shows_all,
        **listed_rows(request, mailing_list, index, lambda it: shows_all or it.state.is_open),
        **frame(request, mailing_list, "subsystems"),
    }
    return render_page(request, "mail/subsystem.html", context)


@require_POST
def choose_subsystem(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    """Count a subsystem as the user's, or no longer."""
    viewer, is_on = request.viewer, request.POST.get("on") == "true"
    name = _subsystem(
        mailing_lists.get(viewer, mailing_list_id), request.POST.get("subsystem", "")
    ).name
    identity = MailIdentity.of(viewer)
    others = [each for each in identity.subsystems if each.casefold() != name.casefold()]
    set_identity(viewer, "\n".join(identity.addresses), others + [name] * is_on)
    return saved(request, "Added to your subsystems" if is_on else "Taken off your subsystems")


@require_GET
def read_person(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    """What someone has sent or reviewed, and what they look after."""
    mailing_list = mailing_lists.get(request.viewer, mailing_list_id)
    if not (address := request.GET.get("address", "").strip()[:200]):
        return redirect("mail:series-list", mailing_list.id)
    is_reviewed = request.GET.get("role") == "reviewed"
    index = reviewed_index(address) if is_reviewed else sent_index(address)
    page = listed_rows(request, mailing_list, index)
    subsystems = subsystems_of(mailing_list).looked_after_by(address)
    context: dict[str, Any] = {
        "address": address,
        "name": _name_of(address, page["rows"], subsystems),
        "is_reviewed": is_reviewed,
        "subsystems": subsystems,
    }
    context |= page | frame(request, mailing_list, "")
    return render_page(request, "mail/person.html", context)


def _name_of(address: str, rows: list[SeriesRow], subsystems: list[Subsystem]) -> str:
    people = [
        *(person for each in subsystems for person in each.people("M") + each.people("R")),
        *((row.series.author_name, row.series.author) for row in rows),
        *((it.person, it.address) for row in rows for it in row.series.trailers),
    ]
    mailbox = mailbox_of(address)
    return next((name for name, email in people if name and mailbox_of(email) == mailbox), address)


@require_GET
def needs_me(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    """What names the user or touches their subsystems, and has no answer from them."""
    viewer = request.viewer
    mailing_list, identity = mailing_lists.get(viewer, mailing_list_id), MailIdentity.of(viewer)
    subsystems = identity.subsystems_in(subsystems_of(mailing_list))
    is_known = bool(identity.addresses or subsystems)
    asked = viewer, mailing_list, identity.mailboxes, subsystems, request.GET.get("before")
    waiting, older = waiting_for(*asked, PAGE_SIZE) if is_known else ([], None)
    series = [each.about for each in waiting if isinstance(each.about, PatchSeries)]
    context = {
        "identity": identity,
        "subsystems": subsystems,
        "is_known": is_known,
        "waiting": waiting,
        "rows": {row.series.key: row for row in rows_of(viewer, mailing_list, series)},
        "older": older,
        **frame(request, mailing_list, "needs-me"),
    }
    return render_page(request, "mail/needs_me.html", context)


@require_http_methods(["GET", "POST"])
def edit_identity(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    """The user's addresses and subsystems, which hold for all of their lists."""
    viewer = request.viewer
    behind = reverse("mail:needs-me", args=[mailing_lists.get(viewer, mailing_list_id).id])
    initial = {name: "\n".join(it) for name, it in vars(MailIdentity.of(viewer)).items()}
    form = MailIdentityForm(request.POST or None, initial=initial)
    if form.is_valid():
        with form.catching_refusals():
            names = (" ".join(it.split()) for it in form.cleaned_data["subsystems"].splitlines())
            set_identity(viewer, form.cleaned_data["addresses"], list(filter(None, names)))
            return saved(request, "Saved", page=behind)
    return render_dialog(request, "mail/identity.html", {"form": form}, behind=behind)

"""A person's page, and the buttons that mark and report what is shown."""

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.accounts import blocks
from nexus_site.accounts.app_switches import note_use_of
from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.rate_limit import allowances
from nexus_site.accounts.views.access import require_form_method, user_of
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.features.community import marks, moderation
from nexus_site.features.community.forms import BioForm, ReportForm
from nexus_site.features.community.moderation import Reported
from nexus_site.features.community.people import person_sections, user_named
from nexus_site.features.community.showable import public_copy, showings
from nexus_site.features.community.showing import Person, shown
from nexus_site.features.links.syntax import texts_of
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.web.pages import render_dialog, render_page, saved
from nexus_site.web.request import UserRequest


@require_safe
def show_person(request: UserRequest, username: str) -> HttpResponse:
    """Show someone's description, and what they show to the site."""
    viewer, user = request.viewer, user_named(request.viewer, username)
    person, is_own = Person(user.id, user.name), user.id == viewer.user_id
    is_hidden = moderation.is_hidden(user.id)
    context = {
        "person": person,
        "is_own": is_own,
        "is_hidden": is_hidden,
        "bio": user.preferences.bio if is_own or not is_hidden else "",
        "followers": marks.mark_counts(viewer, [user.id])[user.id]["follow"],
        "is_following": bool(marks.marks_of(viewer, "follow", marks.PERSON, [user.id])),
        "is_blocked": blocks.has_blocked(viewer, user.id),
        "sections": person_sections(request, person),
    }
    return render_page(request, "community/person.html", context)


@require_form_method
def edit_bio(request: UserRequest) -> HttpResponse:
    """Change the description on one's own page."""
    form = BioForm(request.POST or None, initial={"bio": request.viewer.preferences.bio})
    if form.is_valid():
        with form.catching_refusals():
            change_preferences(request.viewer, bio=form.cleaned_data["bio"])
            return saved(request, "Description saved")
    own_page = reverse("community:person", args=[user_of(request).name])
    return render_dialog(request, "community/bio.html", {"form": form}, behind=own_page)


@require_POST
def follow_person(request: UserRequest, username: str) -> HttpResponse:
    """Follow someone, or without `is_on` stop."""
    user, is_on = user_named(request.viewer, username), "is_on" in request.POST
    marks.set_person_mark(_marker(request), user.id, "follow", is_on)
    return saved(request, f"{'Following' if is_on else 'No longer following'} {user.name}")


@require_POST
def block_person(request: UserRequest, username: str) -> HttpResponse:
    """Block someone, or without `is_on` unblock them."""
    viewer, user = request.viewer, user_named(request.viewer, username)
    if user.id == viewer.user_id:
        raise InvalidInput("You cannot block yourself.")
    if "is_on" not in request.POST:
        blocks.unblock(viewer, user.id)
        return saved(request, f"Unblocked {user.name}")
    blocks.block(viewer, user.id, user.name)
    return saved(request, f"Blocked {user.name}")


@require_form_method
def report_person(request: UserRequest, username: str) -> HttpResponse:
    """Tell the admins of someone's description."""
    user = user_named(request.viewer, username)
    about = Reported(
        type=marks.PERSON,
        id=user.id,
        label=f"{user.name}’s description",
        owner_name=user.name,
        url=reverse("community:person", args=[user.name]),
        excerpt=user.preferences.bio,
    )
    return report_dialog(request, about)


@require_POST
def mark_item(request: UserRequest, shown_type: str, shown_id: str, mark: str) -> HttpResponse:
    """Give an item a mark, such as a like, or without `is_on` take it back."""
    if shown_type not in showings or mark not in showings[shown_type].marks:
        raise NotFound
    viewer, is_on = _marker(request), "is_on" in request.POST
    if marks.set_mark(viewer, shown(viewer, shown_type, shown_id), mark, is_on) and is_on:
        note_use_of(viewer, kind_named(shown_type).app)
    return saved(request)


@require_form_method
def report_item(request: UserRequest, shown_type: str, shown_id: str) -> HttpResponse:
    """Tell the admins of an item."""
    if shown_type not in showings:
        raise NotFound
    found, kind = shown(request.viewer, shown_type, shown_id), kind_named(shown_type)
    if not found.is_placed:
        raise NotFound
    public = public_copy(found.item)
    about = Reported(
        type=shown_type,
        id=shown_id,
        label=f"{kind.label} “{public.title}”",
        owner_name=found.owner.username,
        url=reverse(kind.route, args=[shown_id]),
        excerpt="\n".join(texts_of(public)),
    )
    return report_dialog(request, about)


def report_dialog(request: UserRequest, about: Reported) -> HttpResponse:
    form = ReportForm(request.POST or None)
    if form.is_valid():
        moderation.file_report(request.viewer, about, form.cleaned_data["reason"])
        return saved(request, "Reported to the admins")
    context = {"form": form, "about": about}
    return render_dialog(request, "community/report.html", context, behind=about.url)


def _marker(request: UserRequest) -> Viewer:
    """A mark is harmless to repeat. A request key would put it in the log."""
    allowances.spend(request.viewer.user_id)
    request.viewer.request_key = None
    return request.viewer

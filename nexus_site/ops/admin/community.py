"""The admin's page for public pages and reports."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from nexus_site.accounts import admin_log
from nexus_site.accounts.admin_log import AdminAction
from nexus_site.accounts.subnav import admin_pages
from nexus_site.accounts.views.access import admin_required, require_form_method, user_of
from nexus_site.core.connection import table
from nexus_site.features.comments.actions import remove_reported
from nexus_site.features.comments.comment import Comment
from nexus_site.features.community import moderation
from nexus_site.features.community.site_rules import SiteRules, site_rules, store_site_rules
from nexus_site.lib.errors import InvalidInput
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest


@admin_required
@require_form_method
def community(request: UserRequest) -> HttpResponse:
    """List the reports, or set the switch that `rule` names."""
    rules = site_rules()
    if request.method == "POST":
        name = request.POST.get("rule", "")
        if name not in SiteRules.model_fields:
            raise InvalidInput("There is no such switch.", "rule")
        store_site_rules(rules.changed(**{name: "is_on" in request.POST}), user_of(request).name)
        return saved(request, "Saved")
    context = {
        "rules": rules,
        "cases": moderation.open_cases(),
        "hidden": moderation.hidden_things(),
    }
    return admin_pages.render(request, "admin/community.html", context)


@admin_required
@require_POST
def decide(request: UserRequest) -> HttpResponse:
    """`hide` or `dismiss` what was reported, or `show` again what was hidden."""
    admin_name, subject_id = user_of(request).name, request.POST.get("subject", "")
    match request.POST.get("decision"):
        case "show":
            moderation.show_again(admin_name, subject_id)
            return saved(request, "Shown again")
        case "dismiss":
            moderation.close_reports(moderation.reported(subject_id).id)
            return saved(request, "Dismissed")
        case "hide":
            return saved(request, _hide(admin_name, moderation.reported(subject_id)))
    raise InvalidInput("Choose what to do with the report.", "decision")


def _hide(admin_name: str, about: moderation.Reported) -> str:
    if about.type != Comment.TYPE:
        moderation.hide(admin_name, about)
        return "Hidden"
    remove_reported(about.id)
    table().transact([admin_log.record(admin_name, AdminAction.REMOVED_COMMENT, about.owner_name)])
    moderation.close_reports(about.id)
    return "Comment removed"

"""Adding, changing and removing one fact of a space."""

from django.http import HttpResponse
from django.views.decorators.http import require_http_methods, require_POST

from nexus_site.core.space import Fact
from nexus_site.features.spaces import actions
from nexus_site.features.spaces.forms import FactForm
from nexus_site.features.spaces.views import address_of
from nexus_site.reads.spaces import spaces
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest


@require_http_methods(["GET", "POST"])
def edit_fact(request: UserRequest, space_id: str, fact_key: str | None = None) -> HttpResponse:
    """With no key, add a fact, in the `?category=` if one is given."""
    space = spaces.get(request.viewer, space_id)
    is_shown = fact_key and request.method == "GET"
    initial = dict(space.facts[space.place_of(fact_key or "")]) if is_shown else request.GET.dict()
    form = FactForm(request.POST or None, initial=initial)
    if form.is_valid():
        with form.catching_refusals():
            actions.set_fact(request.viewer, space.id, Fact.checked(**form.cleaned_data), fact_key)
            return saved(request, "Fact saved", undo=True)
    context = {
        "form": form,
        "space": space,
        "fact_key": fact_key,
        "categories": sorted({fact.category for fact in space.facts} - {""}),
    }
    return render_dialog(request, "spaces/fact.html", context, behind=address_of(space))


@require_POST
def remove_fact(request: UserRequest, space_id: str, fact_key: str) -> HttpResponse:
    actions.remove_fact(request.viewer, space_id, fact_key)
    return saved(request, "Fact removed", undo=True)

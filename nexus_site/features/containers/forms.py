"""Asks what becomes of a deleted space's or project's contents. See `shared/fates.html`."""

from collections.abc import Mapping

from django import forms
from django.http import HttpResponse, QueryDict
from django.urls import reverse

from nexus_site.core.jobs import Job
from nexus_site.features.containers.contents import Fate
from nexus_site.web.forms import Form
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest


class FateForm(Form):
    contents = forms.TypedChoiceField(
        choices=[(fate.value, fate.value) for fate in Fate], coerce=Fate, initial=Fate.KEEP.value
    )

    def __init__(self, data: QueryDict | None, noun: str, heirs: Mapping[str, str]) -> None:
        """`heirs` has the title of each other space or project, by its id."""
        super().__init__(data)
        self.noun, self.has_heirs = noun, bool(heirs)
        self.fields["move_to"] = forms.ChoiceField(
            label=noun.capitalize(), choices=list(heirs.items()), required=False
        )

    def answer(self, request: UserRequest, job: Job | None) -> HttpResponse:
        """No Undo while a job is at work, since it would miss what the job has yet to delete."""
        message = "is on its way to the trash" if job else "deleted"
        return saved(
            request,
            f"{self.noun.capitalize()} {message}",
            undo=job is None,
            page=reverse("spaces:list"),
            close_panel=True,
        )

"""The list of templates, their form, and the two ways to choose one."""

from django import forms
from django.http import HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from nexus_site.web.fields import MarkdownInput, Switch, TagsField, TitleInput
from nexus_site.web.forms import EditForm, Form
from nexus_site.web.pages import render_dialog, render_page, render_panel, saved
from nexus_site.web.request import UserRequest
from notes_app.meeting_notes import event_named_in
from notes_app.merging import texts_of
from notes_app.note_templates import actions
from notes_app.note_templates.template import note_templates
from notes_app.occasions import Occasion, starting_note


class NoteTemplateForm(Form):
    title = forms.CharField(label="Name", widget=TitleInput("Name"))
    note_title = forms.CharField(
        label="Title of the note",
        required=False,
        help_text="Left empty, a journal or a meeting's note is named by its date.",
    )
    body = forms.CharField(
        label="Text",
        required=False,
        strip=False,
        widget=MarkdownInput({"placeholder": "What each note starts with"}),
        help_text="{{title}}, {{date}}, {{weekday}} and {{time}} are filled in. "
        "In a meeting's note, {{actions}} stands for last time's open actions.",
    )
    tags = TagsField()
    is_for_journals = forms.BooleanField(
        label="Start each journal with it", required=False, widget=Switch
    )


class EditNoteTemplateForm(NoteTemplateForm, EditForm):
    pass


class SeriesTemplateForm(Form):
    template = forms.ChoiceField(label="Start with", required=False, widget=forms.RadioSelect)


@require_safe
def list_templates(request: UserRequest) -> HttpResponse:
    context = {"templates": note_templates.by_name(request.viewer)}
    return render_page(request, "notes/templates/list.html", context)


@require_http_methods(["GET", "POST"])
def new_template(request: UserRequest) -> HttpResponse:
    form = NoteTemplateForm(request.POST or None)
    if form.is_valid():
        with form.catching_refusals():
            actions.create_template(request.viewer, **form.cleaned_data)
            return saved(request, "Template created", undo=True, close_panel=True)
    return _form_panel(request, form=form, template=None)


@require_http_methods(["GET", "POST"])
def edit_template(request: UserRequest, note_template_id: str) -> HttpResponse:
    """Notes that were started with it stay as they are."""
    template = note_templates.get(request.viewer, note_template_id)
    initial, version = dict(template), template.version
    form = EditNoteTemplateForm(request.POST or None, initial=initial, version=version)
    if form.is_valid():
        with form.catching_refusals():
            actions.edit_template(request.viewer, template.id, version, **form.changes)
            return saved(request, "Template saved", undo=True, close_panel=True)
    return _form_panel(request, form=form, template=template)


@require_POST
def delete_template(request: UserRequest, note_template_id: str) -> HttpResponse:
    actions.delete_template(request.viewer, note_template_id)
    return saved(request, "Template deleted", undo=True, close_panel=True)


@require_POST
def fill_template(request: UserRequest, note_template_id: str) -> HttpResponse:
    """Give an open editor the template's text. Nothing is saved."""
    viewer, sent = request.viewer, request.POST
    note = starting_note(
        viewer,
        Occasion.of_query(sent.get("occasion", "")),
        note_templates.get(viewer, note_template_id),
        title=sent.get("title", ""),
        carries_actions=sent.get("is_whole") == "true",
    )
    return JsonResponse(texts_of(note))


@require_http_methods(["GET", "POST"])
def choose_for_series(request: UserRequest) -> HttpResponse:
    """Choose what the notes of the series that the address names start with."""
    viewer = request.viewer
    event = event_named_in(viewer, request.GET)
    chosen = note_templates.for_series(viewer, actions.series_lineage(viewer, event))
    form = SeriesTemplateForm(
        request.POST or None, initial={"template": chosen.id if chosen else ""}
    )
    choices = [(each.id, each.title) for each in note_templates.by_name(viewer)]
    form.fields["template"].choices = [("", "No template"), *choices]  # type: ignore[attr-defined]
    if form.is_valid():
        actions.choose_for_series(viewer, event, form.cleaned_data["template"])
        return saved(request, "Template chosen", undo=True)
    context = {"form": form, "event": event, "has_templates": bool(choices)}
    return render_dialog(request, "notes/templates/series.html", context, behind="/")


def _form_panel(request: UserRequest, **context: object) -> HttpResponse:
    behind = reverse("notes:templates")
    return render_panel(request, "notes/templates/form.html", context, behind=behind)

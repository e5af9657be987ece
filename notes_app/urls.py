from django.urls import path

from nexus_site.web import converters  # noqa: F401 (registers "day")
from notes_app import editor_views, link_views, shared_pages, views
from notes_app import template_views as templates
from notes_app.cards import EXCERPT_LENGTH
from notes_app.review_note import finish_review

app_name = "notes"

urlpatterns = [
    path("", views.list_notes, name="list"),
    path("archive/", views.list_notes, {"is_archive": True}, name="archive"),
    path("review/<day:day>/", finish_review, name="review"),
    path("journal/<day:day>/", shared_pages.open_journal, name="journal"),
    path("new/", views.new_note, name="new"),
    path("autosave/", editor_views.autosave, name="autosave"),
    path("preview/", editor_views.preview, name="preview"),
    path("share/", editor_views.receive, name="share"),
    path("shared/", editor_views.confirm, name="shared"),
    path("take/", link_views.take_notes, name="take"),
    path("templates/", templates.list_templates, name="templates"),
    path("templates/new/", templates.new_template, name="new-template"),
    path("templates/series/", templates.choose_for_series, name="series-template"),
    path("templates/<slug:note_template_id>/", templates.edit_template, name="template"),
    path("templates/<slug:note_template_id>/fill/", templates.fill_template, name="fill-template"),
    path(
        "templates/<slug:note_template_id>/delete/",
        templates.delete_template,
        name="delete-template",
    ),
    path("<slug:note_id>/", views.read_note, name="read"),
    path("<slug:note_id>/edit/", views.edit_note, name="edit"),
    path("<slug:note_id>/tick/", views.tick_item, name="tick"),
    path("<slug:note_id>/card/tick/", views.tick_item, {"within": EXCERPT_LENGTH}, "tick-card"),
    path("<slug:note_id>/task/", link_views.make_task, name="make-task"),
    path("<slug:note_id>/pin/", views.pin_note, {"is_pinned": True}, name="pin"),
    path("<slug:note_id>/unpin/", views.pin_note, {"is_pinned": False}, name="unpin"),
    path("<slug:note_id>/color/", views.color_note, name="color"),
    path("<slug:note_id>/archive/", views.archive_note, name="move-to-archive"),
    path("<slug:note_id>/restore/", views.restore_note, name="restore"),
    path("<slug:note_id>/delete/", views.delete_note, name="delete"),
]

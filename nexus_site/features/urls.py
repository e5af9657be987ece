from django.urls import include, path

from nexus_site.features.anchors import views as anchors
from nexus_site.features.export import views as export
from nexus_site.features.extraction.lessons.views import forget_lesson
from nexus_site.features.history import views as history
from nexus_site.features.imports import views as imports
from nexus_site.features.links import picker as linking
from nexus_site.features.links import views as links
from nexus_site.features.links.editor import link_targets
from nexus_site.features.notifications import views as notification_views
from nexus_site.features.palette.views import show_palette
from nexus_site.features.polling import views as polling
from nexus_site.features.quick_add.titles import read_title
from nexus_site.features.quick_add.views import quick_add
from nexus_site.features.review.views import show_review
from nexus_site.features.search.views import show_results
from nexus_site.features.sharing.moving.views import share
from nexus_site.features.trash import views as trash
from nexus_site.features.undo import views as undo

alert_patterns = [
    path("close/", notification_views.close_alert, name="close-alert"),
    path("done/", notification_views.finish_alert, name="alert-done"),
    path("snooze/", notification_views.snooze_until, name="snooze-alert-until"),
    path("snooze/<slug:choice>/", notification_views.snooze_quickly, name="snooze-alert"),
]

urlpatterns = [
    path("", include("nexus_site.features.offline.urls")),
    path("today/", include("nexus_site.features.today.urls")),
    path("spaces/", include("nexus_site.features.spaces.urls")),
    path("", include("nexus_site.features.sharing.urls")),
    path("", include("nexus_site.features.community.urls")),
    path("share/<slug:shared_type>/<slug:shared_id>/", share, name="share"),
    path("pins/", include("nexus_site.features.pins.urls")),
    path("lessons/forget/", forget_lesson, name="forget-lesson"),
    path("review/", show_review, name="review"),
    path("review/<day:day>/", show_review, name="review-of"),
    path("search/", show_results, name="search"),
    path("palette/", show_palette, name="palette"),
    path("poll/", polling.poll, name="poll"),
    # Tabs that were opened before an upgrade from format 1 ask here.
    path("pulse/", polling.poll),
    path("notifications/", notification_views.list_notifications, name="notifications"),
    path("notifications/seen/", notification_views.see_all, name="see-all-notifications"),
    path("alerts/<slug:notification_id>/", include(alert_patterns)),
    path("undo/", undo.step_back, name="undo-latest"),
    path("redo/", undo.step_back, {"is_redo": True}, name="redo-latest"),
    path("undo/<int:undo_id>/", undo.undo_change, name="undo"),
    path("quick-add/", quick_add, name="quick-add"),
    path("quick-add/title/", read_title, name="read-title"),
    path("history/<slug:type_name>/<slug:entity_id>/", history.whole_history, name="history"),
    path(
        "history/<slug:type_name>/<slug:entity_id>/<int:revision>/",
        history.compare_version,
        name="version",
    ),
    path("trash/", trash.list_trash, name="trash"),
    path("trash/empty/", trash.empty_trash, name="empty-trash"),
    path("trash/<slug:trash_id>/restore/", trash.restore, name="restore-from-trash"),
    path("trash/<slug:trash_id>/delete/", trash.delete_for_good, name="delete-for-good"),
    path("links/suggest/", linking.suggest_links, name="suggest-links"),
    path("links/targets/", link_targets, name="link-targets"),
    path("links/pick/", linking.pick_link, name="pick-link"),
    path("links/occurrences/", linking.list_occurrences, name="pick-occurrence"),
    path("links/from/", links.list_backlinks, name="backlinks"),
    path("unlink/<slug:item_type>/<slug:item_id>/", links.unlink, name="unlink"),
    path("anchors/choose/", anchors.choose_event, name="anchor-item"),
    path("anchors/add/", anchors.add_to_event, name="anchor-to-event"),
    path("anchors/remove/", anchors.remove_anchor, name="remove-anchor"),
    path("awaited-note/", links.create_note, name="create-awaited-note"),
    path("export/", export.export_page, name="export"),
    path("export/<slug:export_id>/download/", export.download_export, name="download-export"),
    path("import/", imports.new_import, name="import"),
    path("import/preview/<slug:upload_id>/", imports.check_import, name="import-preview"),
    path("import/<slug:job_id>/", imports.import_report, name="import-report"),
    path("import/preview/<slug:upload_id>/cancel/", imports.cancel_import, name="cancel-import"),
    path("import/<slug:job_id>/undo/", imports.undo_import, name="undo-import"),
]

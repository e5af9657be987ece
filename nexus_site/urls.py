"""Every route. With the settings, this is the only place where the site names the apps."""

from django.urls import include, path

from nexus_site.api.root import build_api
from nexus_site.ops.monitoring.views import healthz, scrape
from nexus_site.web.item_menus import show_menu
from nexus_site.web.plain_pages import plain_urls
from nexus_site.web.repeat.field import redraw_editor
from nexus_site.web.typed_dates import read_typed
from nexus_site.web.zone_suggestions import suggest_zones

api = build_api(
    authenticate="nexus_site.accounts.api.authenticate",
    routers=[
        "nexus_site.accounts.api.router",
        "nexus_site.accounts.clock_api.router",
        "nexus_site.features.api.router",
        "nexus_site.features.history.api.router",
        "nexus_site.features.trash.api.router",
        "nexus_site.features.imports.api.router",
        "nexus_site.features.export.api.router",
        "nexus_site.features.links.api.router",
        "nexus_site.features.quick_add.api.router",
        "nexus_site.features.search.api.router",
        "nexus_site.features.spaces.api.router",
        "nexus_site.features.spaces.activity_views.router",
        "nexus_site.features.sharing.api.router",
        "calendar_app.api.calendars.router",
        "calendar_app.api.events.router",
        "calendar_app.api.invitations.router",
        "calendar_app.booking.api.router",
        "tasks_app.tasks.api.router",
        "tasks_app.projects.api.router",
        "tasks_app.blocks.api.router",
        "tasks_app.planning.api.router",
        "tasks_app.planning.free_time_api.router",
        "tasks_app.focus.api.router",
        "tasks_app.assistant.api.router",
        "tasks_app.reminders.api.router",
        "lists_app.api.router",
        "notes_app.api.router",
        "notes_app.note_templates.api.router",
        "mail_app.api.router",
        "mail_app.reading.api.router",
        "mail_app.series.api.router",
        "habits_app.api.router",
        "habits_app.social.api.router",
        "habits_app.stakes.api.router",
        "nexus_site.features.files.api.router",
        "nexus_site.features.files.text_api.router",
        "nexus_site.features.extraction.api.router",
        "nexus_site.features.noticing.api.router",
        "nexus_site.features.comments.api.router",
        "nexus_site.features.assistant.api.router",
        "nexus_site.features.suggestions.api.router",
    ],
    open_routers=["calendar_app.booking.api.open_router"],
)

handler400 = "nexus_site.web.error_pages.bad_request"
handler403 = "nexus_site.web.error_pages.forbidden"
handler404 = "nexus_site.web.error_pages.not_found"
handler500 = "nexus_site.web.error_pages.server_error"

urlpatterns = [
    path("api/v1/", include(api)),
    path("", include("nexus_site.dav.urls")),
    path("", include("nexus_site.mcp.urls")),
    path("", include("calendar_app.urls")),
    path("", include("calendar_app.booking.urls")),
    path("", include("calendar_app.imip.urls")),
    path("tasks/review/", include("tasks_app.review.urls")),
    path("tasks/", include("tasks_app.tasks.urls")),
    path("projects/", include("tasks_app.projects.urls")),
    path("", include("tasks_app.planning.urls")),
    path("focus/", include("tasks_app.focus.urls")),
    path("", include("tasks_app.assistant.urls")),
    path("blocks/", include("tasks_app.blocks.urls")),
    path("reminders/", include("tasks_app.reminders.urls")),
    path("", include("lists_app.urls")),
    path("notes/", include("notes_app.urls")),
    path("mail/", include("mail_app.urls")),
    path("habits/", include("habits_app.urls")),
    path("files/", include("nexus_site.features.files.downloads")),
    path("files/", include("nexus_site.features.files.urls")),
    path("files/", include("nexus_site.features.extraction.urls")),
    path("comments/", include("nexus_site.features.comments.urls")),
    *plain_urls(),
    path("metrics", scrape, name="metrics"),
    path("menu/<path:address>", show_menu, name="item-menu"),
    path("dates/", read_typed, name="read-date"),
    path("zones/", suggest_zones, name="suggest-zones"),
    path("repeat/", redraw_editor, name="repeat-editor"),
    path("", include("nexus_site.accounts.urls")),
    path("admin/", include("nexus_site.ops.admin.urls")),
    path("", include("nexus_site.features.assistant.urls")),
    path("healthz", healthz, name="healthz"),
    path("", include("nexus_site.features.urls")),
    path("", include("nexus_site.features.channels.urls")),
    path("", include("nexus_site.features.inbox.urls")),
]

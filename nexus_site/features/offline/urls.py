from django.urls import path

from nexus_site.features.offline import pwa, views

app_name = "offline"

urlpatterns = [
    path("manifest.webmanifest", pwa.manifest, name="manifest"),
    path("sw.js", pwa.service_worker, name="service-worker"),
    path("offline/unreachable/", pwa.unreachable, name="unreachable"),
    path("offline/", views.available, name="available"),
    path("settings/offline/", views.show_settings, name="settings"),
    path("offline/pages/", views.pages, name="pages"),
    path("offline/plan/", views.plan, name="plan"),
    path("offline/shell/", views.shell, name="shell"),
]

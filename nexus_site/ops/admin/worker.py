"""The admin's page about the worker. It shows counts, and never whose timers they are."""

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from nexus_site.accounts.subjects import admin_pages
from nexus_site.accounts.views.access import admin_required
from nexus_site.ops import heartbeat
from nexus_site.ops.backlog import Backlog
from nexus_site.ops.maintenance.backups.status import (
    BackupStatus,
    is_nightly_on,
    shares_the_datas_disk,
)
from nexus_site.web.request import UserRequest


@admin_required
@require_safe
def status(request: UserRequest) -> HttpResponse:
    """Show when a worker last ran, and how far behind it is."""
    now, last_beat = request.viewer.now, heartbeat.last_beat()
    backlog = Backlog.at(now)
    backup = BackupStatus.load()
    context = {
        "is_nightly_on": is_nightly_on(),
        "backups_share_disk": shares_the_datas_disk(),
        "backed_up_at": backup.succeeded_at,
        "backup_warning": backup.warning(now),
        "last_beat": last_beat,
        "is_worker_running": heartbeat.is_recent(last_beat),
        "backlog": backlog,
        "behind_since": now - backlog.longest_wait,
    }
    return admin_pages.render(request, "admin/worker.html", context)

from datetime import timedelta

from nexus_site.core.notifications import notifications
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.core.use_case import in_chunks
from nexus_site.lib.moments import utc_now
from tasks_app.reminders.actions import create_reminder


def timers():
    return [timer for shard in range(SHARDS) for timer in timers_in(shard)]


def remind(viewer, *titles, seconds=-1):
    due = utc_now() + timedelta(seconds=seconds)
    in_chunks(viewer, titles, lambda work, t: create_reminder(work, title=t, trigger_utc=due))


def fired(viewer):
    return sorted(notification.title for notification in notifications.every(viewer))

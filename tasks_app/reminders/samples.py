"""The reminders of the sample week. All lie ahead, so that none greets a new user as late."""

from datetime import datetime, time, timedelta

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, resolve
from nexus_site.web.snoozing import next_weekday, next_whole_hour
from tasks_app.reminders.reminder import Reminder

_SUNDAY = 6


def sample_reminders(viewer: Viewer) -> list[Reminder]:
    soon = resolve(next_whole_hour(viewer), viewer.zone) + timedelta(minutes=15)
    tomorrow = datetime.combine(viewer.today + DAY, time(18, 30))
    sunday = datetime.combine(next_weekday(viewer.today, _SUNDAY), time(18))
    now, tzid = viewer.now, viewer.preferences.default_tzid
    return [
        Reminder.new(title=title, note=note, trigger_utc=trigger, rrule=rrule, tzid=tzid, now=now)
        for title, note, trigger, rrule in (
            ("Call print shop", "Ask when we can [[Read proofs|read the proofs]].", soon, None),
            ("Water plants", "", tomorrow, "FREQ=WEEKLY"),
            ("Plan week", "- Look over the board\n- Pick three priorities", sunday, "FREQ=WEEKLY"),
        )
    ]

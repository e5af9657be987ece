from django.apps import AppConfig


class CalendarConfig(AppConfig):
    name = "calendar_app"

    def ready(self) -> None:
        from calendar_app import backlog, exporter, shared_pages  # noqa: F401 (a timer, exporters)
        from calendar_app.actions.calendars import LeavingCalendars
        from calendar_app.actions.checks import UniqueUids
        from calendar_app.actions.own_alarms import OwnAlarmTimers, relatives_of
        from calendar_app.alarms.notifications import snooze_kind
        from calendar_app.booking.registration import register_booking
        from calendar_app.busy.actions import end_consent
        from calendar_app.dav.source import CalendarSource
        from calendar_app.dav_scheduling.support import register_meetings
        from calendar_app.ical.sharing import KeepEarlierWordsPrivate
        from calendar_app.importers.ics import CalendarZipImporter, ICalendarImporter
        from calendar_app.importers.table.importer import CalendarCsvImporter
        from calendar_app.invitations.asking import AskBeforeMailing
        from calendar_app.invitations.copies import remove_copies_from
        from calendar_app.invitations.outbox import messages_of
        from calendar_app.invitations.scheduler import MeetingScheduler
        from calendar_app.kinds.calendars import calendar_kind
        from calendar_app.kinds.events import event_kind
        from calendar_app.noticing import COPIED_EVENTS, trips
        from calendar_app.paper_dates import draft_event
        from calendar_app.publication import FormerOwners, changes_what_is_published
        from calendar_app.shared_pages import EventSource, copies, lost_addresses
        from calendar_app.views.calendars import add_to_settings
        from calendar_app.views.menu import event_menu
        from calendar_app.views.sidebar import add_to_sidebar
        from calendar_app.wording import event_wording
        from nexus_site.accounts import blocks, lost_secrets
        from nexus_site.core import kinds
        from nexus_site.core.edit import add_commit_hook
        from nexus_site.core.personal_values import inherit_values
        from nexus_site.dav.collections import register_source
        from nexus_site.features.availability.busy_times import consent_kind
        from nexus_site.features.extraction.drafts import add_date_drafter
        from nexus_site.features.imports.importers import register_importer
        from nexus_site.features.noticing.rules import add_noticing_rule, add_trip_source
        from nexus_site.features.phrases.wordings import add_wording
        from nexus_site.features.suggestions.rehearsal import add_exposure_check
        from nexus_site.lib.documents.facts import FactMeaning
        from nexus_site.reads.members import member_left
        from nexus_site.web.day_sources import add_day_source
        from nexus_site.web.item_menus import add_item_menu
        from nexus_site.web.offline import add_copies
        from nexus_site.web.pages import add_to_shell
        from nexus_site.web.space_sections import add_space_section

        kinds.register(calendar_kind, event_kind, snooze_kind, consent_kind)
        add_wording(event_wording)
        member_left.connect(end_consent)
        register_importer(ICalendarImporter())
        register_importer(CalendarZipImporter())
        register_importer(CalendarCsvImporter())
        add_commit_hook(UniqueUids())
        add_commit_hook(OwnAlarmTimers())
        inherit_values(event_kind.type, relatives_of)
        add_commit_hook(LeavingCalendars())
        add_commit_hook(FormerOwners())
        add_exposure_check(changes_what_is_published)
        add_commit_hook(KeepEarlierWordsPrivate())
        add_commit_hook(MeetingScheduler())
        add_commit_hook(AskBeforeMailing())
        add_exposure_check(lambda work: bool(messages_of(work)))
        blocks.blocked.connect(remove_copies_from)
        register_source(CalendarSource())
        register_meetings()
        lost_secrets.add_finder(lost_addresses)
        add_to_sidebar()
        add_to_settings()
        register_booking()
        add_day_source(EventSource())
        add_space_section(shared_pages.SECTION)
        add_to_shell("calendar/file_drop.html")
        add_item_menu("calendar:event", event_menu)
        add_noticing_rule(COPIED_EVENTS)
        add_trip_source(event_kind.type, trips)
        add_copies(copies, order=20)
        add_date_drafter(draft_event, FactMeaning.DEPARTURE, FactMeaning.APPOINTMENT)

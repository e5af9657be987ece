from django.apps import AppConfig


class TasksConfig(AppConfig):
    name = "tasks_app"

    def ready(self) -> None:
        from nexus_site.accounts.subnav import SubnavEntry, settings_pages
        from nexus_site.core import kinds
        from nexus_site.core.edit import add_commit_hook
        from nexus_site.core.notifications import notifications
        from nexus_site.dav.collections import register_format, register_source
        from nexus_site.features.availability.planned_work import set_planned_work
        from nexus_site.features.extraction.drafts import add_date_drafter
        from nexus_site.features.imports.components import register_component_importer
        from nexus_site.features.imports.importers import register_importer
        from nexus_site.features.imports.places import add_project_source
        from nexus_site.features.noticing.rules import add_noticing_rule
        from nexus_site.features.phrases.wordings import add_wording
        from nexus_site.features.pins.pin import add_pinnable
        from nexus_site.features.suggestions.actions import decided
        from nexus_site.lib.documents.facts import FactMeaning
        from nexus_site.reads.members import member_left
        from nexus_site.web.day_sources import add_day_source
        from nexus_site.web.offers import add_offer_source
        from nexus_site.web.offline import add_copies
        from nexus_site.web.pages import add_to_shell
        from nexus_site.web.panel_sections import add_panel_section
        from nexus_site.web.review_sections import add_review_section
        from nexus_site.web.sidebar import NavEntry, add_nav, add_nav_prefixes
        from nexus_site.web.space_sections import add_overview_section, add_space_section
        from nexus_site.web.tray import Tray, add_tray
        from tasks_app import exporter, shared_pages  # noqa: F401 (registers exporters)
        from tasks_app.assistant import views as assistant
        from tasks_app.blocks.kind import block_kind
        from tasks_app.blocks.views import SCHEDULED
        from tasks_app.dav.collections import TaskCollections, TodoFormat
        from tasks_app.focus import sections as focus_sections
        from tasks_app.focus.kinds import queue_kind, time_spent_kind, timer_kind
        from tasks_app.focus.state import has_used_focus
        from tasks_app.focus.timing import StopFinishedTimer
        from tasks_app.ical.storing import import_todos
        from tasks_app.importers.table.importer import TaskTableImporter
        from tasks_app.importers.ticktick.importer import TickTickImporter
        from tasks_app.importers.todoist.importer import TodoistImporter
        from tasks_app.importers.trello import TrelloImporter
        from tasks_app.importers.wekan import WekanImporter
        from tasks_app.menus import add_menus
        from tasks_app.noticing.due_dates import DUE_DATES
        from tasks_app.noticing.duplicates import COPIED_TASKS
        from tasks_app.noticing.renewals import RENEWALS
        from tasks_app.paper_dates import draft_reminder, draft_task
        from tasks_app.planning.meetings import PlannedTasks
        from tasks_app.planning.offers import offer_to_replan
        from tasks_app.planning.tray_views import tray_with_page
        from tasks_app.projects.kind import page_url, project_kind
        from tasks_app.reminders import panel_section
        from tasks_app.reminders.kind import reminder_kind
        from tasks_app.reminders.wording import reminder_wording
        from tasks_app.repositories.projects import projects
        from tasks_app.repositories.reminders import reminders
        from tasks_app.review import views as review
        from tasks_app.shared_pages import copies
        from tasks_app.tasks.assigning import OnlyMembersAssigned, release_tasks
        from tasks_app.tasks.board.saved import filter_kind, filter_url
        from tasks_app.tasks.kind import task_kind
        from tasks_app.tasks.serials import KeepSerial
        from tasks_app.tasks.sources import record_source
        from tasks_app.tasks.views import board as task_settings
        from tasks_app.tasks.wording import task_wording
        from tasks_app.today import BlockSource, ProjectSource, ReminderSource, TaskSource

        kinds.register(task_kind, project_kind, block_kind, reminder_kind, filter_kind)
        kinds.register(queue_kind, timer_kind, time_spent_kind)
        add_wording(task_wording)
        add_wording(reminder_wording)
        add_commit_hook(OnlyMembersAssigned())
        add_commit_hook(KeepSerial())
        add_commit_hook(StopFinishedTimer())
        member_left.connect(release_tasks)
        decided.connect(record_source)
        add_pinnable(filter_kind, filter_url)
        add_pinnable(project_kind, page_url)
        settings_pages.add(SubnavEntry("Working hours", "clock", "planning:working-hours", 15))
        task_settings.add_to_settings()
        add_space_section(shared_pages.IN_SPACE)
        add_overview_section(shared_pages.IN_NO_SPACE)
        add_panel_section(SCHEDULED)
        add_panel_section(focus_sections.IN_PANEL)
        add_review_section(review.SECTION)
        add_review_section(focus_sections.IN_REVIEW)
        add_tray(Tray("blocks/tray.html", "blocks/tray_button.html", tray_with_page))
        add_offer_source(offer_to_replan)
        set_planned_work(PlannedTasks())
        add_nav_prefixes("spaces:list", "/projects/")
        add_nav(
            NavEntry(
                "Focus",
                "target",
                "focus:page",
                order=25,
                key="0",
                has_tab=False,
                is_shown=lambda request: has_used_focus(request.viewer),
            )
        )
        add_nav(NavEntry("Board", "square-kanban", "tasks:board", order=30, key="3"))
        add_nav(
            NavEntry(
                "Reminders",
                "bell",
                "reminders:list",
                order=40,
                key="4",
                has_tab=False,
                prefixes=("/reminders/", "/notifications/"),
                count=reminders.open_count,
                has_news=lambda viewer: notifications.unseen_count(viewer) > 0,
            )
        )
        add_panel_section(panel_section.SECTION)
        for source in (TaskSource(), BlockSource(), ReminderSource(), ProjectSource()):
            add_day_source(source)
        register_source(TaskCollections())
        register_format(TodoFormat())
        register_component_importer(TodoFormat.component, import_todos)
        add_project_source(projects.on_offer)
        register_importer(TodoistImporter())
        register_importer(TrelloImporter())
        register_importer(TickTickImporter())
        register_importer(WekanImporter())
        register_importer(TaskTableImporter())
        for space_section in shared_pages.SECTIONS:
            add_space_section(space_section)
        add_to_shell("tasks/shell.html")
        for rule in (RENEWALS, DUE_DATES, COPIED_TASKS):
            add_noticing_rule(rule)
        assistant.add_to_site()
        add_menus()
        add_copies(copies, order=30)
        add_date_drafter(draft_task, FactMeaning.DUE, FactMeaning.NOTICE, FactMeaning.DEADLINE)
        add_date_drafter(draft_reminder, FactMeaning.EXPIRY)

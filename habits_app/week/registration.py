"""Joins habits to the pages and features that belong to no app."""

from habits_app.importers.habitbull import HabitBullImporter
from habits_app.importers.loop import LoopImporter
from habits_app.week.block_kind import habit_block_kind
from habits_app.week.dav import HabitBlockFormat
from habits_app.week.planning import HabitRoutines
from habits_app.week.reminding import SettleReminders
from habits_app.week.review import IN_REVIEW
from habits_app.week.today import WEEK_STRIP, HabitBlockSource, HabitSource, offline_copies
from habits_app.week.views import SCHEDULED
from habits_app.wording import habit_wording
from nexus_site.core import kinds
from nexus_site.core.edit import add_commit_hook
from nexus_site.dav.collections import lend_format
from nexus_site.features.availability.routines import add_routine_source
from nexus_site.features.imports.importers import register_importer
from nexus_site.features.phrases.wordings import add_wording
from nexus_site.web.day_sources import add_day_source
from nexus_site.web.day_strips import add_day_strip
from nexus_site.web.offline import add_copies
from nexus_site.web.panel_sections import add_panel_section
from nexus_site.web.review_sections import add_review_section


def register_week() -> None:
    kinds.register(habit_block_kind)
    add_routine_source(HabitRoutines())
    lend_format("plan", HabitBlockFormat.for_user)
    add_commit_hook(SettleReminders())
    add_day_source(HabitSource())
    add_day_source(HabitBlockSource())
    add_day_strip(WEEK_STRIP)
    add_panel_section(SCHEDULED)
    add_review_section(IN_REVIEW)
    add_copies(offline_copies, order=45)
    add_wording(habit_wording)
    register_importer(LoopImporter())
    register_importer(HabitBullImporter())

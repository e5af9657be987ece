"""Puts the parts that concern other people on the pages of habits, spaces and people."""

from habits_app.slots import PageSlot, add_slot
from habits_app.social import groups, views
from habits_app.stakes.views import section_context as challenges_context
from nexus_site.core.edit import add_commit_hook
from nexus_site.features.community.people import PersonSection, add_person_section
from nexus_site.features.sharing.moving.preview import add_shown_in_space
from nexus_site.reads.members import member_joining
from nexus_site.web.space_sections import SpaceSection, add_space_section


def add_company() -> None:
    add_commit_hook(groups.GroupHook())
    member_joining.connect(groups.withdraw_on_joining)
    add_shown_in_space(groups.habits_in)
    add_space_section(SpaceSection("habits/social/group.html", 8, groups.section_context))
    add_person_section(PersonSection("habits/social/person.html", 10, views.person_context))
    add_slot(PageSlot("tabs", "habits/social/tabs.html", 10, lambda request, found: {}))
    add_slot(PageSlot("summary", "habits/social/company.html", 10, views.company_context))
    add_slot(PageSlot("page", "habits/stakes/section.html", 10, challenges_context))
    add_slot(PageSlot("page", "habits/social/comments.html", 90, views.comments_context))
    add_slot(PageSlot("day", "habits/social/comments.html", 90, views.comments_context))

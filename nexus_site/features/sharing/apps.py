from django.apps import AppConfig


class SharingConfig(AppConfig):
    name = "nexus_site.features.sharing"

    def ready(self) -> None:
        from nexus_site.accounts import blocks
        from nexus_site.accounts.deletion import erasing_user
        from nexus_site.accounts.subnav import SubnavEntry, admin_pages, settings_pages
        from nexus_site.core import kinds
        from nexus_site.core.edit import add_commit_hook
        from nexus_site.features.sharing import invitations
        from nexus_site.features.sharing.departures import end_memberships
        from nexus_site.features.sharing.ending import SharedSpaceGuard, delete_shared_space
        from nexus_site.features.sharing.kinds import INVITATION_KINDS
        from nexus_site.features.sharing.sections import INVITATIONS, MEMBERS
        from nexus_site.features.spaces.actions import use_shared_deleter
        from nexus_site.web.sidebar import add_nav
        from nexus_site.web.space_sections import add_space_section

        kinds.register(*INVITATION_KINDS)
        add_commit_hook(SharedSpaceGuard())
        use_shared_deleter(delete_shared_space)
        erasing_user.connect(end_memberships)
        add_space_section(MEMBERS)
        add_nav(INVITATIONS)
        settings_pages.add(SubnavEntry("Blocked people", "ban", "sharing:blocked", 45))
        admin_pages.add(SubnavEntry("Shared spaces", "layers", "admin-spaces", 15))
        blocks.blocked.connect(invitations.decline_from_blocked)
        blocks.unblocked.connect(invitations.show_from_unblocked)

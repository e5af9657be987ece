from django.apps import AppConfig


class CommunityConfig(AppConfig):
    name = "nexus_site.features.community"

    def ready(self) -> None:
        from nexus_site.accounts.deletion import erasing_items, erasing_user
        from nexus_site.core.edit import add_commit_hook
        from nexus_site.features.community import checking, erasing
        from nexus_site.features.community.placing import PlacingHook
        from nexus_site.features.data_checks import add_data_check

        add_commit_hook(PlacingHook())
        erasing_items.connect(erasing.erase_among)
        erasing_user.connect(erasing.erase_person)
        for check in checking.CHECKS:
            add_data_check(check)

from django.apps import AppConfig


class CommunityConfig(AppConfig):
    name = "nexus_site.features.community"

    def ready(self) -> None:
        from nexus_site.core.edit import add_commit_hook
        from nexus_site.features.community.placing import PlacingHook

        add_commit_hook(PlacingHook())

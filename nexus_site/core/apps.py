from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "nexus_site.core"

    def ready(self) -> None:
        from nexus_site.core import abandoned_intents, kinds, rescheduling  # noqa: F401 (timers)
        from nexus_site.core.commit_hooks import add_commit_hook
        from nexus_site.core.files.holding import HoldingKind
        from nexus_site.core.files.kind import FileKind
        from nexus_site.core.links import actions  # noqa: F401 (registers its timer)
        from nexus_site.core.links.saving import LinksHook
        from nexus_site.core.notifications import NotificationKind
        from nexus_site.core.spaces import deletion  # noqa: F401 (registers its job)
        from nexus_site.core.spaces.kind import SpaceKind
        from nexus_site.core.spaces.membership import SpacesHook
        from nexus_site.core.timeline_hook import TimelineHook
        from nexus_site.core.trash.purging import TrashKind

        add_commit_hook(LinksHook())
        add_commit_hook(SpacesHook())
        add_commit_hook(TimelineHook())
        kinds.register(NotificationKind())
        kinds.register(TrashKind())
        kinds.register(FileKind())
        kinds.register(HoldingKind())
        kinds.register(SpaceKind())

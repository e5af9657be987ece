from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "nexus_site.core"

    def ready(self) -> None:
        from nexus_site.core import abandoned_intents, kinds, rescheduling  # noqa: F401 (timers)
        from nexus_site.core.commit_hooks import add_commit_hook
        from nexus_site.core.files.holding import holding_kind
        from nexus_site.core.files.kind import file_kind
        from nexus_site.core.links import actions  # noqa: F401 (registers its timer)
        from nexus_site.core.links.saving import LinksHook
        from nexus_site.core.notifications import notification_kind
        from nexus_site.core.spaces.kind import space_kind
        from nexus_site.core.spaces.membership import SpacesHook
        from nexus_site.core.timeline_hook import TimelineHook
        from nexus_site.core.trash.purging import trash_kind

        add_commit_hook(LinksHook())
        add_commit_hook(SpacesHook())
        add_commit_hook(TimelineHook())
        kinds.register(notification_kind, trash_kind, file_kind, holding_kind, space_kind)

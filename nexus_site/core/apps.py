from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "nexus_site.core"

    def ready(self) -> None:
        from nexus_site.core import abandoned_intents, kinds, rescheduling  # noqa: F401 (timers)
        from nexus_site.core.files.holding import HoldingKind
        from nexus_site.core.files.kind import FileKind
        from nexus_site.core.links import actions, saving  # noqa: F401 (a timer, a saving step)
        from nexus_site.core.notifications import NotificationKind
        from nexus_site.core.spaces import deletion  # noqa: F401 (registers its job)
        from nexus_site.core.spaces.kind import SpaceKind
        from nexus_site.core.trash.purging import TrashKind

        kinds.register(NotificationKind())
        kinds.register(TrashKind())
        kinds.register(FileKind())
        kinds.register(HoldingKind())
        kinds.register(SpaceKind())

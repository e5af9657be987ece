from django.apps import AppConfig


class ChannelsConfig(AppConfig):
    name = "nexus_site.features.channels"

    def ready(self) -> None:
        from nexus_site.accounts import lost_secrets
        from nexus_site.accounts.subnav import SubnavEntry, settings_pages
        from nexus_site.core import kinds, notifications
        from nexus_site.features.channels import delivery, outbox  # noqa: F401 (registers its handler)
        from nexus_site.features.channels.actions import lost_channels
        from nexus_site.features.channels.destination import destination_kind

        kinds.register(destination_kind)
        notifications.on_notify(notifications.Listener(outbox.queue, outbox.writes_to_queue))
        lost_secrets.add_finder(lost_channels)
        settings_pages.add(SubnavEntry("Notifications", "bell", "channels:settings", 18))

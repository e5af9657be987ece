from django.apps import AppConfig


class MaintenanceConfig(AppConfig):
    name = "nexus_site.ops.maintenance"

    def ready(self) -> None:
        from nexus_site.features.export.layout import format_1_upgrades
        from nexus_site.ops.maintenance.old_exports import mended_items

        format_1_upgrades.append(mended_items)

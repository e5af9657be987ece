from django.apps import AppConfig


class MailConfig(AppConfig):
    name = "mail_app"

    def ready(self) -> None:
        from mail_app import exporter  # noqa: F401 (registers it)
        from mail_app.imports.importer import MailboxImporter
        from mail_app.imports.maintainers import MaintainersImporter
        from mail_app.reading.registration import register_reading
        from mail_app.search.registration import register_search
        from mail_app.series.registration import register_series
        from mail_app.store.registration import register_store
        from mail_app.views.lists import SPACE_SECTION
        from nexus_site.features.imports.importers import register_importer
        from nexus_site.web.space_sections import add_space_section

        register_store()
        register_reading()
        register_importer(MailboxImporter())
        register_importer(MaintainersImporter())
        register_search()
        register_series()
        add_space_section(SPACE_SECTION)

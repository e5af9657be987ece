from django.apps import AppConfig


class WorkspaceConfig(AppConfig):
    name = "nexus_site.workspace"

    def ready(self) -> None:
        from nexus_site.accounts.subjects import Subject, settings_pages
        from nexus_site.web.offline import add_copies
        from nexus_site.web.panel_sections import PanelSection, add_panel_section
        from nexus_site.web.sidebar import NavEntry, add_nav
        from nexus_site.workspace.export import actions as exporting  # noqa: F401 (its job)
        from nexus_site.workspace.export import core_kinds  # noqa: F401 (registers itself)
        from nexus_site.workspace.export.importer import ExportImporter
        from nexus_site.workspace.history.views import section_context
        from nexus_site.workspace.imports import actions, undoing, waiting  # noqa: F401 (their jobs)
        from nexus_site.workspace.imports.importers import register_importer
        from nexus_site.workspace.links import panel as links
        from nexus_site.workspace.offline.views import copies
        from nexus_site.workspace.spaces import picker

        add_panel_section(PanelSection("history/section.html", 90, section_context))
        add_nav(NavEntry("Trash", "trash", "trash", order=80, is_secondary=True))
        add_nav(NavEntry("Today", "sun", "today", order=20, key="2"))
        add_nav(
            NavEntry(
                "Spaces",
                "layers",
                "spaces:list",
                order=60,
                key="6",
                has_tab=False,
                prefixes=("/spaces/", "/projects/"),
            )
        )
        add_panel_section(picker.SECTION)
        for section in links.SECTIONS:
            add_panel_section(section)
        settings_pages.add(Subject("Offline", "archive", "offline:settings", 17))
        settings_pages.add(Subject("Import", "file-up", "import", 50))
        settings_pages.add(Subject("Export", "download", "export", 55))
        register_importer(ExportImporter())
        add_copies(copies, order=10)

from django.apps import AppConfig


class ListsConfig(AppConfig):
    name = "lists_app"

    def ready(self) -> None:
        from lists_app import exporter  # noqa: F401 (registers exporters)
        from lists_app.checking import TALLIES
        from lists_app.kinds import APP, item_kind, list_kind, progress_kind
        from lists_app.models import CuratedList
        from lists_app.tallies import KeepTallies
        from lists_app.views.items import item_menu
        from lists_app.views.lists import SPACE_SECTION, list_menu
        from nexus_site.core import kinds
        from nexus_site.core.edit import add_commit_hook
        from nexus_site.features.community.showable import Showing, add_showing
        from nexus_site.features.data_checks import add_data_check
        from nexus_site.web.item_menus import add_item_menu
        from nexus_site.web.optional_apps import OptionalApp, add_optional_app
        from nexus_site.web.space_sections import add_space_section

        add_optional_app(
            OptionalApp(
                name=APP,
                label="Lists",
                icon="clapperboard",
                description="Curate films, shows and books, and find an evening to watch them.",
                route="lists:index",
                order=56,
                stylesheet="css/lists.css",
            )
        )
        kinds.register(list_kind, item_kind, progress_kind)
        add_showing(Showing(CuratedList.TYPE, CuratedList.public_copy))
        add_commit_hook(KeepTallies())
        add_data_check(TALLIES)
        add_space_section(SPACE_SECTION)
        add_item_menu("lists:page", list_menu)
        add_item_menu("lists:details", list_menu)
        add_item_menu("lists:item", item_menu)

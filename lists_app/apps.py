from django.apps import AppConfig


class ListsConfig(AppConfig):
    name = "lists_app"

    def ready(self) -> None:
        from lists_app import exporter  # noqa: F401 (registers exporters)
        from lists_app.checking import TALLIES
        from lists_app.evenings.screening import forget_screenings, screening_kind
        from lists_app.evenings.today import ScreeningSource
        from lists_app.kinds import APP, item_kind, list_kind, progress_kind
        from lists_app.models import CuratedList
        from lists_app.tallies import KeepTallies
        from lists_app.views.items import item_menu
        from lists_app.views.lists import SPACE_SECTION, list_menu
        from nexus_site.core import kinds
        from nexus_site.core.edit import add_commit_hook
        from nexus_site.features.community.showable import Showing, add_showing
        from nexus_site.features.data_checks import add_data_check
        from nexus_site.features.trash.purging import purged
        from nexus_site.web.day_sources import add_day_source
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
                prefixes=("/lists/", "/discover/"),
                order=56,
                stylesheet="css/lists.css",
            )
        )
        kinds.register(list_kind, item_kind, progress_kind, screening_kind)
        add_day_source(ScreeningSource())
        purged.connect(forget_screenings)
        add_showing(Showing(CuratedList.TYPE, CuratedList.public_fields))
        add_commit_hook(KeepTallies())
        add_data_check(TALLIES)
        add_space_section(SPACE_SECTION)
        add_item_menu("lists:page", list_menu)
        add_item_menu("lists:details", list_menu)
        add_item_menu("lists:item", item_menu)
        _add_discover()
        _add_imports()


def _add_discover() -> None:
    from lists_app.discover import indexing
    from lists_app.views.discover import lists_of_person
    from nexus_site.accounts.deletion import erasing_items
    from nexus_site.core.edit import add_commit_hook
    from nexus_site.features.community.marks import mark_changed
    from nexus_site.features.community.people import PersonSection, add_person_section
    from nexus_site.features.data_checks import add_data_check

    add_commit_hook(indexing.IndexShownLists())
    mark_changed.connect(indexing.follow_like)
    erasing_items.connect(indexing.erase_cards)
    add_data_check(indexing.index_check)
    add_person_section(PersonSection("lists/person_section.html", 20, lists_of_person))


def _add_imports() -> None:
    from lists_app.importing.importers import ImdbImporter, LetterboxdImporter, TitleTableImporter
    from lists_app.tmdb.filling import RefreshFromTmdb
    from nexus_site.core.edit import add_commit_hook
    from nexus_site.features.imports.importers import register_importer

    for importer in (LetterboxdImporter(), ImdbImporter(), TitleTableImporter()):
        register_importer(importer)
    add_commit_hook(RefreshFromTmdb())

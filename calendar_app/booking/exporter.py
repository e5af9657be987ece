"""How booking pages leave in an export, and arrive from one."""

from calendar_app.booking.page import MAX_PAGES, BookingPage
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Export, Exporter, Extras, exports
from nexus_site.features.export.tables import Row


@exports(BookingPage)
class BookingPageExporter(Exporter[BookingPage]):
    def on_export(self, export: Export, entity: BookingPage) -> tuple[BookingPage, Extras]:
        """Users' ids mean nothing elsewhere, and whoever imports a page becomes its owner."""
        return entity.changed(owner_id="", host_ids=()), {}

    def row(self, export: Export, entity: BookingPage) -> Row:
        return {
            "Title": entity.title,
            "Address": entity.slug,
            "Minutes": entity.minutes,
            "Place": entity.location,
            "Description": entity.description,
            "Created": entity.created_at,
        }

    def on_import(self, work: Work, entity: BookingPage, extras: Extras) -> BookingPage:
        self.refuse_past(work, entity, MAX_PAGES)
        stored = self.repository.find(work, entity.id) if entity.version else None
        if stored is None:
            return entity.changed(owner_id=work.user_id, host_ids=())
        return entity.changed(owner_id=stored.owner_id, host_ids=stored.host_ids)

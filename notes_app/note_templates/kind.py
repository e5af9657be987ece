"""What the rest of Nexus needs to know about templates."""

from nexus_site.core.capabilities import Actions, PaletteCommand, Trash
from nexus_site.core.kinds import Kind
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Export, Exporter, Extras, exports
from nexus_site.features.export.tables import Row
from notes_app.note_templates import actions
from notes_app.note_templates.template import MAX_TEMPLATES, NoteTemplate, note_templates


@exports(NoteTemplate)
class NoteTemplateExporter(Exporter[NoteTemplate]):
    order = 80

    def row(self, export: Export, entity: NoteTemplate) -> Row:
        return {"Name": entity.title, "Title": entity.note_title, "Text": entity.body}

    def on_import(self, work: Work, entity: NoteTemplate, extras: Extras) -> NoteTemplate:
        self.refuse_past(work, entity, MAX_TEMPLATES)
        return actions.yielding_to_others(work, entity)


template_kind = Kind(
    note_templates,
    icon="layout-template",
    route="notes:template",
    commands=(PaletteCommand("Note templates", "layout-template", "notes:templates", 81),),
    actions=Actions(actions.create_template, actions.edit_template, actions.delete_template),
    trash=Trash(restored=actions.yielding_to_others),
)

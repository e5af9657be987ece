"""A note as a card in the grid, or as a row in the list."""

from django.utils.safestring import SafeString

from nexus_site.core.cache import ViewerCache
from nexus_site.core.viewer import Viewer
from nexus_site.features.links.syntax import words_in
from nexus_site.lib.markdown import render_markdown
from nexus_site.lib.markdown.images import with_thumbnails
from nexus_site.lib.markdown.links import opening_of
from nexus_site.web import formats
from nexus_site.web.rendering import render_html
from notes_app.note import Note

EXCERPT_LENGTH = 600

_drawn: ViewerCache[SafeString] = ViewerCache(capacity=16_000_000)


def card(viewer: Viewer, note: Note, *, as_row: bool) -> SafeString:
    excerpt, stamp = opening_of(note.body, EXCERPT_LENGTH), formats.stamp(note.updated_at, viewer)

    def draw() -> SafeString:
        targets = {*note.links, *(mention.target for mention in note.mentions)} - {None}
        context = {"viewer": viewer, "note": note, "stamp": stamp, "link_count": len(targets)}
        if as_row:
            summary = words_in(render_markdown(excerpt))
            return render_html("notes/row.html", {**context, "summary": summary})
        html = render_html("notes/card.html", {**context, "excerpt": excerpt})
        return SafeString(with_thumbnails(html))

    # A link shows another item's title, which any change may have altered.
    linked_at = viewer.revision.number if "[[" in excerpt else None
    return _drawn.get(viewer, (note.id, note.version, as_row, stamp, linked_at), draw)

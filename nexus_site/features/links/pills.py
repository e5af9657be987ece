"""Turns the `[[links]]` of rendered Markdown into pills."""

from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from nexus_site.core.entity import Entity
from nexus_site.core.targets import linkables_at
from nexus_site.core.viewer import Viewer
from nexus_site.features.links.reading import targets_for
from nexus_site.features.links.syntax import Written, texts_of, words_in
from nexus_site.lib.markdown import render_markdown
from nexus_site.lib.markdown.links import LINK_MARK, opening_of
from nexus_site.web.rendering import render_html

_EXCERPT_LENGTH = 160


def with_links(viewer: Viewer, html: SafeString, entity: Entity | None) -> SafeString:
    """`entity` is the item whose text this is, or None for one that is not saved yet."""
    written = {mark: Written.parse(mark) for mark in LINK_MARK.findall(html)}
    if not written:
        return html
    targets = targets_for(viewer, entity, {link.name: link for link in written.values()})
    found = linkables_at(viewer, filter(None, targets.values()))

    def drawn(link: Written) -> str:
        context: dict[str, object] = {"link": link}
        if target := targets[link.name]:
            if target not in found:
                return escape(link.shown or link.title)
            item, reference = found[target]
            context |= {"reference": reference, "excerpt": _excerpt(item)}
        return render_html("links/pill.html", context).strip()

    pills = {mark: drawn(link) for mark, link in written.items()}
    return SafeString(LINK_MARK.sub(lambda mark: pills[mark[1]], html))


def _excerpt(entity: Entity) -> str:
    opening = opening_of("\n\n".join(texts_of(entity)), 4 * _EXCERPT_LENGTH)
    return Truncator(words_in(render_markdown(opening)).strip()).chars(_EXCERPT_LENGTH)

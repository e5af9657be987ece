"""What every save does about links. An entity that has none causes no read."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from nexus_site.core.edit import CommitHook, Edit
from nexus_site.core.kinds import kind_of
from nexus_site.core.linkable import (
    AWAITED,
    MAX_LINKS,
    AskedLink,
    Linkable,
    Mention,
    awaited_names,
    digest_of,
)
from nexus_site.core.reference import Target
from nexus_site.core.repository import E
from nexus_site.core.targets import linkables_at
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.links.index import end_awaiting, ends_of, link_writes, sources_of
from nexus_site.features.links.offers import save_offered
from nexus_site.features.links.private import (
    as_written,
    has_private_titles,
    with_titles_back,
    without_private_titles,
)
from nexus_site.features.links.removed import remember_removed, removed_targets
from nexus_site.features.links.syntax import WikiLink, is_address, sentences_of, texts_of
from nexus_site.features.links.titles import RETITLED, Meanings, Renamed, holders_of, scope_of
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.markdown.links import with_ids_of
from nexus_site.reads.catalogue import fold_title
from nexus_site.store import Item, Put, Write

L = TypeVar("L", bound=Linkable)


class LinksHook(CommitHook):
    derived_fields = frozenset({"mentions"})

    def checked(self, work: Work, entity: E) -> E:
        if isinstance(entity, Linkable):
            save_offered(work, entity)
        return _with_checked_links(work, entity)

    def completed(self, work: Work, entity: E, stored: Item | None) -> E:
        return _with_mentions(work, entity, stored) if isinstance(entity, Linkable) else entity

    def writes(self, edit: Edit) -> list[Write]:
        held, wanted = (ends_of(edit.viewer, entity) for entity in (edit.before, edit.after))
        writes = link_writes(edit.viewer, edit.subject, held, wanted) if held != wanted else []
        if name := _shared_title_given_up(edit):
            here = edit.viewer
            renamed = Renamed(
                title_digest=digest_of(name),
                target=edit.subject,
                revision=here.revision.number + 1,
                at=here.now,
            )
            writes.append(Put(renamed.item(here)))
        return writes

    def before_commit(self, work: Work) -> None:
        """Items that move in together are saved one by one, and are no secret from each other."""
        for edit in work.edits if work.shared or len(work.written_parts) > 1 else ():
            here, entity = edit.viewer, edit.after
            if isinstance(here, Work) and isinstance(entity, Linkable) and entity.shared_space_id:
                _name_what_is_inside(here, entity, edit)

    def groups(self, edit: Edit) -> Iterable[str]:
        return [RETITLED] if _shared_title_given_up(edit) else []

    def counted(self, edit: Edit) -> Mapping[str, int]:
        return {AWAITED: len(awaited_names(edit.after)) - len(awaited_names(edit.before))}


def _name_what_is_inside(here: Work, entity: Linkable, edit: Edit) -> None:
    if not has_private_titles(entity):
        return
    named = entity
    if edit.is_move and (origin := _origin_of(here, entity)):
        earlier = edit.kind.repository.get(origin, entity.id)
        named = as_written(here, entity, _arriving(here, origin, earlier))
    named = with_titles_back(here, named)
    if texts_of(named) != texts_of(entity):
        here.save(named, is_autosave=edit.is_autosave)


def _shared_title_given_up(edit: Edit) -> str:
    """Not the titles that an item has for a moment, while its new one is being typed."""
    after, stored = edit.after, edit.stored_item
    if not (edit.viewer.partition.is_shared and isinstance(after, Linkable) and stored):
        return ""
    name = fold_title(stored.get("title", ""))
    is_kept = name == fold_title(dict(after)["title"]) or edit.joined_run
    return "" if is_kept or edit.kind.as_target(after).id != after.id else name


def _with_checked_links(viewer: Viewer, entity: E) -> E:
    """Refuses a new link to what the user does not have. One whose target has gone may stay."""
    if not (isinstance(entity, Linkable) and entity.links):
        return entity
    asked = {link.target for link in entity.links if isinstance(link, AskedLink)}
    if asked and (stored := kind_of(entity).repository.find(viewer, entity.id)):
        asked -= set(stored.links)
    if asked - linkables_at(viewer.whole, asked).keys():
        raise InvalidInput("An item that this links to does not exist.", "links")
    links = (link.target if isinstance(link, AskedLink) else link for link in entity.links)
    return entity.model_copy(update={"links": tuple(dict.fromkeys(links))})


def _with_mentions(work: Work, entity: L, stored: Item | None) -> L:
    """A name keeps the target that it had, which is what lets a link outlive a rename."""
    _record_rename(work, entity, stored)
    if stored and work.actor.channel == "caldav":
        # A client is sent the text without its ids, and sends it back so.
        texts = {name: getattr(entity, name) for name in kind_of(entity).markdown_fields}
        whole = {name: with_ids_of(stored.get(name, ""), text) for name, text in texts.items()}
        entity = entity.changed(**whole) if whole != texts else entity
    if origin := None if stored else _origin_of(work, entity):
        entity = _arriving(work, origin, entity)
    if work.partition.is_shared:
        entity = without_private_titles(work, entity, stored, origin)
    written = {name: sentence.link for name, sentence in sentences_of(entity).items()}
    if not (written or entity.mentions or (stored and stored.get("mentions"))):
        return entity
    if len(written) > MAX_LINKS:
        message = f"A text can link to at most {MAX_LINKS:,} items."
        raise InvalidInput(message, kind_of(entity).markdown_fields[0])
    earlier = [Mention.model_validate(each) for each in (stored or {}).get("mentions", ())]
    mentions = mentions_for(work, entity.id, written, [*earlier, *entity.mentions])
    _record_removal(work, entity, [each for each in earlier if each.name not in written])
    held = {each.target for each in entity.mentions}
    exact = {link.exact for link in written.values() if link.exact} - held
    # In a shared text it may be another member's, and nothing may tell whether it exists.
    is_shared = work.partition.is_shared
    foreign = set() if is_shared else exact - linkables_at(scope_of(work), exact).keys()
    meanings = Meanings(work.committed, mentions)
    bound = (
        Mention(name=each.name, target=target) if target else each
        for each in mentions
        if (target := meanings.target(each, entity.id)) not in foreign
    )
    return entity.model_copy(update={"mentions": tuple(bound)})


def _origin_of(here: Work, entity: Linkable) -> Viewer | None:
    """The partition that an item with links in its text is leaving, as it was before this work."""
    may_move = entity.version and (here.partition.is_shared or here.whole.shared)
    if not (may_move and sentences_of(entity)):
        return None
    before = here.whole.committed
    earlier = kind_of(entity).repository.find(before, entity.id)
    has_moved = earlier and earlier.shared_space_id != entity.shared_space_id
    return before.home_of(earlier) if earlier and has_moved else None


def _arriving(here: Work, origin: Viewer, entity: L) -> L:
    """Its links lead where they did in its origin. The rest wait anew, by this log's revisions."""
    written = {name: sentence.link for name, sentence in sentences_of(entity).items()}
    mentions = mentions_for(origin, entity.id, written, entity.mentions)
    meanings, now = Meanings(origin, mentions), here.revision.number
    kept = (
        Mention(name=it.name, target=meanings.target(it, entity.id), since=now) for it in mentions
    )
    bound = entity.model_copy(update={"mentions": tuple(kept)})
    return bound if here.partition.is_shared else with_titles_back(scope_of(here), bound)


def mentions_for(
    viewer: Viewer, source_id: str, written: Mapping[str, WikiLink], known: Iterable[Mention]
) -> list[Mention]:
    """Of the `known` ones of a name, the last that has a target counts."""
    by_name = {each.name: each for each in sorted(known, key=lambda each: bool(each.target))}
    new = [name for name, link in written.items() if not (link.exact or name in by_name)]
    returned, now = removed_targets(viewer, source_id, new), viewer.revision.number
    return [
        by_name.get(name) or Mention(name=name, target=link.exact or returned.get(name), since=now)
        for name, link in written.items()
    ]


def _record_removal(work: Work, entity: Linkable, gone: list[Mention]) -> None:
    by_title = [each for each in gone if not is_address(each.name)]
    meanings = Meanings(work.committed, by_title)
    bound = (Mention(name=it.name, target=meanings.target(it, entity.id)) for it in by_title)
    remember_removed(work, entity.id, bound)


def _record_rename(work: Work, entity: Linkable, stored: Item | None) -> None:
    """Keeps the mentions that reach an item only by the title that it is giving up."""
    if not (stored and work.revision.count(AWAITED)):
        return
    name, viewer = fold_title(stored.get("title", "")), work.committed
    if name == fold_title(dict(entity)["title"]):
        return
    target, digest = Target(type=entity.TYPE, id=entity.id), digest_of(name)
    is_awaited = sources_of(viewer, {end_awaiting(viewer, digest)})
    if is_awaited and holders_of(scope_of(viewer), [name]).get(name, [])[:1] == [target]:
        renamed = Renamed(title_digest=digest, target=target, revision=viewer.revision.number + 1)
        work.write(Put(renamed.item(viewer)))

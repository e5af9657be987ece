"""Turns what was recognised into a question for the preview, and into scopes for the job."""

from collections.abc import Iterator, Sequence

from nexus_site.core.jobs import Job, Outcome, save_job
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.features.imports import ledger
from nexus_site.features.imports.previews import Question
from nexus_site.features.imports.sources.known import KnownSource, remember_source, sketch_of
from nexus_site.features.imports.sources.recognising import NEW, QUESTION, SAME, IncomingSource
from nexus_site.features.imports.sources.scopes import in_scopes
from nexus_site.lib.ical.facets import clipped

_SCOPES = "scopes"
_CHOICES = {SAME: "Yes, update it", NEW: "No, keep both"}


def source_questions(sources: Sequence[IncomingSource]) -> Iterator[Question]:
    """The projects of a backup have ids, and leave nothing to ask."""
    if len(sources) == 1 and (candidate := sources[0].candidate):
        earlier = f"“{clipped(candidate.known.name, 60)}”" if candidate.known else "one"
        text = f"Is this a version of {earlier} that you imported before?"
        yield Question(QUESTION, text, _CHOICES, SAME if sources[0].is_known else NEW)


def scopes_in(job: Job, importer_name: str) -> dict[str, str] | None:
    """None until they are settled. A job that format 1 began carries on under the prefixes."""
    pairs = job.params.get(_SCOPES, {}).get(importer_name)
    return dict(pairs or ()) if pairs or job.checkpoint else None


@use_case
def settle_scopes(
    work: Work, job: Job, importer_name: str, sources: Sequence[IncomingSource]
) -> Job:
    """They are kept with the job, since its own items would change the evidence at a resume."""
    scopes = []
    for each in sources:
        source, earlier = each.source, each.earlier
        scope, known = (earlier.scope, earlier.known) if earlier else (None, None)
        if scope is None:
            scope = f"{ledger.digest_of([job.id, source.prefix])[:16]}:"
        scopes.append([source.prefix, scope])
        if earlier and earlier.moved:
            _move_entries(work, importer_name, each, scope)
        if known and known.name != source.label:
            text = f"“{source.name}” was taken for a later version of “{known.name}”."
            job = job.with_outcome(Outcome(text=clipped(text, 300), url=""))
        elif each.is_doubtful:
            text = (
                f"“{clipped(source.name, 100)}” is partly like an earlier import, and came in "
                "beside it. To update that one, undo this and say that it is the same source."
            )
            job = job.with_outcome(Outcome(text=text, url=""))
        now_known = KnownSource(
            importer=importer_name,
            scope=scope,
            name=source.label,
            own_id=source.own_id or (known.own_id if known else ""),
            size=each.size,
            sketch=sketch_of(each.marks),
        )
        remember_source(work, now_known)
    settled = job.params.get(_SCOPES, {}) | {importer_name: scopes}
    return save_job(work, job.changed(params=job.params | {_SCOPES: settled}))


def _move_entries(work: Work, importer_name: str, incoming: IncomingSource, scope: str) -> None:
    assert incoming.candidate is not None
    matches = incoming.candidate.moved
    entries = {id(match.record): match.entry for match in matches}
    records = in_scopes(work, importer_name, incoming.records, {incoming.source.prefix: scope})
    ledger.forget(work, {match.entry.item_id for match in matches})
    for record, slot in zip(incoming.records, ledger.slots_of(importer_name, records), strict=True):
        if entry := entries.get(id(record)):
            ledger.put(work, slot.sort_key, entry.changed(scope=scope))

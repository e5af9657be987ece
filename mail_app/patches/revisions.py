"""Ties a series to the revision before it."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from hashlib import sha256

from mail_app.patches.series import PatchSeries, SeriesPatch
from mail_app.patches.subjects import folded_title
from mail_app.patches.trailers import mailbox_of

# After this long, the same title with the same version is taken for new work.
_UNLABELLED_WITHIN = timedelta(days=90)
_LABELLED_WITHIN = timedelta(days=730)
_TITLES_SAMPLED = 6


def revision_order(series: PatchSeries) -> tuple[datetime, int, str]:
    return series.date, series.version, series.lead_key


def revision_clues(series: PatchSeries) -> set[str]:
    """Digests of which two revisions share at least one.

    Of the patches' titles it takes those with the lowest digests, so that two long series that
    share many titles pick some of the same.
    """
    author = _author(series)
    titles = sorted(_digest(f"{author} {each}") for each in _patch_titles(series))
    clues = {*titles[:_TITLES_SAMPLED], _digest(f"{author} {folded_title(series.title)}")}
    return clues | {_digest(series.change_id)} if series.change_id else clues


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:20]


def _author(series: PatchSeries) -> str:
    """The name if it is a full one, since people change address between revisions."""
    name = folded_title(series.author_name)
    return name if " " in name else mailbox_of(series.author)


def _patch_titles(series: PatchSeries) -> set[str]:
    return {folded_title(each.title) for each in series.patches}


def previous_revision(series: PatchSeries, others: Iterable[PatchSeries]) -> PatchSeries | None:
    earlier = [each for each in others if revision_order(each) < revision_order(series)]
    same_id = [each for each in earlier if series.change_id and each.change_id == series.change_id]
    related = [each for each in earlier if _is_revised_by(each, series)]
    return max(same_id or related, key=revision_order, default=None)


def _is_revised_by(old: PatchSeries, new: PatchSeries) -> bool:
    is_threaded = new.follows_key == old.key
    is_raised = new.version > old.version or (old.is_rfc and not new.is_rfc)
    has_same_title = folded_title(old.title) == folded_title(new.title)
    if _author(old) != _author(new) and old.author != new.author:
        return is_threaded and is_raised and has_same_title
    old_titles, new_titles = _patch_titles(old), _patch_titles(new)
    shared = len(old_titles & new_titles)
    keeps_most = shared > 0 and shared * 2 >= len(old_titles)
    if is_raised or (new.is_resend and new.version == old.version):
        # One patch that is redone on its own does not replace a whole series.
        is_whole = new.total > 1 or old.total == 1
        is_mostly_old = is_whole and shared > 0 and shared * 2 >= len(new_titles)
        is_answer = is_threaded and is_raised and is_whole
        is_alike = has_same_title or keeps_most or is_mostly_old
        return is_answer or (is_alike and new.date - old.date <= _LABELLED_WITHIN)
    # The same patches under another label are a backport, and pull requests reuse their titles.
    if (_labels(old) != _labels(new) or new.pull_source) and not is_threaded:
        return False
    if new.version != old.version and not is_threaded:
        return False
    shares_files = bool(old.files & new.files) or not (old.files and new.files)
    is_in_time = is_threaded or new.date - old.date <= _UNLABELLED_WITHIN
    return (has_same_title or keeps_most) and shares_files and is_in_time


def _labels(series: PatchSeries) -> set[str]:
    return {each.lower() for each in series.labels}


def kept_patches(series: PatchSeries, earlier: Iterable[PatchSeries]) -> list[SeriesPatch]:
    """The patches that a partial revision leaves as they were. `earlier` is newest first.

    A revision is partial if it lacks patches, and each that it has answers the one it replaces.
    """
    kept: dict[int, SeriesPatch] = {}
    missing, newer = set(series.missing_numbers), series
    for older in earlier:
        if not missing or older.total != series.total or newer.has_cover:
            break
        if newer is series and not all(each.answers for each in series.patches):
            break
        kept |= {each.number: each for each in older.patches if each.number in missing}
        missing, newer = missing - kept.keys(), older
    return [] if missing else [kept[number] for number in sorted(kept)]

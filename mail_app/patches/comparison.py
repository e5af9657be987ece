"""What changed between two revisions: which patches, and what in each."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from typing import TYPE_CHECKING, Literal

from mail_app.patches.diffs import commit_message, diff_start
from mail_app.patches.series import SeriesPatch
from mail_app.patches.subjects import folded_title

if TYPE_CHECKING:
    from unidiff.patch import Hunk

# Comparing takes time by the square of the length, at worst.
MAX_COMPARED_LINES = 3000
_MAX_HUNKS_TRIED = 10


@dataclass(frozen=True)
class PatchChange:
    old: SeriesPatch | None
    new: SeriesPatch | None

    @property
    def status(self) -> Literal["added", "dropped", "changed", "same"]:
        """Of the diff alone. The commit message may differ too."""
        if not (self.old and self.new):
            return "added" if self.new else "dropped"
        return "same" if self.old.diff.digest == self.new.diff.digest else "changed"


def pair_patches(old: Sequence[SeriesPatch], new: Sequence[SeriesPatch]) -> list[PatchChange]:
    """In the new order, with the dropped patches last."""
    likenesses: list[Callable[[SeriesPatch], Hashable]] = [
        lambda patch: folded_title(patch.title),
        lambda patch: patch.diff.digest,
        lambda patch: (patch.number, patch.diff.files),
        lambda _: len(old) == len(new) == 1,
    ]
    left = {each.key: each for each in old}
    pairs: dict[str, SeriesPatch] = {}
    for likeness in likenesses:
        waiting: dict[Hashable, list[SeriesPatch]] = {}
        for each in left.values():
            waiting.setdefault(likeness(each), []).append(each)
        for each in new:
            if each.key not in pairs and (mark := likeness(each)) and waiting.get(mark):
                pairs[each.key] = left.pop(waiting[mark].pop(0).key)
    changes = [PatchChange(pairs.get(each.key), each) for each in new]
    return changes + [PatchChange(each, None) for each in left.values()]


def interdiff(old_body: str, new_body: str) -> str | None:
    """A diff from what the old patch makes to what the new one makes, or None if it is too long.

    It is worked out from the two messages alone, with no tree to apply them to.
    """
    # Imported here because only this page needs it.
    from unidiff.errors import UnidiffParseError

    if max(old_body.count("\n"), new_body.count("\n")) > MAX_COMPARED_LINES:
        return None
    old_diff, new_diff = (body[diff_start(body) or 0 :] for body in (old_body, new_body))
    old_words, new_words = (commit_message(it).strip().split("\n") for it in (old_body, new_body))
    lines = _file_diff("Commit message", _hunks(old_words, new_words))
    try:
        old_files, new_files = _hunks_by_file(old_diff), _hunks_by_file(new_diff)
    except UnidiffParseError:
        lines += _file_diff("Patch", _hunks(old_diff.split("\n"), new_diff.split("\n")))
    else:
        for path in new_files | old_files:
            hunks = _between(old_files.get(path, []), new_files.get(path, []))
            lines += _file_diff(path, list(hunks))
    return "".join(f"{line}\n" for line in lines)


@dataclass(frozen=True)
class _HunkSides:
    before: list[str]
    after: list[str]
    changes: list[str]
    # The number of its first line once it is applied.
    start: int


def _hunks_by_file(diff: str) -> dict[str, list[_HunkSides]]:
    from unidiff.patch import PatchSet

    return {file.path: [_sides(hunk) for hunk in file] for file in PatchSet(diff)}


def _sides(hunk: "Hunk") -> _HunkSides:
    return _HunkSides(
        [line.value.removesuffix("\n") for line in hunk.source_lines()],
        [line.value.removesuffix("\n") for line in hunk.target_lines()],
        [str(line) for line in hunk if line.is_added or line.is_removed],
        max(1, hunk.target_start),
    )


def _between(old: list[_HunkSides], new: list[_HunkSides]) -> Iterator[str]:
    """Hunks are paired by the lines that they start from, since a rebase moves their numbers."""
    left, changed = list(old), []
    for hunk in new:
        if same := next((each for each in left if each.changes == hunk.changes), None):
            left.remove(same)
        else:
            changed.append(hunk)
    for hunk in changed:
        for each in left[:_MAX_HUNKS_TRIED]:
            if results := _results_over_same_lines(each, hunk):
                left.remove(each)
                yield from _hunks(*results)
                break
        else:
            yield from _hunks(hunk.before, hunk.after, hunk.start)
    for hunk in left:
        yield from _hunks(hunk.after, hunk.before, hunk.start)


def _results_over_same_lines(
    old: _HunkSides, new: _HunkSides
) -> tuple[list[str], list[str], int] | None:
    """Each hunk's result, lengthened by the lines that only the other shows."""
    old_at, new_at, size = SequenceMatcher(None, old.before, new.before).find_longest_match()
    shared = sum(len(line.strip()) > 1 for line in old.before[old_at : old_at + size])
    if old.before != new.before and shared < 2:
        return None
    old_tail, new_tail = old.before[old_at + size :], new.before[new_at + size :]
    old_result, new_result, start = old.after, new.after, new.start
    if not (old_at and new_at):
        old_result, new_result = new.before[:new_at] + old_result, old.before[:old_at] + new_result
        start = max(1, start - old_at)
    if not (old_tail and new_tail):
        old_result, new_result = old_result + new_tail, new_result + old_tail
    return old_result, new_result, start


def _hunks(old: list[str], new: list[str], start: int = 1) -> list[str]:
    lines = list(unified_diff(old, new, lineterm=""))[2:]
    return [_moved(line, start - 1) if line.startswith("@@") else line for line in lines]


def _moved(header: str, offset: int) -> str:
    ranges = (each[1:].partition(",") for each in header.split()[1:3])
    old, new = (f"{int(start) + offset}{comma}{count}" for start, comma, count in ranges)
    return f"@@ -{old} +{new} @@"


def _file_diff(path: str, hunks: list[str]) -> list[str]:
    return [f"--- a/{path}", f"+++ b/{path}", *hunks] if hunks else []

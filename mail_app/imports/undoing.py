"""Takes an import's messages out of a list again, by the entries that it left in the list's log."""

from collections.abc import Iterator

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.store.adding import writable_list
from mail_app.store.batches import writing
from mail_app.store.reading import find_discussions, log_entries, tally
from mail_app.store.removing import kept_keys, remove_messages
from mail_app.store.rows import Discussion
from nexus_site.core.jobs import Job, save_job
from nexus_site.core.viewer import Viewer
from nexus_site.lib.ical.facets import clipped
from nexus_site.store import Item


def has_other_mail(mailing_list: MailingList, imported: Job) -> bool:
    others = (it for it in log_entries(mailing_list, 1) if it.get("importId") != imported.id)
    return sum(len(each.get("added", ())) for each in others) > tally(mailing_list).undone_count


def take_back(viewer: Viewer, job: Job, imported: Job) -> Iterator[Job]:
    """`job` is the undo. Its checkpoint has the position in the log from which to go on."""
    mailing_list = mailing_lists.find(viewer, imported.checkpoint["listId"])
    if mailing_list is None:
        return
    first = job.checkpoint.get("position", imported.checkpoint["position"])
    for entry in log_entries(mailing_list, first, tally(mailing_list).position):
        if entry.get("importId") != imported.id:
            continue
        count, linked = _take_back_batch(viewer.whole.refreshed(), mailing_list.id, entry)
        stays = (
            f"The discussion “{clipped(each.subject, 60)}” stays, because something links to it."
            for each in linked
        )
        job = job.changed(
            checkpoint={"position": entry["position"] + 1},
            total=imported.created,
            done=min(job.done + len(entry["added"]), imported.created),
            updated=job.updated + count,
            unchanged=job.unchanged + sum(linked.values()),
        )
        job = job.with_problems(*(each for each in stays if each not in job.problems))
        yield (job := save_job(viewer, job))


def _take_back_batch(
    viewer: Viewer, list_id: str, entry: Item
) -> tuple[int, dict[Discussion, int]]:
    """How many messages went, and how many stay in each discussion that is linked."""
    mailing_list = writable_list(viewer, list_id)
    # One that has expired and come again has another serial, and is no longer the import's.
    serials = range(entry["serial"] - len(entry["added"]) + 1, entry["serial"] + 1)
    with writing(mailing_list) as batch:
        found = set(find_discussions(mailing_list, entry["added"]).values())
        kept = kept_keys(viewer.home_of(mailing_list), mailing_list)
        going = (each for each in found if each.key not in kept)
        count = remove_messages(batch, going, lambda posting: posting.serial in serials)
        batch.head = batch.head.changed(undone_count=batch.head.undone_count + count)
    linked = (each for each in found if each.key in kept)
    return count, {each: sum(it in serials for it in each.serials) for each in linked}

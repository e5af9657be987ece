"""Puts stored series and their discussions in the subsystems of a new MAINTAINERS file."""

from dataclasses import replace
from itertools import islice

from mail_app.mailing_list import MailingList
from mail_app.maintainers.stored import subsystems_of
from mail_app.patches.facts import changed_files
from mail_app.series.reading import listings
from mail_app.series.rows import ALL, thread_facts
from mail_app.series.staging import SeriesStage
from mail_app.store.adding import set_subsystems
from mail_app.store.batches import MailBatch, writing
from mail_app.store.reading import find_discussions

_SERIES_A_BATCH = 100


def refile_some(mailing_list: MailingList, after: str | None) -> str | None:
    """One batch. It returns the position to go on after, or None once none were left."""
    with writing(mailing_list) as batch:
        rows = listings(mailing_list, ALL, after, _SERIES_A_BATCH + 1, False)
        positions = list(islice((it for it, _ in rows if it != after), _SERIES_A_BATCH))
        _refile(batch, [each[-20:] for each in positions])
    return positions[-1] if positions else None


def _refile(batch: MailBatch, series_keys: list[str]) -> None:
    index, stage = subsystems_of(batch), SeriesStage(batch)
    found = stage.load(series_keys).values()
    for series in found:
        stage.put(replace(series, subsystems=index.names_for(series.files)))
    stage.stage()
    keys = {key for series in found for key in series.message_keys}
    discussions = {each.key: each for each in find_discussions(batch.mailing_list, keys).values()}
    for key, facts in thread_facts.read(batch, discussions).items():
        names = index.names_for(changed_files(facts.messages))
        if set(names) != set(discussions[key].subsystems):
            set_subsystems(batch, key, names)

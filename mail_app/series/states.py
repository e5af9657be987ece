"""Where a series stands, for one user or for the team that shares its list.

The state is kept on the series' link, so it is shared, undone and exported like any other edit.
"""

from collections.abc import Iterable

from mail_app.links.mail_link import MailLink, MailSubject, link_id, mail_links, new_link
from mail_app.mailing_list import MailingList
from mail_app.patches.series import PatchSeries, SeriesState
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import NotAllowed


def states_of(
    viewer: Viewer, mailing_list: MailingList, some: Iterable[PatchSeries]
) -> dict[str, SeriesState]:
    """By the key of the series."""
    some = list(some)
    links = _links_of(viewer, mailing_list, some)
    return {each.key: _state(each, links.get(each.key)) for each in some}


def _state(series: PatchSeries, link: MailLink | None) -> SeriesState:
    """A later revision overrules whatever was chosen before it came."""
    if series.next_keys and not (link and link.state_outlasts_revision):
        return SeriesState.SUPERSEDED
    return link.state if link else SeriesState.NEW


def _links_of(
    viewer: Viewer, mailing_list: MailingList, some: list[PatchSeries]
) -> dict[str, MailLink]:
    ids = [
        (series.key, link_id(mailing_list.id, MailSubject.SERIES, key))
        for series in some
        for key in series.known_keys
    ]
    found = mail_links.find_many(viewer.home_of(mailing_list), [each for _, each in ids])
    return {key: found[each] for key, each in reversed(ids) if each in found}


def link_of(viewer: Viewer, mailing_list: MailingList, series: PatchSeries) -> MailLink:
    """The stored one, or else a new one that is not saved yet."""
    title = series.title + f" (v{series.version})" * (series.version > 1)
    return _links_of(viewer, mailing_list, [series]).get(series.key) or new_link(
        mailing_list, MailSubject.SERIES, series.lead_key, title, series.lead_message_id
    )


@use_case
def set_state(
    work: Work, /, mailing_list: MailingList, series: PatchSeries, state: SeriesState
) -> bool:
    """Returns whether it was in another."""
    if not work.can_edit(mailing_list):
        raise NotAllowed("You can read this shared list, but not change a series' state.")
    link = link_of(work, mailing_list, series)
    if is_other := state != _state(series, link):
        work.save(link.changed(state=state, state_outlasts_revision=bool(series.next_keys)))
    return is_other

"""Switches optional apps on and off, by choice or by their first use."""

from nexus_site.accounts.preferences import change_preferences
from nexus_site.core.edit import CommitHook
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.web.optional_apps import optional_apps


@use_case
def switch_app(work: Work, name: str, *, is_on: bool) -> None:
    """Switching one off deletes nothing."""
    if name not in optional_apps():
        raise InvalidInput("There is no such app.", "app")
    on, off = {*work.preferences.apps_on} - {name}, {*work.preferences.apps_off} - {name}
    (on if is_on else off).add(name)
    change_preferences(work.whole, apps_on=tuple(on), apps_off=tuple(off))


@use_case
def note_use_of(work: Work, *names: str) -> None:
    """Switches on those of the apps that the user has made no choice about."""
    chosen = work.preferences
    if unchosen := set(names).difference(chosen.apps_on, chosen.apps_off, [""]):
        change_preferences(work.whole, apps_on=(*chosen.apps_on, *unchosen))


class FirstUseHook(CommitHook):
    def before_commit(self, work: Work) -> None:
        made = (each for each in work.edits if each.kind.app and each.stored_item is None)
        names = {each.kind.app for each in made if not each.is_move}
        if names and not (work.whole.is_steward or work.is_rehearsal):
            note_use_of(work, *names)

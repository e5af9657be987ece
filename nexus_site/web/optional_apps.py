"""The apps that each user switches on for themselves."""

from dataclasses import dataclass
from operator import attrgetter

from nexus_site.core.preferences import Preferences
from nexus_site.web.request import UserRequest
from nexus_site.web.reversing import url_of
from nexus_site.web.sidebar import NavEntry, add_nav


@dataclass(frozen=True)
class OptionalApp:
    # What `Preferences.uses_app` and `Kind.app` call it.
    name: str
    label: str
    icon: str
    description: str
    route: str
    order: int
    # Where its pages live, when that is not only beneath its route.
    prefixes: tuple[str, ...] = ()
    # While the app is on, every page has it. Its own pages link to it too, for when it is off.
    stylesheet: str = ""

    def is_in_sidebar(self, request: UserRequest) -> bool:
        """Its pages work while it is off, as when someone sends a link to one."""
        is_open = request.path.startswith(self.prefixes or url_of(self.route))
        return is_open or request.viewer.preferences.uses_app(self.name)


_apps: dict[str, OptionalApp] = {}


def add_optional_app(app: OptionalApp) -> None:
    _apps[app.name] = app
    add_nav(
        NavEntry(
            app.label,
            app.icon,
            app.route,
            app.order,
            prefixes=app.prefixes,
            is_shown=app.is_in_sidebar,
            has_tab=False,
        )
    )


def optional_apps() -> dict[str, OptionalApp]:
    return {app.name: app for app in sorted(_apps.values(), key=attrgetter("order"))}


def stylesheets_for(preferences: Preferences) -> list[str]:
    used = (_apps[name] for name in preferences.apps_on if name in _apps)
    return [app.stylesheet for app in used if app.stylesheet]

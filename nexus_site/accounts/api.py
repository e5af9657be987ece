"""Who is calling the API, and their preferences."""

from django.http import HttpResponse
from ninja import Router

from nexus_site.accounts import tokens, users
from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.rate_limit import allowances
from nexus_site.accounts.tokens import check_scope
from nexus_site.accounts.user import User
from nexus_site.api.requests import ApiRequest, Body, expected_version
from nexus_site.api.responses import as_json
from nexus_site.core.entity import Value
from nexus_site.core.preferences import NoticeTopic, Preferences, Theme, Thresholds, WorkingHours
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.spellings import DateOrder
from nexus_site.reads.destinations import calendar_names

router = Router(tags=["account"], by_alias=True)

_DEFAULTS = Preferences()


class Caller(Value):
    id: str
    name: str
    email: str
    is_admin: bool


class StoredPreferences(Preferences):
    id: str
    type: str = "PREFERENCES"
    version: int


class Bootstrap(Value):
    user: Caller
    preferences: StoredPreferences
    counts: dict[str, int]
    revision: int


class PreferencesBody(Body):
    default_tzid: str = _DEFAULTS.default_tzid
    first_weekday: int = _DEFAULTS.first_weekday
    uses_24_hours: bool = _DEFAULTS.uses_24_hours
    date_order: DateOrder = _DEFAULTS.date_order
    default_calendar_id: str | None = _DEFAULTS.default_calendar_id
    theme: Theme = _DEFAULTS.theme
    default_event_minutes: int = _DEFAULTS.default_event_minutes
    default_alarm_minutes: int | None = _DEFAULTS.default_alarm_minutes
    visible_from_hour: int = _DEFAULTS.visible_from_hour
    visible_until_hour: int = _DEFAULTS.visible_until_hour
    shows_weekends: bool = _DEFAULTS.shows_weekends
    shows_tray: bool = _DEFAULTS.shows_tray
    busy_shown_ids: tuple[str, ...] = _DEFAULTS.busy_shown_ids
    second_tzid: str | None = _DEFAULTS.second_tzid
    archive_after_days: int | None = _DEFAULTS.archive_after_days
    working_hours: WorkingHours = _DEFAULTS.working_hours
    muted_topics: tuple[NoticeTopic, ...] = _DEFAULTS.muted_topics
    suggestion_thresholds: Thresholds = _DEFAULTS.suggestion_thresholds
    bio: str = _DEFAULTS.bio
    apps_on: tuple[str, ...] = _DEFAULTS.apps_on
    apps_off: tuple[str, ...] = _DEFAULTS.apps_off
    buffer_minutes: int = _DEFAULTS.buffer_minutes
    daily_cap_minutes: int | None = _DEFAULTS.daily_cap_minutes


@router.get("bootstrap", response=Bootstrap)
def read_bootstrap(request: ApiRequest) -> HttpResponse:
    """What a client needs to start. `revision` is the `since` of its first call to `changes`."""
    user, revision = users.get(request.viewer.user_id), request.viewer.revision
    return as_json(
        Bootstrap(
            user=Caller.model_validate(user, from_attributes=True),
            preferences=_stored(user),
            counts=revision.counts,
            revision=revision.number,
        )
    )


@router.get("preferences", response=StoredPreferences)
def read_preferences(request: ApiRequest) -> HttpResponse:
    return _answer(users.get(request.viewer.user_id))


@router.patch("preferences", response=StoredPreferences)
def edit_preferences(request: ApiRequest, body: PreferencesBody) -> HttpResponse:
    calendar_id = body.default_calendar_id
    if calendar_id is not None and calendar_id not in calendar_names(request.viewer):
        raise InvalidInput("Choose one of your calendars that takes events.", "default_calendar_id")
    return _answer(change_preferences(request.viewer, expected_version(request), **body.given))


def _stored(user: User) -> StoredPreferences:
    return StoredPreferences(id=user.id, version=user.version, **dict(user.preferences))


def _answer(user: User) -> HttpResponse:
    response = as_json(_stored(user))
    response["ETag"] = f'"{user.version}"'
    return response


def authenticate(request: ApiRequest, token: str) -> Viewer | None:
    """Raises `RateLimited` for a user who is over their limit, and `NotAllowed` out of scope."""
    holder = tokens.holder_of(token)
    if holder is None:
        return None
    allowances.spend(holder.user.id)
    check_scope(holder.viewer.actor, request)
    return holder.viewer

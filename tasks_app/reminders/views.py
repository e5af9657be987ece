"""The reminders pages: rows by day, and one reminder in the panel beside them."""

from functools import partial

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from nexus_site.core.notifications import notifications
from nexus_site.core.paging import Paging
from nexus_site.core.reference import Reference
from nexus_site.core.targets import reference_to
from nexus_site.lib.moments import Moment, wall_clock
from nexus_site.web import formats
from nexus_site.web.pages import render_page, render_panel, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import LONG_PAGE_SIZE, Extent
from nexus_site.web.snoozing import (
    WhenForm,
    as_chips,
    next_whole_hour,
    snooze_dialog,
    snooze_time_named,
    snooze_times,
    starting_times,
)
from nexus_site.web.space_filter import space_filter_of
from tasks_app.models.reminder import Reminder, ReminderStatus
from tasks_app.reminders import actions, rows
from tasks_app.reminders.forms import AnswerForm, EditReminderForm, ReminderForm
from tasks_app.reminders.panel_section import anchor_at, holder_in, times_before
from tasks_app.reminders.pausing import is_paused
from tasks_app.repositories.reminders import reminders


@require_safe
def list_reminders(request: UserRequest, is_archive: bool = False) -> HttpResponse:
    """Show what is due and what is to come, or what is finished."""
    viewer, extent = request.viewer, Extent.of(request, "show", LONG_PAGE_SIZE)
    space_filter = space_filter_of(request)
    listing = (reminders.finished if is_archive else reminders.open)(
        viewer, Paging(limit=extent.end), space_filter.id
    )
    if space_filter.id:
        total = reminders.count_in_space(viewer, space_filter.id, is_finished=is_archive)
    else:
        total = (reminders.finished_count if is_archive else reminders.open_count)(viewer)
    context = {
        "space_filter": space_filter,
        "is_archive": is_archive,
        "total": total,
        "groups": (rows.archived if is_archive else rows.upcoming)(listing.items, viewer),
        "snooze_times": snooze_times(viewer),
        "more": extent if listing.next else None,
        "unseen": notifications.unseen_count(viewer),
    }
    return render_page(request, "reminders/list.html", context)


@require_safe
def read_reminder(request: UserRequest, reminder_id: str) -> HttpResponse:
    """Show one reminder. This is its permanent address."""
    viewer = request.viewer
    reminder = reminders.get(viewer, reminder_id)
    about = reference_to(viewer, reminder.about)
    row = rows.ReminderRow.of(reminder, viewer, about, is_paused=is_paused(viewer, reminder))
    context = {
        "reminder": reminder,
        "row": row,
        "following": reminder.next_after(row.at, viewer.zone),
        "snooze_times": snooze_times(viewer),
    }
    return render_panel(request, "reminders/read.html", context, behind=_list_holding(reminder))


@require_http_methods(["GET", "POST"])
def new_reminder(request: UserRequest) -> HttpResponse:
    """Set a reminder. `?type=`, `id` and `recurrenceId` hang it on another item."""
    viewer = request.viewer
    about = holder_in(viewer, request.GET)
    before = [wall_clock(quick.at, viewer.zone) for quick in times_before(about, viewer)]
    initial = WhenForm.showing(before[0] if before else next_whole_hour(viewer))
    form = ReminderForm(request.POST or None, initial=initial | {"title": about and about.title})
    if form.is_valid():
        with form.catching_refusals():
            fields = form.reminder_fields(viewer)
            fields["about"] = about and about.target
            if not fields["rrule"]:
                fields["anchor"] = anchor_at(about, fields["trigger_utc"], viewer)
            reminder = actions.create_reminder(
                viewer, space_id=space_filter_of(request).id, **fields
            )
            message = f"Reminder set: {formats.when(reminder.due, viewer)}"
            if about:
                return saved(request, message, undo=True, panel=about.url)
            return saved(request, message, undo=True, close_panel=True, page=_plain_list(request))
    return _render_form(request, form, None, about)


@require_http_methods(["GET", "POST"])
def edit_reminder(request: UserRequest, reminder_id: str) -> HttpResponse:
    """Change a reminder's text, time and repeat."""
    viewer = request.viewer
    reminder = reminders.get(viewer, reminder_id)
    form = EditReminderForm(request.POST or None, reminder, viewer)
    if form.is_valid():
        with form.catching_refusals():
            changes = form.reminder_changes(viewer)
            actions.edit_reminder(viewer, reminder.id, reminder.version, **changes)
            address = reverse("reminders:read", args=[reminder.id])
            return saved(request, "Reminder saved", undo=True, panel=address)
    return _render_form(request, form, reminder, reference_to(viewer, reminder.about))


@require_http_methods(["GET", "POST"])
def snooze_until(request: UserRequest, reminder_id: str) -> HttpResponse:
    """Snooze a reminder until a time that the user chooses."""
    reminder = reminders.get(request.viewer, reminder_id)
    behind = _list_holding(reminder)
    return snooze_dialog(request, reminder.title, behind, partial(_snooze, request, reminder.id))


@require_POST
def snooze_quickly(request: UserRequest, reminder_id: str, choice: str) -> HttpResponse:
    """Snooze a reminder until one of the quick times, counted from the click."""
    return _snooze(request, reminder_id, snooze_time_named(request.viewer, choice))


@require_POST
def finish_reminder(request: UserRequest, reminder_id: str, status: ReminderStatus) -> HttpResponse:
    """Complete or dismiss a reminder."""
    form = AnswerForm(request.POST)
    form.full_clean()
    version = form.cleaned_data.get("version")
    reminder = actions.finish_reminder(request.viewer, reminder_id, status, version)
    message = status.capitalize()
    if not reminder.is_finished:
        message += f". Next: {formats.when(reminder.due, request.viewer)}"
    return saved(request, message, undo=True)


@require_POST
def reopen_reminder(request: UserRequest, reminder_id: str) -> HttpResponse:
    """Bring a reminder back from the archive."""
    actions.edit_reminder(request.viewer, reminder_id, status=ReminderStatus.PENDING)
    return saved(request, "Reminder reopened", undo=True)


@require_POST
def delete_reminder(request: UserRequest, reminder_id: str) -> HttpResponse:
    """Delete a reminder. Undo takes the place of a question."""
    actions.delete_reminder(request.viewer, reminder_id)
    return saved(request, "Reminder deleted", undo=True, close_panel=True)


def _render_form(
    request: UserRequest, form: ReminderForm, reminder: Reminder | None, about: Reference | None
) -> HttpResponse:
    viewer = request.viewer
    if reminder:
        read_url = reverse("reminders:read", args=[reminder.id])
    else:
        read_url = about.url if about else ""
    quick_times = [*times_before(about, viewer), *starting_times(viewer)]
    context = {
        "reminder": reminder,
        "form": form,
        "about": about,
        "read_url": read_url,
        "quick_times": as_chips(quick_times, viewer),
    }
    return render_panel(request, "reminders/form.html", context, behind=_list_holding(reminder))


def _snooze(request: UserRequest, reminder_id: str, until: Moment) -> HttpResponse:
    viewer = request.viewer
    reminder = actions.snooze_reminder(viewer, reminder_id, until)
    message = f"Snoozed: {formats.when(reminder.due, viewer)}"
    if reminder.is_snoozed_early(viewer.zone):
        message += f". Then at its own time: {formats.when(reminder.trigger_utc, viewer)}"
    return saved(request, message, undo=True)


def _list_holding(reminder: Reminder | None) -> str:
    return reverse("reminders:archive" if reminder and reminder.is_finished else "reminders:list")


def _plain_list(request: UserRequest) -> str | None:
    """With htmx the page behind the panel stays. Without, there must be somewhere to go."""
    return None if request.htmx else reverse("reminders:list")

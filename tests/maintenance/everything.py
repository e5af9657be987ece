"""A site that holds every kind of item. Its addresses lead nowhere, so run no worker on it."""

from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from django.test import Client, override_settings

from calendar_app.actions.events import create_event
from calendar_app.busy.actions import share_busy_times
from calendar_app.imip.senders import keep_site_address
from calendar_app.publication import publish
from calendar_app.repositories import calendars
from calendar_app.subscriptions.actions import start_refresh
from habits_app.actions import create_habit
from lists_app.discover.actions import set_like
from lists_app.films import FilmKind
from lists_app.kinds import list_kind
from lists_app.tmdb import records as tmdb_records
from lists_app.tmdb.answers import TmdbDetails
from mail_app.archives.state import ArchiveState
from mail_app.maintainers.stored import store_subsystems
from mail_app.maintainers.subsystems import parse_maintainers
from mail_app.reading.interests import Attention, discussions_at, note_viewed, set_attention
from mail_app.reading.marks import mark as mark_read
from mail_app.reading.summaries import DiscussionSummary
from mail_app.series.needs import set_identity
from mail_app.series.reading import find_series
from mail_app.series.refiling import refile_some
from mail_app.series.reviews import review_series
from mail_app.store.batches import writing
from nexus_site.accounts import password_links, registration, throttle, users
from nexus_site.accounts.rate_limit import Allowances
from nexus_site.accounts.registration import add_sample_week
from nexus_site.core import intents
from nexus_site.core.actor import Role
from nexus_site.core.connection import table
from nexus_site.core.entity import new_id
from nexus_site.core.items import create_item
from nexus_site.core.notifications import Notice
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.timers import Timer
from nexus_site.core.use_case import use_case
from nexus_site.features.channels import actions as channels
from nexus_site.features.channels.destination import Channel
from nexus_site.features.channels.outbox import Outbox
from nexus_site.features.channels.senders.push import public_key
from nexus_site.features.comments.actions import add_comment, react
from nexus_site.features.comments.comment import CommentedItem
from nexus_site.features.community import moderation
from nexus_site.features.community.marks import set_person_mark
from nexus_site.features.community.site_rules import SiteRules, store_site_rules
from nexus_site.features.export.actions import start_export
from nexus_site.features.files.actions import add_file, delete_file
from nexus_site.features.imports.actions import start_import
from nexus_site.features.jobs import heartbeat
from nexus_site.features.notifications.telling import MOST_TOLD_AT_ONCE, tell_all
from nexus_site.features.notifications.watching import WatchLevel, watch
from nexus_site.features.sharing.invitations import block_sender, invite
from nexus_site.features.sharing.invite_links import make_link
from nexus_site.features.suggestions.actions import accept
from nexus_site.lib.moments import format_moment
from nexus_site.ops.admin import site as admin_storage
from nexus_site.ops.maintenance.backups.status import BackupStatus
from nexus_site.ops.worker.handling import act_if_due
from notes_app.actions import create_note, edit_note
from tasks_app.focus.actions import start
from tasks_app.focus.timing import correct_time
from tasks_app.repositories.reminders import reminders
from tasks_app.tasks.actions import create_task
from tests.access import booking_routes
from tests.export.life import fill
from tests.mail_app.mail import new_list as new_mailing_list
from tests.mail_app.patches import MAINTAINERS, key, mail, sent
from tests.maintenance import meetings, stakes
from tests.suggestions.helpers import made, suggested
from tests.support.app import Api, run_worker
from tests.support.comments import comment_on
from tests.support.dav import Dav, ics
from tests.support.sharing import shared_space
from tests.support.task_imports import imported, upload
from tests.support.users import PASSWORD, new_viewer, token_for

NOW = datetime(2027, 3, 22, 7, tzinfo=UTC)


def fill_site():
    """Returns the secrets that it made, which the table holds only as digests."""
    registration.new_setup_secret()
    owner, guest = new_viewer("owner", is_admin=True), new_viewer("guest", "America/New_York")
    add_sample_week(guest)
    fill(owner)
    _add_files_and_imports(owner)
    _add_from_a_device(owner)
    _add_site_items(users.get(owner.user_id), users.get(guest.user_id))
    # This comes before the owner blocks the guest.
    _add_the_community(owner, guest)
    _add_a_shared_space(owner, guest)
    booking_routes.agree_in_a_space(guest.refreshed())
    booking_routes.book_first_slot(guest.refreshed(), "team")
    booking_routes.answered_poll(guest)
    stakes.bet(guest.refreshed())
    _add_a_reviewed_series(guest.refreshed())
    _add_focus(owner.refreshed())
    _add_suggestions(owner.refreshed())
    _add_what_waits(owner)
    meetings.invite(owner.user_id)
    keep_site_address(owner, "gone")
    users.change(guest.user_id, lambda user: user.changed(email="guest@example.org"))
    users.change(guest.user_id, lambda user: user.changed(is_email_verified=True))
    calendar = next(each for each in calendars.every(owner) if not each.is_read_only)
    return {"token": token_for(owner), "published": publish(owner, calendar.id).secret}


def _add_files_and_imports(viewer):
    linking = create_note(viewer, title="Unlinked", body="[[Plan]]")
    edit_note(viewer, linking.id, body="")
    add_file(viewer, "Grüße from the lighthouse".encode(), "letter.txt")
    delete_file(viewer, add_file(viewer, b"In the trash", "old.txt").id)
    imported(viewer, "tasks.csv", "title,due\nWater the plants,2027-03-25\n")
    run_worker()


def _add_from_a_device(viewer):
    dav = Dav(viewer)
    answers = [
        dav.make_calendar("phone/"),
        dav.put("phone/lunch.ics", ics("lunch")),
        dav.put("tasks/call.ics", ics("call", "SUMMARY:Call", component="VTODO")),
        dav.put("phone/diary.ics", ics("diary", "SUMMARY:Diary", component="VJOURNAL")),
    ]
    assert [each.status_code for each in answers] == [201] * 4
    dav.proppatch("tasks/", "<D:displayname>Chores</D:displayname>")


def _add_site_items(admin, guest):
    assert Client().post("/login/", {"username": "owner", "password": PASSWORD}).status_code == 302
    registration.switch_sign_up(admin, is_open=True)
    admin_storage.set_default_quota(admin, 2**30)
    admin_storage.set_quota(admin, guest, 2**20)
    password_links.create(guest.id, timedelta(days=1))
    throttle.spend(throttle.for_sign_up("192.0.2.1"))
    with override_settings(NEXUS_RATE_LIMIT=1200):
        Allowances().spend(guest.id)
    public_key()
    heartbeat.beat()
    BackupStatus(succeeded_at=NOW).save()


def _add_a_shared_space(owner, guest):
    space_id = shared_space(owner, editors=[guest])
    turns = [guest.user_id, owner.user_id]
    create_task(guest, title="Bins", space_id=space_id, rrule="FREQ=WEEKLY", rotation_ids=turns)
    wifi = create_note(guest, title="Wi-Fi", is_pinned=True, space_id=space_id)
    edit_note(guest, wifi.id, title="Wifi")
    react(guest, comment_on(guest, wifi).id, "👍")
    watch(guest.within(space_id), wifi.id, WatchLevel.FOLLOWING)
    share_busy_times(guest, [space_id])
    dinner = {"start_utc": NOW + timedelta(days=30), "reminder_minutes": [10]}
    create_event(guest, title="Dinner", space_id=space_id, **dinner)
    make_link(owner.refreshed(), space_id, Role.VIEWER, timedelta(days=7))
    other_id, name = shared_space(guest, "Allotment"), users.get(owner.user_id).name
    invite(guest, other_id, name, Role.EDITOR)
    block_sender(owner.refreshed(), other_id)
    invite(guest.refreshed(), other_id, name, Role.EDITOR)
    # So many are left for the worker to tell.
    many = [new_id() for _ in range(MOST_TOLD_AT_ONCE + 1)]
    use_case(tell_all)(guest, many, wifi, Notice("Look"), NoticeTopic.MENTION)


def _add_the_community(owner, guest):
    made = create_item(owner, list_kind, title="Films", tags=["slow"], visibility="PUBLIC")
    set_like(guest, made.id, is_on=True)
    set_person_mark(guest, owner.user_id, "follow", True)
    comment_on(guest, made)
    habit = create_habit(guest.refreshed(), title="Swim", visibility="SITE")
    add_comment(owner.refreshed(), CommentedItem(type=habit.TYPE, id=habit.id), "Go", "2027-03-22")
    words = {"label": "Swim", "owner_name": "guest", "url": "/"}
    moderation.hide("owner", moderation.Reported(type=habit.TYPE, id=habit.id, **words))
    reported = moderation.Reported(type=made.TYPE, id=made.id, **words)
    moderation.file_report(guest, reported, "Dull")
    store_site_rules(SiteRules(is_open_to_search_engines=True))
    with patch.object(tmdb_records, "ask", return_value=TmdbDetails(id=1, title="Tide")):
        tmdb_records.record_for(FilmKind.MOVIE, 1)


def _add_a_reviewed_series(viewer):
    messages = [*sent("a", path="net/a.c")[1:], mail("q", "Hello", headers="To: max@example.org")]
    mailing_list = new_mailing_list(viewer, *messages)
    with writing(mailing_list) as batch:
        store_subsystems(batch, parse_maintainers(MAINTAINERS.decode())[0])
    refile_some(mailing_list, None)
    review_series(viewer, mailing_list, find_series(mailing_list, key("a1")))
    set_identity(viewer, "max@example.org", ["SOUND"])
    _add_a_readers_rows(viewer, mailing_list)


def _add_a_readers_rows(viewer, mailing_list):
    [discussion] = discussions_at(mailing_list, [key("q")])
    mark_read(viewer, mailing_list, discussion.serials)
    note_viewed(viewer, mailing_list, discussion)
    set_attention(viewer, mailing_list, discussion, Attention.DIGEST)
    summary_key = DiscussionSummary.key(viewer, mailing_list, discussion)
    DiscussionSummary.update(summary_key, lambda it: it.changed(message_count=1))
    ArchiveState.update(ArchiveState.key(mailing_list), lambda it: it.changed(polls=1))


def _add_focus(viewer):
    task = create_task(viewer, title="Timed")
    correct_time(viewer, task.id, 50)
    start(viewer, task.id)


def _add_suggestions(viewer):
    source = made(viewer, "note", title="Bill")
    suggested(viewer, source=source, key="waiting", quote="Pay by Friday")
    accept(viewer, suggested(viewer, source=source, key="taken").id)


def _add_what_waits(viewer):
    viewer.refresh()
    channels.set_up(viewer, Channel.WEBHOOK, url="https://hook.invalid/", secret="made up")
    fields = {"title": "Undelivered", "triggerUtc": format_moment(NOW)}
    made = Api(viewer).ok("POST", "reminders", fields, Idempotency_Key="once")
    viewer.refresh()
    act_if_due(viewer, Timer.about(viewer.user_id, reminders.get(viewer, made["id"]), NOW))
    Outbox(viewer, "webhook").take_hold()
    start_refresh(viewer, next(each.id for each in calendars.every(viewer) if each.is_read_only))
    start_import(viewer, upload("later.ics", ics("later")))
    start_export(viewer)
    intent_id = new_id()
    timer = Timer(
        due_at=viewer.now,
        partition_id=viewer.user_id,
        subject_type="INTENT",
        subject_id=intent_id,
    )
    intents.stage(table(), viewer.partition.key, intent_id, [], timer.item())

from django.urls import URLPattern, URLResolver, include, path

from mail_app.search.views import search_list
from mail_app.views import discussions, links, lists, reader, series, subsystems

app_name = "mail"

_of_a_discussion = [
    path("", reader.read_discussion, name="discussion"),
    path("bodies/", reader.read_bodies, name="bodies"),
    path("original/", reader.download_message, name="original"),
    path("marks/", reader.mark_messages, name="marks"),
    path("attention/", reader.choose_attention, name="attention"),
    path("summary/", reader.summarise, name="summarise"),
    path("link/", links.make_link, name="make-link"),
]

_of_a_series = [
    path("", series.read_series, name="series"),
    path("changes/", series.compare_revisions, name="series-changes"),
    path("mbox/", series.download_series, name="series-mbox"),
    path("state/", series.change_state, name="series-state"),
    path("review/", series.review, name="series-review"),
]

_of_a_list: list[URLPattern | URLResolver] = [
    path("", discussions.show_discussions, name="discussions"),
    path("search/", search_list, name="search"),
    path("about/", lists.read_list, name="list"),
    path("edit/", lists.edit_list, name="edit"),
    path("delete/", lists.delete_list, name="delete"),
    path("archive/", lists.archive_status, name="archive"),
    path("fetch/", lists.ask_for_thread, name="fetch-thread"),
    path("read/", discussions.mark_list_read, name="mark-all-read"),
    path("discussions/<slug:discussion_id>/", include(_of_a_discussion)),
    path("series/", series.series_list, name="series-list"),
    path("series/<slug:series_id>/", include(_of_a_series)),
    path("subsystems/", subsystems.list_subsystems, name="subsystems"),
    path("subsystem/", subsystems.read_subsystem, name="subsystem"),
    path("subsystem/mine/", subsystems.choose_subsystem, name="subsystem-mine"),
    path("person/", subsystems.read_person, name="person"),
    path("needs-me/", subsystems.needs_me, name="needs-me"),
    path("needs-me/who/", subsystems.edit_identity, name="identity"),
]

urlpatterns = [
    path("", lists.show_lists, name="lists"),
    path("new/", lists.new_list, name="new"),
    path("news/", lists.show_news, name="news"),
    path("links/<slug:mail_id>/", links.read_link, name="link"),
    path("links/<slug:mail_id>/delete/", links.delete_link, name="delete-link"),
    path("<slug:mailing_list_id>/", include(_of_a_list)),
]

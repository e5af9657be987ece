from calendar_app.repositories import calendars
from nexus_site.core.connection import using_table
from tests.calendar_app.pages.support import PANEL, labels, submit, with_class
from tests.calendar_app.support import weekly
from tests.support.tables import CountingTable


def test_a_calendar_is_added_renamed_and_recoloured(viewer, client):
    assert submit(client, "/calendars/new/", name=" ").status_code == 422
    submit(client, "/calendars/new/", name="Work")
    (calendar,) = calendars.every(viewer)
    weekly(viewer)
    submit(client, f"/calendars/{calendar.id}/", name="Office", color="red")
    page = client.get("/")
    assert "Office" in page.text
    assert with_class(page, "entry")[0]["data-color"] == "red"


def test_a_hidden_calendar_leaves_the_week_until_it_is_shown(viewer, client):
    url = f"/calendars/{weekly(viewer).calendar_id}/visibility/"
    client.post(url, {"is_visible": "false"})
    assert not labels(client.get("/"))
    assert client.post(url, {"is_visible": "perhaps"}).status_code == 400
    client.post(url, {"is_visible": "true"})
    assert labels(client.get("/"))


def test_deleting_a_calendar_asks_first_and_says_what_goes_with_it(viewer, client):
    url = f"/calendars/{weekly(viewer).calendar_id}/delete/"
    assert "Its 1 event will be deleted too" in client.get(url, headers=PANEL).text
    assert labels(client.get("/"))
    client.post(url)
    assert not labels(client.get("/"))


def test_a_calendar_downloads_as_a_file(viewer, client):
    response = client.get(f"/calendars/{weekly(viewer).calendar_id}/export.ics")
    assert response["Content-Disposition"] == 'attachment; filename="personal.ics"'
    assert b"SUMMARY:Yoga" in response.getvalue()


def test_other_pages_list_the_calendars_at_no_further_cost(viewer, client, table):
    weekly(viewer)
    client.get("/notes/")
    counting = CountingTable(table)
    with using_table(counting):
        page = client.get("/notes/")
    assert "Personal" in page.text
    assert "March 2027" in page.text
    assert counting.calls == ["batch_get"]

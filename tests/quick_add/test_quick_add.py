import json
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
import time_machine
from django.template.loader import render_to_string

from nexus_site.core.viewer import Viewer
from nexus_site.features.phrases import Present, read_phrase
from nexus_site.features.quick_add import preview
from nexus_site.features.quick_add.edits import choices_for, completions
from tests.support.users import signed_in

NOW = datetime(2026, 5, 13, 9, 40, tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW, tick=False) as traveller:
        yield traveller


@pytest.fixture
def add(viewer):
    client = signed_in(viewer, headers={"HX-Request": "true"})

    def add(text, headers=None, **fields):
        return client.post("/quick-add/", {"text": text, **fields}, headers=headers)

    return add


def shown(viewer, text, type_name=None):
    return preview(Viewer.load(viewer.user_id), text, type_name)


def made(api, response):
    """The item whose panel the answer opens, as the API has it."""
    panel = json.loads(response["HX-Trigger"])["nexus:saved"]["panel"]
    return api.ok("GET", urlsplit(panel).path.strip("/"))


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (
            "Lunch Friday 1pm for 45m",
            {"startUtc": "2026-05-15T11:00:00Z", "endUtc": "2026-05-15T11:45:00Z"},
        ),
        (
            "Gym every Mon and Thu 7am",
            {"rrule": "FREQ=WEEKLY;BYDAY=MO,TH", "startTzid": "Europe/Berlin"},
        ),
        ("Trip 20-22 May", {"startUtc": "2026-05-20", "endUtc": "2026-05-23"}),
        (
            "Send invoice due 3 March p1 #admin 30m",
            {"dueUtc": "2027-03-03", "priority": 1, "labels": ["admin"], "effortMinutes": 30},
        ),
        ("remind me to call in 20 minutes", {"triggerUtc": "2026-05-13T10:00:00Z"}),
        ("note: Ideas #work", {"title": "Ideas", "tags": ["work"]}),
    ],
)
def test_each_type_is_created_and_opened(add, api, text, fields):
    item = made(api, add(text))
    assert {name: item[name] for name in fields} == fields


def test_an_event_opens_on_its_week_and_can_be_undone(add, api, viewer):
    response = add("Lunch 20 June 1pm")
    event, told = made(api, response), json.loads(response["HX-Trigger"])
    assert told["nexus:saved"]["page"] == "/calendar/week/2026-06-20/"

    signed_in(viewer).post(told["nexus:toast"]["undo"])

    assert api.send("GET", f"events/{event['id']}").status_code == 404


def test_a_request_that_is_sent_again_creates_nothing(add, viewer):
    add("Buy milk", request_key="once")
    revision = Viewer.load(viewer.user_id).revision
    assert add("Buy milk", request_key="once").status_code == 204
    assert Viewer.load(viewer.user_id).revision == revision


def test_what_was_shown_is_created_though_midnight_has_passed(add, api, viewer, clock):
    clock.move_to(datetime(2026, 5, 13, 21, 59, tzinfo=UTC))
    read_at = shown(viewer, "Pay tomorrow").read_at.isoformat()
    clock.shift(120)
    assert made(api, add("Pay tomorrow", read_at=read_at))["dueUtc"] == "2026-05-14"
    assert made(api, add("Pay tomorrow", read_at="0001-01-01"))["dueUtc"] == "2026-05-15"


@pytest.mark.parametrize(
    ("waited", "due"),
    [
        (3 * 86_400, "2026-05-11"),
        *((nonsense, "2026-05-14") for nonsense in [-86_400, 10**9, 10**30, "NaN", ""]),
    ],
)
def test_tomorrow_is_the_day_after_it_was_typed_offline(add, api, waited, due):
    assert made(api, add("Pay tomorrow", {"Nexus-Waited": str(waited)}))["dueUtc"] == due


def test_a_reminder_that_fell_due_while_it_waited_is_still_made(add, api):
    response = add("remind me to call in 20 minutes", {"Nexus-Waited": "3600"})
    assert made(api, response)["triggerUtc"] == "2026-05-13T09:00:00Z"


def test_what_waited_is_added_once_and_only_for_its_own_user(add, api, viewer, stranger):
    assert add("Buy milk", {"Nexus-User": stranger.user_id}, request_key="k").status_code == 401
    assert api.ok("GET", "tasks")["items"] == []
    for waited in ("10", "90000"):
        headers = {"Nexus-User": viewer.user_id, "Nexus-Waited": waited}
        assert add("Buy milk", headers, request_key="k").status_code == 204
    assert [task["title"] for task in api.ok("GET", "tasks")["items"]] == ["Buy milk"]


def test_the_preview_names_what_it_understood_and_what_it_overlaps(add, viewer):
    add("Review tomorrow 2-3pm")
    clear = shown(viewer, "Lunch tomorrow 1pm")
    labels = ["Event", "Tomorrow, Thu 14 May", "13:00\u201314:00", "Personal"]
    assert [chip.label for chip in clear.chips] == labels
    assert (clear.spans, clear.is_clear) == (((6, 14), (15, 18)), True)
    assert shown(viewer, "Lunch tomorrow 1pm for 61m").warning == "Overlaps Review"


def test_the_preview_warns_of_the_past_and_of_an_impossible_repeat(viewer):
    assert shown(viewer, "Run today 9am").warning == "In the past"
    text = "Run every day starting 1 June 9am until 2026-05-20"
    assert shown(viewer, text).warning == "The repeat ends before it starts."


@pytest.mark.parametrize("text", ["lunch", "lunch #work", "lunch Friday type:event"])
def test_what_could_be_a_search_is_not_confident(viewer, text):
    assert not shown(viewer, text).is_confident


@pytest.mark.parametrize(("text", "type_name"), [(" ", ""), ("x" * 501, ""), ("x", "CALENDAR")])
def test_what_has_no_preview_is_refused(add, viewer, text, type_name):
    assert shown(viewer, text, type_name) is None
    assert 400 <= add(text, type=type_name).status_code < 500


def test_markup_in_a_phrase_stays_text(viewer):
    context = {"preview": shown(viewer, "<script>x</script> #<img>")}
    html = render_to_string("quick_add/row.html", context)
    assert "&lt;script&gt;" in html
    assert "&lt;img&gt;" in html


@pytest.mark.parametrize(
    ("text", "chip", "label", "becomes"),
    [
        ("Review Friday 2-3:30pm", "time", "09:00", "Review | Fri 15 May | 09:00\u201310:30"),
        ("Review Friday 2pm", "day", "Monday", "Review | Mon 18 May | 14:00\u201315:00"),
        ("Gig tonight", "day", "Friday", "Gig | Fri 15 May | 20:00\u201321:00"),
        ("Review in 20 minutes", "day", "Friday", "Review | Fri 15 May | 12:00\u201313:00"),
        ("Review 3pm", "time", "09:00", "Review | Today, Wed 13 May | 09:00\u201310:00"),
        ("Review Friday 2pm", "time", "All day", "Review | Fri 15 May | All day"),
        ("Pay by Friday 5pm p1", "day", "Remove", "Pay | P1"),
        ("Pay p1 Friday", "priority", "P4", "Pay | Due Fri 15 May | P4"),
        ("Pay", "day", "Someday", "Pay | Someday"),
        ("Pay p1", "priority", "Keep the words in the title", "Pay p1"),
    ],
)
def test_a_chips_choice_changes_only_its_own_detail(viewer, text, chip, label, becomes):
    edits = choices_for(Viewer.load(viewer.user_id), text, shown(viewer, text).reading, chip)
    [edit] = [each for each in edits if each.label == label]
    after = shown(viewer, edit.text, edit.type_name)
    labels = [each.label for each in after.chips if each.is_understood]
    assert (" | ".join([after.title, *labels]), after.doubts) == (becomes, ())


@pytest.mark.parametrize(
    ("typed", "texts"),
    [
        ("Go @si", ["Go @Side work "]),
        ("Go +ki", ["Go +Kitchen "]),
        ("Go #ad", ["Go #admin "]),
        ("Go /", ["Go /Family "]),
        *((whole, []) for whole in ("Go #admin", "Go a@si", "Go +1")),
    ],
)
def test_a_mark_suggests_until_its_name_is_whole(api, viewer, typed, texts):
    api.ok("POST", "spaces", {"title": "Side work"})
    api.ok("POST", "projects", {"title": "Kitchen"})
    api.ok("POST", "tasks", {"title": "File", "labels": ["admin"]})
    api.ok("POST", "calendars", {"name": "Family"})
    edits = completions(Viewer.load(viewer.user_id), typed, len(typed), None)
    assert [each.text for each in edits] == texts


@pytest.mark.parametrize("text", ["Call tomorrow at 7", "Lunch tomorrow", "Call 3pm if it rains"])
def test_a_guess_is_never_called_free_of_conflicts(viewer, text):
    assert not shown(viewer, text).is_clear


@pytest.mark.parametrize(
    ("text", "uses_24_hours", "hour", "is_in_doubt"),
    [
        ("remind me every day at 7:30 Pills", True, 7, False),
        ("Flight Friday 6:40", True, 6, False),
        ("Flight Friday 6:40", False, 6, True),
        ("Call Jo tomorrow at 7", True, 7, True),
        ("Dinner Friday 7:30", True, 19, False),
        ("Meeting tomorrow 20 min", True, 9, True),
        ("Lunch tomorrow 45 min", True, 12, False),
    ],
)
def test_only_a_time_that_was_guessed_is_in_doubt(text, uses_24_hours, hour, is_in_doubt):
    reading = read_phrase(text, Present(NOW, UTC, uses_24_hours=uses_24_hours))
    assert (reading.draft.start.hour, bool(reading.doubts)) == (hour, is_in_doubt)


def test_the_reader_knows_the_users_clock(viewer):
    assert viewer.preferences.uses_24_hours
    assert not read_phrase("Flight Friday 6:40", Present.of(viewer)).doubts


@pytest.mark.parametrize("title", ["Interview feedback", "Meeting minutes", "Vet bill"])
def test_an_occasions_paperwork_is_a_task(title):
    assert read_phrase(f"{title} tomorrow 20 min", Present(NOW, UTC)).type_name == "TASK"

"""Habits in plain English."""

from datetime import UTC, datetime

import pytest

from nexus_site.core.viewer import Viewer
from nexus_site.features.phrases import Present, read_phrase, wordings
from nexus_site.features.quick_add.actions import offered_types
from tests.support.users import signed_in

PLAIN = {"type": "HABIT", "times": 1, "per": "DAY", "weekdays": [], "target": None, "unit": ""}
PLAIN |= {"isAtMost": False, "minutes": None, "reminderTime": None, "doubts": []}
WEEKDAYS = [0, 1, 2, 3, 4]


def weekly(times, **more):
    return {"times": times, "per": "WEEK", **more}


@pytest.mark.parametrize(
    ("text", "title", "fields"),
    [
        ("Gym 3 times a week", "Gym", weekly(3)),
        ("Yoga twice a week", "Yoga", weekly(2)),
        ("Swim 2x/week for 45 min", "Swim", weekly(2, minutes=45)),
        ("Cycle four days a week at 7am", "Cycle", weekly(4, reminderTime="07:00:00")),
        ("Call Mum twice a month", "Call Mum", {"times": 2, "per": "MONTH"}),
        ("Brush teeth twice a day", "Brush teeth", {"times": 2}),
        ("Run 5 km 3 times a week", "Run", weekly(3, target=5, unit="km")),
        ("Read 20 pages every day as a habit", "Read", {"target": 20, "unit": "pages"}),
        ("Walk 10,000 steps daily as a habit", "Walk", {"target": 10_000, "unit": "steps"}),
        (
            "habit: meditate on weekdays for 10 minutes",
            "meditate",
            {"weekdays": WEEKDAYS, "minutes": 10},
        ),
        ("Yoga twice a week on Mon and Thu", "Yoga", {"weekdays": [0, 3]}),
        ("habit: Stretch", "Stretch", {}),
        ("habit: Piano every Mon and Thu", "Piano", {"weekdays": [0, 3]}),
        ("habit: Write every day except weekends", "Write", {"weekdays": WEEKDAYS}),
        ("habit: Bake once a week", "Bake", weekly(1)),
        ("habit: Row 3 times every week", "Row", weekly(3)),
        ("habit: Floss every day at 9pm", "Floss", {"reminderTime": "21:00:00"}),
        ("habit: Drink 8 glasses of water", "Drink water", {"target": 8, "unit": "glasses"}),
        (
            "habit: at most 2 coffees a day",
            "coffees",
            {"target": 2, "unit": "coffees", "isAtMost": True},
        ),
        ("habit: Do 50 push-ups", "Do push-ups", {"target": 50, "unit": "push-ups"}),
        ("habit: Do 50 squats", "Do squats", {"target": 50, "unit": "squats"}),
        ("habit: Read 1984", "Read 1984", {}),
    ],
)
def test_a_phrase_makes_a_habit(api, text, title, fields):
    made = api.ok("POST", "phrases", {"text": text})

    assert {name: made[name] for name in [*PLAIN, "title"]} == PLAIN | fields | {"title": title}


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("habit: Run every other day", "so it is 3 times a week"),
        ("habit: Run 9 times a week", "left in the title"),
        ("habit: Plank for 2 minutes", "from 5 minutes"),
    ],
)
def test_what_a_habit_cannot_hold_is_said(api, text, doubt):
    assert doubt in api.ok("POST", "phrases", {"text": text})["doubts"][0]


@pytest.mark.parametrize(
    "text",
    [
        "Gym every day at 9",
        "Water plants once a week",
        "Stand-up daily 9am 5 times",
        "Take antibiotics 3 times a day for 7 days",
        "Remind me to stretch twice a day",
        "task: think of running as a habit",
        "Buy Atomic Habits tomorrow",
        "Cancel the 3 times a week delivery",
    ],
)
def test_other_phrases_read_as_they_do_without_habits(text, monkeypatch):
    present = Present(datetime(2027, 3, 22, 8, tzinfo=UTC), UTC)
    with_habits = read_phrase(text, present)
    monkeypatch.delitem(wordings._wordings, "HABIT")

    assert with_habits == read_phrase(text, present)


def test_the_first_habit_switches_the_app_on(viewer, api):
    api.ok("POST", "phrases", {"text": "Gym 3 times a week"})
    assert "HABIT" not in offered_types(Viewer.load(viewer.user_id), "TASK")

    signed_in(viewer).post("/quick-add/", {"text": "Gym 3 times a week"})

    assert [habit["title"] for habit in api.ok("GET", "habits")["items"]] == ["Gym"]
    assert "HABIT" in offered_types(Viewer.load(viewer.user_id), "TASK")

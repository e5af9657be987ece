"""Everything that the bill assumes. Change one with `make cost SET="name=value ..."`."""

from dataclasses import dataclass, field


def _input(default, meaning):
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True)
class Inputs:
    # DynamoDB Standard in us-east-1, in dollars, with no free tier.
    write_price: float = _input(0.625, "$ a million write units, on demand")
    read_price: float = _input(0.125, "$ a million read units, on demand")
    storage_price: float = _input(0.25, "$ a GB-month")
    recovery_price: float = _input(0.20, "$ a GB-month of point-in-time recovery")
    stream_price: float = _input(0.20, "$ a million GetRecords calls")
    provisioned_write_price: float = _input(0.00065, "$ an hour for a write unit a second")
    provisioned_read_price: float = _input(0.00013, "$ an hour for a read unit a second")
    utilisation: float = _input(0.7, "Share of provisioned capacity that is used")

    events: int = _input(10, "Created a day")
    tasks: int = _input(5, "Created a day")
    reminders: int = _input(3, "Created a day. Each fires, and is answered")
    notes: int = _input(2, "Created a day")
    pages: int = _input(30, "Opened a day, besides the forms")
    alarms: int = _input(3, "Of the day's events have an alarm, which rings and is closed")
    completions: int = _input(5, "Tasks completed a day")
    api_calls: int = _input(1, "Reads a day with a token, each in a minute of its own")
    typing_seconds: int = _input(60, "For a note, at 4 characters a second")
    visits: int = _input(10, "Times a day that the tab is shown")
    visible_minutes: int = _input(30, "A day, over all visits")
    open_tasks: int = _input(40, "On the board")
    series: int = _input(8, "Repeating events")
    phone_syncs: int = _input(96, "Times a day that a phone looks for changes. Outside the totals")
    edits: int = _input(10, "Events retitled a day, through the form. Outside the totals")

    months_stored: int = _input(12, "Age of every account")
    web_processes: int = _input(4, "On one host. Each request goes to one at random")
    workers: int = _input(1, "Worker processes")
    stream_shards: int = _input(4, "Open shards of the table's stream")

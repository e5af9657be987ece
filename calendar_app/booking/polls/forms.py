"""The forms in which a poll is set up, and answered."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from django import forms
from django.http import QueryDict

from calendar_app.booking.guest_forms import GuestForm
from calendar_app.booking.polls.poll import MAX_TIMES, MeetingPoll, PollAnswer, PollVote, TimeVote
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import resolve, wall_clock
from nexus_site.web.fields import ClockField, DayField, Segmented, TitleInput
from nexus_site.web.formats import duration
from nexus_site.web.forms import Form

_LENGTHS = (15, 30, 45, 60, 90, 120, 180, 240, 480)
_VOTES = {PollVote.YES.value: "Yes", PollVote.IF_NEED_BE.value: "If need be", "NO": "No"}


class MeetingPollForm(Form):
    """A row with no day has the day of the row above."""

    title = forms.CharField(label="Title", widget=TitleInput("What is the meeting about?"))
    description = forms.CharField(
        label="What people read first", required=False, widget=forms.Textarea({"rows": 2})
    )
    location = forms.CharField(
        label="Place", required=False, help_text="Everyone with the link sees it."
    )

    def __init__(
        self,
        data: QueryDict | None,
        viewer: Viewer,
        poll: MeetingPoll | None,
        starts: Sequence[datetime],
    ) -> None:
        super().__init__(data, initial=dict(poll) if poll else {"minutes": 60})
        self._zone = viewer.zone
        # The wall clock cannot tell apart the two runs of an hour that is repeated.
        self._shown = {wall_clock(it, viewer.zone).replace(second=0): it for it in starts}
        lengths = [(it, duration(it)) for it in sorted({*_LENGTHS, self.initial["minutes"]})]
        self.fields["minutes"] = forms.TypedChoiceField(label="Length", coerce=int, choices=lengths)
        for number in range(1, MAX_TIMES + 1):
            day, time = DayField(required=False), ClockField(required=False)
            day.widget.attrs["aria-label"] = f"Day {number}"
            time.widget.attrs |= {"aria-label": f"Time {number}", "placeholder": "Time"}
            self.fields |= {f"t{number}_date": day, f"t{number}_time": time}
        for number, wall in enumerate(self._shown, 1):
            self.initial.update({f"t{number}_date": wall.date(), f"t{number}_time": wall.time()})

    @property
    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"t{it}_date"], self[f"t{it}_time"]) for it in range(1, MAX_TIMES + 1)]

    def clean(self) -> dict[str, Any]:
        cleaned, starts = self.cleaned_data, []
        day: date | None = None
        for day_box, time_box in self.rows:
            if day_box.name in self.errors or time_box.name in self.errors:
                continue
            day, time = cleaned[day_box.name] or day, cleaned[time_box.name]
            if day and time:
                wall = datetime.combine(day, time)
                starts.append(self._shown.get(wall) or resolve(wall, self._zone))
            elif time:
                self.add_error(day_box.name, "Give a day.")
            elif cleaned[day_box.name]:
                self.add_error(time_box.name, "Give a time.")
        return cleaned | {"starts": starts}

    @property
    def poll_fields(self) -> dict[str, Any]:
        names = ("title", "description", "location", "minutes", "starts")
        return {name: self.cleaned_data[name] for name in names}


class PollAnswerForm(GuestForm):
    """Each vote's field is named by its time, so an edit of the poll meanwhile moves no vote."""

    def __init__(
        self, data: QueryDict | None, poll: MeetingPoll, answer: PollAnswer | None
    ) -> None:
        super().__init__(
            data, initial={"name": answer.name, "email": answer.email} if answer else {}
        )
        self._starts = poll.starts
        email = self.fields["email"]
        email.required, email.label = False, "E-mail address (optional)"
        email.help_text = "For the invitation, once a time is chosen. Only the organiser sees it."
        given = {each.start_utc: each.vote.value for each in answer.votes} if answer else {}
        for start in poll.starts:
            self.fields[_vote_name(start)] = forms.ChoiceField(
                choices=_VOTES, widget=Segmented, required=False, initial=given.get(start)
            )

    def vote_at(self, start: datetime) -> forms.BoundField:
        return self[_vote_name(start)]

    def answer(self, key: str) -> PollAnswer:
        """A time that is left unmarked counts as no."""
        typed = self.cleaned_data
        votes = [
            TimeVote(start_utc=start, vote=PollVote(typed[_vote_name(start)] or PollVote.NO))
            for start in self._starts
        ]
        return PollAnswer.checked(key=key, name=typed["name"], email=typed["email"], votes=votes)


def _vote_name(start: datetime) -> str:
    return f"vote_{int(start.timestamp())}"

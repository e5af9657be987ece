"""What an importer shows and asks before anything is created."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.spellings import DateOrder, read_date
from nexus_site.web.formats import long_date


@dataclass(frozen=True)
class Question:
    # The field in the API and the key in `Upload.answers`, in camel case.
    name: str
    text: str
    # The label of each answer. Answers are in upper case.
    choices: Mapping[str, str]
    # With none, the import cannot start until the user has answered.
    default: str | None = None
    # Whether its labels can be too long to stand side by side, however few they are.
    has_long_labels: bool = False

    def answer_in(self, answers: Mapping[str, str]) -> str | None:
        """None if the question is still open."""
        answer = answers.get(self.name, "").strip().upper() or self.default
        return answer if answer in self.choices else None


@dataclass(frozen=True)
class Preview:
    """The first rows as they were understood, given the answers so far."""

    summary: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    questions: Sequence[Question] = ()
    # What is already known to be left out.
    problems: Sequence[str] = ()
    # The names of the user's items that the file would overwrite.
    replaced: Sequence[str] = ()
    # What must not be missed, such as that others will see the items.
    warnings: Sequence[str] = ()


def date_order_question(text: str) -> Question:
    """For a date that reads both ways."""
    days = {order.value: read_date(text, order) for order in DateOrder}
    choices = {order: long_date(day, year=True) for order, day in days.items()}
    return Question("dateOrder", f"Which date is “{text}”?", choices)


def settle(questions: Iterable[Question], answers: Mapping[str, str]) -> dict[str, str]:
    """An answer to every question, or a refusal that names the first open one."""
    settled = {}
    for question in questions:
        if (answer := question.answer_in(answers)) is None:
            choices = [f"{value} ({label})" for value, label in question.choices.items()]
            message = f"{question.text} Set {question.name} to {get_text_list([*choices])}."
            raise InvalidInput(message, question.name)
        settled[question.name] = answer
    return settled


def counted(counts: Mapping[str, int]) -> str:
    """Such as "1 project and 12 tasks", from counts by noun."""
    parts = [f"{count:,} {noun}{pluralize(count)}" for noun, count in counts.items() if count]
    return str(get_text_list([*parts], "and")) or "Nothing"

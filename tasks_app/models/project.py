"""A project: a bounded effort, alone or within a space."""

from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, ClassVar

from pydantic import AfterValidator, Field

from nexus_site.core.entity import Value
from nexus_site.core.space import SpaceMember
from nexus_site.lib.fields import Color, MarkdownText, Title, one_line
from nexus_site.lib.icons import Icon
from nexus_site.lib.moments import normalised

MAX_SECTIONS = 200
MAX_SECTION_LENGTH = 200

SectionName = Annotated[str, AfterValidator(one_line(MAX_SECTION_LENGTH))]


class ProjectStatus(StrEnum):
    ACTIVE = "ACTIVE"
    PAUSED = "PAUSED"
    COMPLETED = "COMPLETED"

    @property
    def label(self) -> str:
        return self.capitalize()

    @property
    def color(self) -> Color:
        return {"ACTIVE": Color.GREEN, "PAUSED": Color.AMBER, "COMPLETED": Color.SLATE}[self]


def _currency(code: str) -> str:
    code = code.strip().upper()
    if code and not (len(code) == 3 and code.isascii() and code.isalpha()):
        raise ValueError("Use a currency's three letters, like EUR.")
    return code


class Budget(Value):
    # Stored and sent as text, so that it stays exact. Some currencies have three decimals.
    amount: Decimal = Field(ge=0, lt=10**12, decimal_places=3)
    currency: Annotated[str, AfterValidator(_currency)] = ""

    def __str__(self) -> str:
        places = 0 if self.amount % 1 == 0 else 2 if self.amount * 100 % 1 == 0 else 3
        return f"{self.amount:,.{places}f} {self.currency}".strip()


def _sections(names: tuple[str, ...]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(filter(None, names)))
    if len(distinct) > MAX_SECTIONS:
        raise ValueError(f"A project can have at most {MAX_SECTIONS} sections.")
    return distinct


class Project(SpaceMember):
    TYPE: ClassVar[str] = "PROJECT"

    title: Title
    icon: Icon = Icon.FLAG
    color: Color = Color.BLUE
    description: MarkdownText = ""
    status: ProjectStatus = ProjectStatus.ACTIVE
    deadline: Annotated[date, AfterValidator(normalised)] | None = None
    budget: Budget | None = None
    # The headings that its tasks stand under, in order.
    sections: Annotated[tuple[SectionName, ...], AfterValidator(_sections)] = ()

    @property
    def is_completed(self) -> bool:
        return self.status is ProjectStatus.COMPLETED

    def is_overdue(self, today: date) -> bool:
        is_active = self.status is ProjectStatus.ACTIVE
        return is_active and self.deadline is not None and self.deadline < today

"""The company that a phrase names: "with @bob and carol@example.org"."""

import re
from typing import NamedTuple

_PERSON = r"(?:@[\w.+-]*\w|[\w.+'-]+@[\w-]+(?:\.[\w-]+)+)(?![\w@])"
_COMPANY = re.compile(
    rf"(?<!\S)with\s+{_PERSON}(?:(?:,\s*|,?\s+(?:and|&)\s+|\s+){_PERSON})*", re.IGNORECASE
)


class NamedCompany(NamedTuple):
    # Each is an `@name` or an e-mail address.
    people: tuple[str, ...]
    span: tuple[int, int]

    @property
    def has_address(self) -> bool:
        return not all(each.startswith("@") for each in self.people)


def company_mentioned(text: str) -> NamedCompany | None:
    if "@" not in text or not (found := _COMPANY.search(text)):
        return None
    return NamedCompany(tuple(dict.fromkeys(re.findall(_PERSON, found[0]))), found.span())

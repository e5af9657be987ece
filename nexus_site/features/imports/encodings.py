"""Says how a file that is not Unicode was read, and lets the user choose otherwise."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.utils.text import get_text_list

from nexus_site.features.imports.previews import Question
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.text_files import ENCODINGS, IN_ZIP_NAMES, Decoder, encoding_named

_OF_TEXT, _OF_NAMES = "encoding", "nameEncoding"
_DETECTED = "AUTO"


class _EncodingQuestion(Question):
    def answer_in(self, answers: Mapping[str, str]) -> str | None:
        """An encoding goes by many names, and the choices are only the common ones."""
        return answers.get(self.name, "").strip().upper() or self.default


@dataclass(frozen=True)
class Encodings:
    """Windows writes a zip's names in one encoding and the text of its files in another."""

    of_text: Decoder
    of_names: Decoder

    @classmethod
    def chosen_in(cls, answers: Mapping[str, str]) -> "Encodings":
        for_names = _OF_NAMES if answers.get(_OF_NAMES) else _OF_TEXT
        names = Decoder(_chosen(answers, for_names), IN_ZIP_NAMES)
        return cls(Decoder(_chosen(answers, _OF_TEXT)), names)

    @property
    def answers(self) -> dict[str, str]:
        """For the job, which may meet a file that the request did not read."""
        chosen = {_OF_TEXT: self.of_text.chosen, _OF_NAMES: self.of_names.chosen}
        if not any(chosen.values()):
            return {}
        return {name: (encoding or _DETECTED).upper() for name, encoding in chosen.items()}

    def questions(self) -> Iterator[Question]:
        """Of what has been read so far, as are the sentences."""
        for name, subject, decoder in self._in_use():
            choices = {_DETECTED: "Detect it", **{it.upper(): ENCODINGS[it] for it in ENCODINGS}}
            if not decoder.chosen:
                choices[_DETECTED] = f"Detected: {_labels(decoder)}"
            default = (decoder.chosen or _DETECTED).upper()
            yield _EncodingQuestion(name, f"Encoding of {subject}", choices, default)

    def sentences(self) -> Iterator[str]:
        for _, subject, decoder in self._in_use():
            yield f"Nexus read {subject} as {_labels(decoder)}."

    def _in_use(self) -> Iterator[tuple[str, str, Decoder]]:
        if self.of_text.used:
            yield _OF_TEXT, "the text", self.of_text
        if self.of_names.used:
            yield _OF_NAMES, "the names in the zip", self.of_names


def _chosen(answers: Mapping[str, str], field: str) -> str | None:
    name = answers.get(field, "").strip()
    if name.upper() in ("", _DETECTED):
        return None
    if encoding := encoding_named(name):
        return encoding
    message = f"Nexus knows no such encoding. Set {field} to one such as windows-1251 or gbk."
    raise InvalidInput(message, field)


def _labels(decoder: Decoder) -> str:
    return str(get_text_list([ENCODINGS.get(it, it.upper()) for it in decoder.used], "and"))

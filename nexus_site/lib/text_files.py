"""Text from files as people save them: in any common encoding, with any line end."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from typing import IO

UTF_8 = "utf-8"
# What a user can choose from, by Python's name for it.
ENCODINGS = {
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp1258": "Windows-1258 (Vietnamese)",
    "cp874": "Windows-874 (Thai)",
    "gb18030": "GBK or GB18030 (Simplified Chinese)",
    "big5hkscs": "Big5 (Traditional Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "euc_jis_2004": "EUC-JP (Japanese)",
    "cp949": "EUC-KR (Korean)",
    "koi8-r": "KOI8-R (Russian)",
    "koi8-u": "KOI8-U (Ukrainian)",
    "iso8859-2": "ISO-8859-2 (Central European)",
    "iso8859-15": "ISO-8859-15 (Western European)",
    "mac-roman": "Mac Roman",
    "cp437": "CP437 (DOS, United States)",
    "cp850": "CP850 (DOS, Western European)",
    "cp852": "CP852 (DOS, Central European)",
    "cp866": "CP866 (DOS, Cyrillic)",
    "cp737": "CP737 (DOS, Greek)",
    "cp857": "CP857 (DOS, Turkish)",
    "cp862": "CP862 (DOS, Hebrew)",
    UTF_8: "UTF-8",
    "utf-16-le": "UTF-16",
}
_UNICODE = (UTF_8, "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le")
_EAST_ASIAN = ("gb18030", "big5hkscs", "cp932", "cp949")
_WINDOWS = tuple(f"cp{number}" for number in (1252, 874, 1250, 1251, *range(1253, 1259)))
_DOS = tuple(f"cp{number}" for number in (850, 737, 852, 857, 862, 866, 874))


# What is guessed at. Each encoding more makes a short text more often misread.
IN_TEXTS = (*_WINDOWS, *_UNICODE, *_EAST_ASIAN, "euc_jis_2004", "koi8-r")
# Windows writes the names in a zip in the code pages of DOS.
IN_ZIP_NAMES = (*_DOS, UTF_8, *_EAST_ASIAN)

_BLOCK_BYTES = 256 * 1024
# iCalendar's writers fold a long line in the middle of a character.
_FOLD_IN_A_CHARACTER = re.compile(rb"[\r\n]{1,3}[ \t](?=[\x80-\xbf])")


@dataclass
class Decoder:
    """Reads Unicode as it is and anything else as `chosen`, or else as it is detected."""

    chosen: str | None = None
    candidates: tuple[str, ...] = IN_TEXTS
    # The encodings of what was not Unicode, in the order in which they were met.
    used: dict[str, None] = field(default_factory=dict)

    def encoding_for(self, data: bytes) -> str:
        detected = detect_encoding(data, self.candidates)
        if detected in _UNICODE:
            return detected
        self.used[encoding := self.chosen or detected] = None
        return encoding

    def text(self, data: bytes) -> str:
        return read_text(data, self.encoding_for(data))

    def utf8(self, data: bytes) -> bytes:
        return plain_bytes(data, self.encoding_for(data))


def is_utf8(file: IO[bytes]) -> bool:
    """Whether it is that beyond doubt. It is read a block at a time, and left at its start."""
    decoder = codecs.getincrementaldecoder(UTF_8)()
    try:
        while block := file.read(_BLOCK_BYTES):
            # UTF-16 of Latin letters is valid UTF-8 too.
            if "\0" in decoder.decode(block):
                return False
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    finally:
        file.seek(0)
    return True


def detect_encoding(data: bytes, candidates: tuple[str, ...] = IN_TEXTS) -> str:
    """Python's name for it. ASCII counts as UTF-8."""
    if is_utf8(BytesIO(data)):
        return UTF_8
    # Imported here because it would cost every web worker 9 MB.
    import chardet

    # Most lines of a calendar or a table are ASCII, and would crowd out those that tell.
    lines = _FOLD_IN_A_CHARACTER.sub(b"", data).splitlines(keepends=True)
    found = chardet.detect(
        b"".join(line for line in lines if b"\0" in line or not line.isascii()),
        include_encodings=candidates,
        compat_names=False,
        no_match_encoding=candidates[0],
    )
    return found["encoding"] or candidates[0]


def encoding_named(name: str) -> str | None:
    """Python's name for an encoding of text, from any of its usual names."""
    with suppress(LookupError, ValueError):
        codec = codecs.lookup(name.strip().lower().replace("windows-", "cp")).name
        # Codecs that are not for text, such as base64 and punycode, refuse this.
        b"\xff-\xff".decode(codec, "replace")
        return codec
    return None


def read_text(data: bytes, encoding: str | None = None) -> str:
    """The whole of a file's text, with `\\n` for every line end."""
    return plain_bytes(data, encoding).decode(errors="replace")


def plain_bytes(data: bytes, encoding: str | None = None) -> bytes:
    """The file as UTF-8, with no byte order mark, and `\\n` for every line end.

    UTF-8 is not checked, so that a format can mend a character that it has cut in two.
    """
    encoding = encoding or detect_encoding(data)
    if not encoding.startswith(UTF_8):
        data = data.decode(encoding, errors="replace").encode(errors="replace")
    data = data.removeprefix(codecs.BOM_UTF8).rstrip(b"\0\x1a")
    # CR CR LF is what Windows makes of a CR LF that is written in text mode.
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")

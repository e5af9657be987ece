import random
import struct
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_BZIP2

import pytest

from nexus_site.lib import archives
from nexus_site.lib.archives import Archive
from nexus_site.lib.errors import InvalidInput, TooLarge
from tests.support.ical import zipped

FLAGS, SIZE = 8, 24


def unpacked(data):
    archive = Archive(BytesIO(data))
    return {str(member.path): archive.read(member) for member in archive.members}


def declaring(data, offset, packed):
    """The zip with a field of each directory record overwritten."""
    first, *records = data.split(b"PK\x01\x02")
    start = offset - 4
    changed = (each[:start] + packed + each[start + len(packed) :] for each in records)
    return b"PK\x01\x02".join([first, *changed])


def test_paths_stay_inside_and_litter_is_skipped():
    names = ["../../a", "/etc/b", "C:\\Users\\c", "d/", "__MACOSX/e", "f/._g", ".DS_Store", ".."]
    assert list(unpacked(zipped(dict.fromkeys(names, b"x")))) == ["Users/c", "a", "etc/b"]


def test_a_name_in_unmarked_utf8_is_read_as_such():
    assert list(
        unpacked(
            declaring(zipped({"Bu\u0308ro": b"x"}), FLAGS, b"\0\0").replace(
                b"PK\x03\x04\x14\0\0\x08", b"PK\x03\x04\x14\0\0\0"
            )
        )
    ) == ["Büro"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({}), "empty"),
        (zipped({"folder/": b"", "__MACOSX/a": b"x"}), "empty"),
        (zipped({"a": b"x"})[:-10], "damaged"),
        (zipped({"a": b"text"}, 0).replace(b"text", b"tExt"), "damaged"),
        (declaring(zipped({"a": b"x"}), FLAGS, b"\1\0"), "encrypted"),
        (zipped({"a": b"x"}, ZIP_BZIP2), "compression"),
    ],
    ids=["empty", "litter", "cut off", "altered", "encrypted", "bzip2"],
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(InvalidInput, match=cause):
        unpacked(data)


def test_the_declared_size_is_refused_before_anything_is_read():
    data = declaring(zipped(dict.fromkeys("ab", b"x")), SIZE, struct.pack("<I", 3 * 2**30))
    with pytest.raises(TooLarge, match="4 GB"):
        Archive(BytesIO(data))


@pytest.mark.parametrize("declared", [1, 600])
def test_what_is_held_in_memory_has_a_lower_limit_than_what_is_streamed(monkeypatch, declared):
    monkeypatch.setattr(archives, "MAX_READ_BYTES", 1000)
    data = zipped({"a": b"x" * 600, "b": b"y" * 600, "c": b"z" * 1200})
    archive = Archive(BytesIO(declaring(data, SIZE, struct.pack("<I", declared))))
    first, second, large = archive.members

    with archive.opened(large, limit=1200) as file:
        assert file.read() == b"z" * 1200
    with pytest.raises(TooLarge, match="this file is"):
        archive.read(large)
    with pytest.raises(TooLarge, match="the files to read"):
        archive.verify([first, second])


def test_real_bytes_count_across_files_whatever_is_declared(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    data = declaring(zipped({"a": b"x" * 600, "b": b"y" * 600}), SIZE, struct.pack("<I", 1))
    archive = Archive(BytesIO(data))
    first, second = archive.members
    assert archive.read(first) == archive.read(first) == b"x" * 600
    with pytest.raises(TooLarge, match="Once unpacked"):
        archive.read(second)


def test_the_number_of_entries_is_limited(monkeypatch):
    monkeypatch.setattr(archives, "MAX_ENTRIES", 3)
    assert len(unpacked(zipped(dict.fromkeys("abc", b"")))) == 3
    assert unpacked(zipped({"inner.zip": zipped(dict.fromkeys("abcd", b""))}, 0))
    with pytest.raises(TooLarge, match="over 3 files"):
        unpacked(zipped(dict.fromkeys("abcd", b"")))


def test_a_damaged_byte_anywhere_gives_a_refusal_or_the_true_content():
    sound, chance = zipped({"a": b"one" * 20, "b": b"two"}), random.Random(3)
    for position in list(range(len(sound))) * 8:
        data = bytearray(sound)
        data[position] = chance.randrange(256)
        with suppress(InvalidInput):
            assert set(unpacked(bytes(data)).values()) <= {b"one" * 20, b"two"}

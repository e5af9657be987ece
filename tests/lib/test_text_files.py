import codecs

import pytest

from nexus_site.lib.text_files import read_text

TEXT = "Title;Place\nCafé – 5 €;Grüße aus Köln\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert read_text(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


def test_big_endian_utf16_is_known_by_its_mark():
    assert read_text(codecs.BOM_UTF16_BE + "会議".encode("utf-16-be")) == "会議"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Купить молоко", "cp1251"),
        ("Spotkanie z Łukaszem, żółć", "cp1250"),
        ("周末计划和会议记录", "gbk"),
        ("明日の会議について", "cp932"),
        ("Grüße aus Köln", "cp1252"),
    ],
)
def test_one_line_tells_the_encoding_however_much_ascii_comes_before_it(text, encoding):
    whole = "DTSTART:20270322T190000\n" * 20_000 + f"SUMMARY:{text}\n"
    assert read_text(whole.encode(encoding))[-50:] == whole[-50:]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_padding_and_control_characters_spoil_nothing(encoding):
    text = "Grüße\x0b\x01 aus Köln\n"
    assert read_text(text.encode(encoding) + b"\0" * 50) == text


def test_utf8_that_is_cut_in_mid_character_loses_only_that_character():
    assert read_text("Grüße aus Kö".encode()[:-1]) == "Grüße aus K\ufffd"

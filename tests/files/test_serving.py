from io import BytesIO

import pytest
from PIL import ExifTags, Image

from nexus_site.features.files import storage
from nexus_site.features.files.actions import add_file
from nexus_site.features.files.sniffing import content_type_of
from nexus_site.features.files.storage import erase_bytes
from tests.support.files import pdf, picture
from tests.support.users import signed_in

PAGE = b"<!DOCTYPE html><script>alert(1)</script>"
SVG = b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'
TEXT, BYTES = "text/plain; charset=utf-8", "application/octet-stream"


@pytest.fixture
def browser(viewer):
    return signed_in(viewer)


@pytest.mark.parametrize(
    ("content", "name", "judged", "sent", "disposition"),
    [
        (picture(), "a.html", "image/png", "image/png", "inline"),
        (picture(kind="JPEG"), "a", "image/jpeg", "image/jpeg", "inline"),
        (PAGE, "a.png", "text/html", BYTES, "attachment"),
        (SVG, "a.png", "image/svg+xml", BYTES, "attachment"),
        (b"Hello <script>", "a.HTML", "text/html", BYTES, "attachment"),
        (b"alert(1)", "a.js", "text/plain", TEXT, "inline"),
        (b"<?xml version='1.0'?><a/>", "a.xml", "text/plain", TEXT, "inline"),
        ("# Grüße".encode("utf-16"), "a.md", "text/markdown", TEXT, "inline"),
        (b"", "empty", "text/plain", TEXT, "inline"),
        (pdf("Hello"), "a.txt", "application/pdf", "application/pdf", "attachment"),
        (b"\0\0\0\x18ftypmp42", "a", "video/mp4", "video/mp4", "attachment"),
        (bytes(range(256)), "a.txt", BYTES, BYTES, "attachment"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else value,
)
def test_the_bytes_decide_the_type_and_nothing_is_sent_as_active_content(
    viewer, browser, content, name, judged, sent, disposition
):
    file = add_file(viewer, content, name)

    response = browser.get(file.content_url)

    assert (file.content_type, response["Content-Type"]) == (judged, sent)
    assert response["Content-Disposition"] == f'{disposition}; filename="{name}"'
    assert response["X-Content-Type-Options"] == "nosniff"
    assert response["Content-Security-Policy"].startswith("sandbox; default-src 'none'")
    assert response.getvalue() == content


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ('a"\r\nSet-Cookie: b', r'filename="a\" Set-Cookie: b"'),
        ("../..\\etc/plan.txt", 'filename="plan.txt"'),
        ("Grüße\u202e.txt", "filename*=utf-8''Gr%C3%BC%C3%9Fe.txt"),
        ("..", 'filename="file"'),
        ("a" * 300 + ".txt", f'filename="{"a" * 251}.txt"'),
    ],
)
def test_a_name_stays_a_name_in_the_header(viewer, browser, name, header):
    response = browser.get(add_file(viewer, b"x", name).content_url + "?download")

    assert response["Content-Disposition"] == f"attachment; {header}"
    response.close()


@pytest.mark.parametrize(
    ("headers", "status", "body", "content_range"),
    [
        ({"Range": "bytes=2-4"}, 206, b"234", "bytes 2-4/10"),
        ({"Range": "bytes=7-"}, 206, b"789", "bytes 7-9/10"),
        ({"Range": "bytes=8-99"}, 206, b"89", "bytes 8-9/10"),
        ({"Range": "bytes=-2"}, 206, b"89", "bytes 8-9/10"),
        ({"Range": "bytes=10-"}, 416, b"", "bytes */10"),
        ({"Range": "bytes=4-2"}, 200, b"0123456789", None),
        ({"Range": "bytes=0-1,3-4"}, 200, b"0123456789", None),
        ({"Range": "bytes=2-4", "If-Range": '"other"'}, 200, b"0123456789", None),
    ],
)
def test_ranges(viewer, browser, headers, status, body, content_range):
    response = browser.get(add_file(viewer, b"0123456789", "a").content_url, headers=headers)

    assert (response.status_code, response.getvalue()) == (status, body)
    assert response.get("Content-Range") == content_range


def test_a_cached_copy_is_confirmed_only_to_its_owner(viewer, stranger, browser):
    file = add_file(viewer, picture(), "a.png")

    for url in (file.content_url, file.thumbnail_url):
        cached = {"If-None-Match": browser.head(url)["ETag"]}
        assert browser.get(url, headers=cached).status_code == 304
        assert signed_in(stranger).get(url, headers=cached).status_code == 404


def test_bytes_that_the_storage_has_lost_are_reported(viewer, browser):
    file = add_file(viewer, b"x", "a")
    erase_bytes(viewer, file.id)

    response = browser.get(file.content_url)

    assert response.status_code == 404
    assert "missing from the server" in response.text


def test_a_thumbnail_is_small_upright_and_has_no_metadata(viewer, browser):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Make: "Camera"})
    file = add_file(viewer, picture((2000, 1000), "JPEG", exif=exif), "a.jpg")

    drawn, kept = (browser.get(file.thumbnail_url).content for _ in range(2))

    assert (file.width, file.height) == (1000, 2000)
    assert Image.open(BytesIO(drawn)).size == (320, 640)
    assert drawn == kept
    assert b"Camera" not in drawn


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("GIF", "P"), ("PNG", "LA"), ("PNG", "1"), ("JPEG", "CMYK"), ("WEBP", "RGBA"), ("BMP", "RGB")],
)
def test_everyday_pictures_have_thumbnails(kind, mode):
    drawn = storage.draw_thumbnail(BytesIO(picture(kind=kind, mode=mode)))

    assert Image.open(BytesIO(drawn)).size == (30, 20)


def test_only_a_baseline_jpeg_may_be_over_the_limit_of_pixels(monkeypatch):
    monkeypatch.setattr(storage, "MAX_PIXELS", 1_000_000)

    for is_progressive, size in ((False, (1400, 1400)), (True, None)):
        photo = picture((1400, 1400), "JPEG", progressive=is_progressive)
        assert storage.measure(BytesIO(photo)) == size


def test_a_huge_or_damaged_picture_is_kept_without_a_thumbnail(viewer, browser):
    huge, cut_off = picture((7000, 7000), mode="1"), picture((500, 500))[:200]

    for content in (huge, cut_off):
        file = add_file(viewer, content, "a.png")
        assert browser.get(file.thumbnail_url).status_code == 404
        assert browser.get(file.content_url).getvalue() == content


@pytest.mark.parametrize(
    ("head", "judged"),
    [
        *((picture(kind=kind), f"image/{kind}") for kind in ("gif", "webp", "bmp", "tiff")),
        (b"\0\0\0\x1cftypavif", "image/avif"),
        (b"\0\0\0\x18ftypmif1", "image/heic"),
        (b"\0\0\0\x1cftypM4A ", "audio/mp4"),
        (b"\0\0\0\x18ftypiso5", "video/mp4"),
        (b"\x1a\x45\xdf\xa3\x01", "video/webm"),
        (b"RIFF\0\0\0\0WAVEfmt ", "audio/wav"),
        (b"RIFF\0\0\0\0AVI ", BYTES),
        (b"ID3\x04\0", "audio/mpeg"),
        (b"\xff\xf3\x40\0", "audio/mpeg"),
        (b"OggS\0\x02", "audio/ogg"),
        (b"fLaC\0\0\0\x22", "audio/flac"),
        (b"\x1f\x8b\x08\0", "application/gzip"),
        (b"PK\x03\x04\x14\0\x06\0", "application/zip"),
        (b"BMW service", "text/plain"),
        (b"ID3 tags", "text/plain"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else value,
)
def test_a_signature_is_told_from_its_look_alikes(head, judged):
    assert content_type_of(head, "a") == judged

"""The same life of a file, with the storage that NEXUS_S3_BUCKET chooses, on moto."""

from io import BytesIO

import boto3
import pytest
from django.core.exceptions import ImproperlyConfigured

from nexus_site import environment
from nexus_site.accounts.deletion import delete_user
from nexus_site.features.files.actions import add_file, delete_file
from nexus_site.features.files.repository import files
from nexus_site.features.files.texts import text_of
from nexus_site.features.imports.actions import get_import, start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.features.trash.purging import empty_trash
from nexus_site.store import Unavailable
from tests.access.owned import CALENDAR_FILE
from tests.export.life import fill, likeness, members
from tests.support.app import run_worker
from tests.support.files import picture
from tests.support.ical import import_file
from tests.support.users import new_viewer, signed_in


@pytest.fixture
def bucket(dynamodb_env, monkeypatch, settings):
    name = dynamodb_env["NEXUS_TABLE"]
    monkeypatch.setenv("NEXUS_S3_BUCKET", name)
    monkeypatch.setenv("NEXUS_S3_PREFIX", "/nexus/")
    settings.STORAGES = settings.STORAGES | {"default": environment.file_storage()}
    place = {"LocationConstraint": dynamodb_env["AWS_DEFAULT_REGION"]}
    s3 = boto3.Session().resource("s3", endpoint_url=dynamodb_env["AWS_ENDPOINT_URL"])
    return s3.create_bucket(Bucket=name, CreateBucketConfiguration=place)


def keys_in(bucket):
    return [each.key for each in bucket.objects.all()]


def test_files_and_uploads_live_and_end_in_the_bucket(viewer, bucket, settings):
    browser = signed_in(viewer)
    photo, words = add_file(viewer, picture(), "a.png"), add_file(viewer, b"some words", "a.txt")
    job = start_import(viewer, Upload("a.ics", BytesIO(CALENDAR_FILE)))
    assert len(keys_in(bucket)) == 3

    run_worker()
    viewer.refresh()

    assert (get_import(viewer, job.id).created, text_of(viewer, words)) == (1, "some words")
    assert browser.get(photo.content_url).getvalue() == picture()
    assert browser.get(words.content_url, headers={"Range": "bytes=5-"}).getvalue() == b"words"
    assert browser.get(photo.thumbnail_url).status_code == 200
    assert not (settings.MEDIA_ROOT / viewer.user_id).exists()

    delete_file(viewer, photo.id)
    empty_trash(viewer)
    assert keys_in(bucket) == [f"nexus/{viewer.user_id}/files/{words.id}/{words.sha256}"]

    delete_user(new_viewer("admin", is_admin=True), viewer.user_id)
    run_worker()
    assert keys_in(bucket) == []


def test_an_export_is_kept_in_the_bucket_and_imported_from_it(viewer, api, stranger, bucket):
    fill(viewer)
    export = api.ok("POST", "exports")
    run_worker()
    content = api.send("GET", f"exports/{export['id']}/content").getvalue()
    assert f"nexus/{viewer.user_id}/exports/{export['id']}.zip" in keys_in(bucket)

    job = import_file(stranger, content)

    assert (job.status, job.problems) == ("DONE", ())
    assert likeness(stranger) == likeness(viewer)
    photo = next(file for file in files.every(stranger) if file.is_image)
    assert signed_in(stranger).get(photo.content_url).getvalue() in members(content).values()
    assert not [key for key in keys_in(bucket) if "/imports/" in key]


def test_nothing_is_saved_when_the_bucket_is_gone(viewer, bucket):
    bucket.delete()

    with pytest.raises(Unavailable, match="file storage"):
        add_file(viewer, b"x", "a")
    with pytest.raises(Unavailable, match="file storage"):
        start_import(viewer, Upload("a.ics", BytesIO(CALENDAR_FILE)))

    assert list(files.every(viewer)) == []


def test_an_address_is_not_a_buckets_name(monkeypatch):
    monkeypatch.setenv("NEXUS_S3_BUCKET", "s3://files")

    with pytest.raises(ImproperlyConfigured, match="name alone"):
        environment.file_storage()

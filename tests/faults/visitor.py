"""One user of a real server, who sees every status and retries as the API's manual says."""

from copy import copy
from uuid import uuid4

import urllib3
from django.conf import settings

from nexus_site.core.connection import using_table
from tests.support.server import Server, wait_until
from tests.support.users import new_viewer, signed_in, token_for

PATIENCE_SECONDS = 120


def new_server(folder, **env):
    """It shares this process's key, so that sessions made here hold there."""
    folder.mkdir(exist_ok=True)
    return Server(folder, NEXUS_SECRET_KEY=settings.SECRET_KEY, **env)


class Visitor:
    def __init__(self, server):
        self.server, self.name = server, f"user-{uuid4().hex[:8]}"
        with using_table(server.table()):
            viewer = new_viewer(self.name)
            self.id, self.token = viewer.user_id, token_for(viewer)
            self.session = signed_in(viewer).cookies[settings.SESSION_COOKIE_NAME].value

    def at(self, server):
        elsewhere = copy(self)
        elsewhere.server = server
        return elsewhere

    def request(self, method, path, headers, **options):
        with urllib3.PoolManager(retries=False, timeout=PATIENCE_SECONDS) as pool:
            return pool.request(method, self.server.url + path, headers=headers, **options)

    def send(self, method, path, data=None, headers=None, **options):
        """One try at the API."""
        headers = {"Authorization": f"Bearer {self.token}", **(headers or {})}
        return self.request(method, f"/api/v1/users/me/{path}", headers, json=data, **options)

    def insist(self, method, path, data=None, key=None, **options):
        """The JSON of a call that must succeed. A busy machine can cause a 503, so it retries."""
        headers = {"Idempotency-Key": key or uuid4().hex}
        response = served(lambda: self.send(method, path, data, headers, **options))
        assert response.status < 300, response.data
        return response.json() if response.data else None

    def page(self, path, form=None):
        csrf = "c" * 32
        cookies = (
            f"{settings.SESSION_COOKIE_NAME}={self.session}; {settings.CSRF_COOKIE_NAME}={csrf}"
        )
        fields = form and {"csrfmiddlewaretoken": csrf, **form}
        return self.request("POST" if form else "GET", path, {"Cookie": cookies}, fields=fields)

    def dav(self, method, path="", body=None):
        headers = urllib3.make_headers(basic_auth=f"{self.name}:{self.token}")
        headers |= {"Depth": "1", "Content-Type": "text/calendar"}
        return self.request(method, f"/dav/calendars/{self.name}/{path}", headers, body=body)

    def every(self, path):
        items, cursor = [], ""
        while cursor is not None:
            listing = self.insist("GET", f"{path}{'&' if '?' in path else '?'}cursor={cursor}")
            items, cursor = items + listing["items"], listing["next"]
        return items

    def titles(self, path):
        return sorted(item["title"] for item in self.every(path))

    def finished(self, path):
        def ended():
            job = self.insist("GET", path)
            return job["status"] in {"DONE", "FAILED"} and job

        return wait_until(ended, PATIENCE_SECONDS)


def served(request):
    """The first response that is not a 503."""
    return wait_until(lambda: (it := request()).status != 503 and it, PATIENCE_SECONDS)


def assert_told_to_retry(response):
    assert response.status == 503, response.data[:500]
    assert response.headers["Retry-After"] == "5"
    assert b"cannot reach its" in response.data

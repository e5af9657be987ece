"""On a real server, with every request logged and gunicorn's own access log switched on."""

import re
from datetime import timedelta

import urllib3

from nexus_site.accounts import password_links, users
from nexus_site.core.connection import using_table
from tests.support.server import Server, wait_until


def test_no_log_has_a_secret_address_even_after_a_500(tmp_path):
    access_log = tmp_path / "access.log"
    options = {"GUNICORN_CMD_ARGS": f"--access-logfile={access_log}", "NEXUS_LOG_REQUESTS": "all"}
    with Server(tmp_path, **options) as server, urllib3.PoolManager(retries=False) as http:
        set_up = wait_until(lambda: re.search(r"http\S+/setup/\w+/", server.log.read_text()))[0]
        user, table = server.add_user(), server.table()
        [calendar] = user.api("GET", "calendars")["items"]
        published = user.api("POST", f"calendars/{calendar['id']}/publication")["url"]
        with using_table(table):
            secret = password_links.create(users.named(user.name).id, timedelta(hours=1))
        reset = f"{server.url}/password/choose/{secret}/"
        addresses = set_up, reset, published

        def statuses(method):
            return [http.request(method, it, headers={"Referer": it}).status for it in addresses]

        assert statuses("GET") == [200, 200, 200]
        assert statuses("POST") == [403, 403, 403]
        for item in table.scan():
            if item["entityType"] == "USER_META":
                table.put(item | {"status": "damaged"})
        assert statuses("GET") == [200, 500, 500]

    logged = server.log.read_text().replace(set_up, "", 1) + access_log.read_text()
    assert '"route": "/published/<slug:secret>.ics", "status": 500' in logged
    assert '"[withheld]" 500' in logged
    assert [it for it in addresses if re.search(r"[0-9a-f]{48}", it)[0] in logged] == []

"""Sends what a browser tab and its service worker would, at the intervals that the scripts set."""

import re
from datetime import timedelta
from html import unescape
from pathlib import Path
from urllib.parse import urlencode

from nexus_site.core.entity import new_id
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.lib.moments import utc_now
from tests.support.app import run_worker
from tests.support.users import signed_in

PAGES, REFRESHES, POLL = "Pages and forms", "Refreshes", "Polling by open tabs"
OFFLINE, FIRING = "Offline copies", "Firing reminders and alarms"

_SCRIPTS = Path(__file__).parents[2] / "static/js"
_EMPTY_TRAY = re.compile(r'data-url="(/blocks/tray/[^"]*)"(?![^>]*data-filled)')
_NOTE = re.compile(r"/notes/(?!new/)[\w-]+/")
_AHEAD = re.compile(r'<a [^>]*data-prefetch="next"[^>]*>')


def interval(script, name):
    milliseconds = re.search(rf"const {name} = ([\d_]+);", (_SCRIPTS / script).read_text())[1]
    return timedelta(milliseconds=int(milliseconds))


POLL_EVERY = interval("polling.js", "EVERY_MS")
_POLL_TRUSTED = interval("polling.js", "TRUSTED_MS")
_RENEW_AFTER = interval("offline/keeping.js", "QUIET_MS")
_PAGES_EVERY = interval("service-worker/renewing.js", "PAGES_EVERY_MS")
_PAGES_ON_LEAVING = interval("service-worker/renewing.js", "PAGES_ON_LEAVING_MS")


class Tab:
    def __init__(self, viewer, meter, clock, opened=()):
        self.client, self.meter, self.clock = signed_in(viewer), meter, clock
        self.main, self.panel, self.html, self.alerts = None, None, "", []
        # The notes that were opened last, the latest first.
        self.opened = list(opened)
        self._is_visible, self._revision, self._shown = False, None, None
        self._planned, self._copies, self._held = None, [], {}
        self._has_seen_note = self._has_saved = self._is_behind = False
        self._heard, self._receipt, self._trusted_until = None, "", utc_now()
        self._pages_renewed_at = self._current_at = utc_now() - _PAGES_EVERY
        # When each of the tab's own timers goes off.
        self._timeouts, self._elsewhere = {}, {}

    def get(self, term, name, url, target=None, **headers):
        headers |= {"HX-Request": "true", "HX-Target": target} if target else {}
        if target == "main" and term != OFFLINE:
            headers["Nexus-Tray"] = "0"  # The window is wide enough to show it.
        with self.meter.request(term, name):
            response = self.client.get(url, headers=headers)
        assert response.status_code in (200, 204, 304), f"{url}: {response.status_code}"
        # As `noticeNote` in offline/keeping.js, after each swap.
        if target and term != OFFLINE and _NOTE.match(self.panel or ""):
            self._has_seen_note = True
        return response

    def post(self, term, name, url, fields):
        with self.meter.request(term, name):
            response = self.client.post(url, fields, headers={"HX-Request": "true"})
        assert response.status_code < 300, f"{url}: {response.status_code} {response.text[:3000]}"
        self._has_saved = self._is_behind = True
        return response

    def load(self, term, name, url):
        """A whole page."""
        self._is_visible, self.main = True, url
        self._draw(term, self.get(term, name, url).text)
        self.poll()

    def visit(self, name, url):
        self.main, self.panel = url, None
        self._draw(PAGES, self.get(PAGES, name, url, "main").text)

    def step_to_next_week(self):
        """The pointer rests on the link first, and the week beyond is fetched afterwards."""
        url, copy = self._prefetch()
        check = self._step_headers() | {"If-None-Match": copy["ETag"]}
        self.get(PAGES, "Prefetched week", url, "main", **check)
        self.main, self.panel = url, None
        self._draw(PAGES, copy.text)
        self._prefetch()

    def open_panel(self, name, url):
        self.panel = url
        return self.get(PAGES, name, url, "panel").text

    def refresh(self, *, skips_poll=False, new_panel=""):
        self._draw(REFRESHES, self.get(REFRESHES, "Page, refreshed", self.main, "main").text)
        # The note editor stops its own refresh.
        is_current = f'data-revision="{self._shown}"' in new_panel
        if self.panel and not self.panel.endswith("/edit/") and not is_current:
            self.get(REFRESHES, "Panel, refreshed", self.panel, "panel")
        if not skips_poll:
            self.poll()

    def repeat(self, action, every):
        """For what goes on whether or not the tab is shown."""

        def act():
            action()
            self._elsewhere[act] = utc_now() + every

        self._elsewhere[act] = utc_now()

    def routine_poll(self):
        self.poll(is_routine=True)

    def poll(self, *, is_routine=False):
        now, last = utc_now(), self._heard
        heard = last["state"] if now < self._trusted_until else ""
        receipt = self._receipt if heard and is_routine and self._revision == self._shown else ""
        name = "Poll with a receipt" if receipt else "Poll"
        answer = self.get(POLL, name, f"/poll/?heard={heard}&receipt={receipt}")
        last = self._heard = answer.json() if answer.content else last
        due_in = timedelta(milliseconds=last["nextDueInMs"] or 10**9)
        if answer.content:
            self._receipt = answer["Nexus-Receipt"]
            self._trusted_until = now + min(_POLL_TRUSTED, due_in - POLL_EVERY)
        self._timeouts[self.routine_poll] = now + min(POLL_EVERY, due_in)
        self._timeouts[self._renew] = now if self._has_saved else now + _RENEW_AFTER
        self._revision, self.alerts = last["revision"], last["alerts"]
        if self._revision != self._shown:
            self.refresh(skips_poll=True)

    def show(self):
        self._is_visible = True
        if self.main == "/today/":
            self._refresh_by_clock()
        self.poll()

    def hide(self):
        self._is_visible = False
        self._timeouts.clear()
        self._renew(is_leaving=True)

    def wait_until(self, end):
        """Meanwhile the worker fires what falls due, and the tab's own timers go off."""
        while True:
            timer = _first_timer()
            due = ({self._fire: timer.ready_at} if timer else {}) | self._timeouts | self._elsewhere
            action = min(due, key=due.get, default=None)
            if action is None or due[action] > end:
                break
            self.clock.move_to(max(due[action], utc_now()))
            self._timeouts.pop(action, None)
            action()
        self.clock.move_to(max(end, utc_now()))

    def wait(self, seconds):
        self.wait_until(utc_now() + timedelta(seconds=seconds))

    def _fire(self):
        with self.meter.request(FIRING, "Fire a reminder or an alarm"):
            run_worker()

    def new_request_key(self):
        return re.search(r'data-position="(.*?)"', self.html)[1] + f".{new_id()}"

    def next_week_url(self):
        return unescape(re.search(r'href="([^"]+)"', _AHEAD.search(self.html)[0])[1])

    def _prefetch(self):
        url = self.next_week_url()
        return url, self.get(PAGES, "Prefetch of a week", url, "main", **self._step_headers())

    def _step_headers(self):
        user_version = re.search(r'data-user-version="(\d+)"', self.html)[1]
        return {"Nexus-Step-From": f"{self._shown}.{user_version}"}

    def _refresh_by_clock(self):
        self.refresh(skips_poll=True)

    def _draw(self, term, html):
        self.html, self._shown = html, int(re.search(r'data-revision="(\d+)"', html)[1])
        for url in _EMPTY_TRAY.findall(html):
            self.get(term, "Tray", f"{unescape(url)}&shown=", "tray-contents")
        self._timeouts.pop(self._refresh_by_clock, None)
        if self.main == "/today/" and self._is_visible:
            minute = utc_now().replace(second=0, microsecond=0)
            self._timeouts[self._refresh_by_clock] = minute + timedelta(seconds=60.5)

    def _renew(self, *, is_leaving=False):
        """As `renew` in service-worker/renewing.js."""
        opened, now = list(dict.fromkeys(self.opened))[:30], utc_now()
        state = self._revision, now.date(), set(opened)
        has_seen_note, self._has_seen_note = self._has_seen_note, False
        self._has_saved = False
        is_behind = self._is_behind and not (self.panel or "").endswith("/edit/")
        self._is_behind &= not is_behind
        if state != self._planned:
            if not (has_seen_note or is_leaving or is_behind) and self._are_pages_recent():
                return
            url = "/offline/plan/?" + "&".join(f"opened={each}" for each in opened)
            self._planned = state
            self._copies = self.get(OFFLINE, "Offline plan", url).json()["copies"]
        outdated = [copy for copy in self._copies if self._held.get(copy["url"]) != copy["version"]]
        if not outdated:
            self._current_at = now
        if is_behind:
            are_pages_due = True
        elif is_leaving:
            are_pages_due = now - self._pages_renewed_at >= _PAGES_ON_LEAVING
        else:
            are_pages_due = not self._are_pages_recent()
        self._fetch(
            [c for c in outdated if are_pages_due or c["keptFor"] or c["url"] not in self._held]
        )

    def _are_pages_recent(self):
        return utc_now() - max(self._pages_renewed_at, self._current_at) < _PAGES_EVERY

    def _fetch(self, copies):
        pages = []
        for copy in copies:
            self._held[copy["url"]] = copy["version"]
            if not copy["keptFor"]:
                self._pages_renewed_at = utc_now()
            if copy["region"] in {"main", "part"}:
                pages.append(copy["url"])
            else:
                target = None if copy["region"] == "shell" else copy["region"]
                self.get(OFFLINE, "Offline copy of a note", copy["url"], target)
        if pages:
            url = "/offline/pages/?" + urlencode({"url": pages}, doseq=True)
            assert list(self.get(OFFLINE, "Offline copies of the pages", url).json()) == pages


def _first_timer():
    firsts = filter(None, (next(timers_in(shard), None) for shard in range(SHARDS)))
    return min(firsts, key=lambda timer: timer.ready_at, default=None)

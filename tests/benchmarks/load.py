"""A closed loop: each user has one connection, and asks again as soon as they have an answer."""

import asyncio
import time
from collections import Counter
from random import Random

from tests.benchmarks.figures import Row, percentile
from tests.benchmarks.filling import EVENTS_OF_THE_CROWD, WEEK, full_weeks
from tests.benchmarks.visitor import Dragged, decoded
from tests.benchmarks.weeks import view_week, week_path

WARM_UP_SECONDS = 2
PATIENCE_SECONDS = 30


class WrongAnswer(Exception):
    pass


class LoadUser:
    """Speaks just enough HTTP, since it shares the cores with the server."""

    def __init__(self, visitor):
        self.visitor, self.random, self.writer = visitor, Random(visitor.user.name), None
        self.dragged = Dragged(view_week(visitor).text, WEEK)
        self.requests = {
            monday: self._request("GET", week_path(monday), visitor.headers)
            for monday in full_weeks(EVENTS_OF_THE_CROWD)
        }

    async def view(self, monday):
        text = await self._ask(self.requests[monday], "200")
        day = f'data-date="{monday}"'
        # The event's id is this user's alone, and its version is that of their last write.
        if not (self.dragged.is_current_in(text) if monday == WEEK else day in text):
            raise WrongAnswer("wrong content")

    async def write(self):
        path, fields = self.dragged.next_drag()
        await self._ask(self._request("POST", path, *self.visitor.form(fields)), "204")

    async def mixed(self):
        if self.random.random() < 0.1:
            await self.write()
        else:
            await self.view(self.random.choice(list(self.requests)))

    async def repeated(self):
        await self.view(WEEK)

    def disconnect(self):
        if self.writer:
            self.writer.close()
        self.writer = None

    def _request(self, method, path, headers, body=""):
        own = {"Host": f"127.0.0.1:{self.visitor.user.server.port}", "Content-Length": len(body)}
        lines = (f"{name}: {value}" for name, value in (own | headers).items())
        return "\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", body]).encode()

    async def _ask(self, request, expected_status):
        if self.writer is None:
            port = self.visitor.user.server.port
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        self.writer.write(request)
        first, *lines = (await self.reader.readuntil(b"\r\n\r\n")).decode().lower().splitlines()
        headers = dict(line.partition(": ")[::2] for line in lines)
        body = await self.reader.readexactly(int(headers.get("content-length", 0)))
        if headers.get("connection") == "close":
            self.disconnect()
        if (status := first.split()[1]) != expected_status:
            raise WrongAnswer(f"status {status}")
        return decoded(body, headers.get("content-encoding", ""))


async def _run(crowd, act, seconds):
    """The times of the right answers that came in the measured seconds, and every error."""
    samples, errors = [], Counter()
    start = time.perf_counter() + WARM_UP_SECONDS
    end = start + seconds

    async def keep_asking(user):
        while (asked := time.perf_counter()) < end:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await act(user)
            except (WrongAnswer, OSError, EOFError) as error:
                errors[str(error) if isinstance(error, WrongAnswer) else type(error).__name__] += 1
                user.disconnect()
            else:
                if start <= (answered := time.perf_counter()) < end:
                    samples.append((answered - asked) * 1000)
        user.disconnect()

    await asyncio.gather(*map(keep_asking, crowd))
    return samples, errors


def load(site):
    seconds = site.sizes.of(10, least=3)
    with site.serving():
        crowd = [LoadUser(site.visitor(name)) for name in site.sizes.crowd]
        for case, act, target in (
            ("90% week views and 10% writes", LoadUser.mixed, 1000),
            ("repeated week views", LoadUser.repeated, 1000),
        ):
            cpu_before = time.process_time()
            samples, errors = asyncio.run(_run(crowd, act, seconds))
            share = (time.process_time() - cpu_before) / (WARM_UP_SECONDS + seconds)
            assert samples, f"No right answer came: {errors}"
            rate = len(samples) / seconds
            failures = ", ".join(f"{count:,} × {name}" for name, count in errors.items())
            yield Row(
                f"{len(crowd)} users: {case}",
                f"{rate:,.0f} a second, {failures or 'no errors'} (p99"
                f" {percentile(samples, 99):,.0f} ms; the generator used {share:.0%} of a core)",
                f"{target:,} a second, no errors",
                rate >= target and not errors,
            )

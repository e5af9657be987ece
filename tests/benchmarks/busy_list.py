"""Mail with the shape of a busy list: series, their revisions and reviews, and long threads."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import count, islice
from random import Random

LONG_SUBJECT, LONG_MESSAGES = "On the future of the scheduler", 500
_END, _GAP = datetime(2026, 12, 1, tzinfo=UTC), timedelta(seconds=80)
_RECEIVED = "Received: from mx.example.org by list.example.org with ESMTPS"
_AREAS = ["net/core", "drivers/gpu", "fs/ext4", "mm", "kernel/sched", "arch/arm64", "sound/soc"]
_SYLLABLES = ["al", "loc", "buf", "que", "dev", "irq", "map", "pag", "ref", "syn", "tx", "ver"]


def busy_list(size):
    """So many messages, oldest first. The last 500 are one thread."""
    writer = _Writer(size)
    usual = (message for _ in count() for message in writer.next_thread())
    yield from islice(usual, max(size - LONG_MESSAGES, 0))
    # The same thread at any size, so that pages can be compared.
    writer.random = Random(1)
    yield from writer.conversation(LONG_SUBJECT, min(size, LONG_MESSAGES))


class _Writer:
    def __init__(self, size):
        self.random, self.number, self.start = Random(0), 0, _END - size * _GAP
        self.words = ["".join(self.random.choices(_SYLLABLES, k=3)) for _ in range(3000)]
        self.people = [
            f"{it.title()} Hacker <{it}{n}@example.org>" for n, it in enumerate(self.words[:900])
        ]

    def next_thread(self):
        if self.random.random() < 0.75:
            return self.series()
        return self.conversation(self.text(6), int(self.random.paretovariate(1.1) * 2) % 200 + 1)

    def series(self):
        random = self.random
        author, area = random.choice(self.people), random.choice(_AREAS)
        total = random.choice([1, 1, 1, 1, 2, 3, 4, 6, 10, 18])
        titles = [f"{area.rpartition('/')[2]}: {self.text(5)}" for _ in range(total + 1)]
        for revision in range(1, random.choice([1, 1, 2, 2, 3]) + 1):
            version, cover = f" v{revision}" * (revision > 1), []
            for number in range(total == 1, total + 1):
                place = f" {number}/{total}" * (total > 1)
                subject = f"[PATCH{version}{place}] {titles[number]}"
                body = self.patch(author, area) if number else self.paragraphs(3)
                yield self.message(author, subject, cover, body)
                chain = [*cover, self.number]
                cover = cover or chain
                while random.random() < 0.45:
                    reviewer = random.choice(self.people)
                    trailer = f"\nReviewed-by: {reviewer}\n" * (random.random() < 0.5)
                    yield self.message(
                        reviewer, f"Re: {subject}", chain, self.reply(body) + trailer
                    )
                    chain = [*chain, self.number]

    def conversation(self, subject, size):
        chains, people, body = [[]], self.random.sample(self.people, min(size, 40)), ""
        for number in range(size):
            chain, body = self.random.choice(chains[-12:]), self.reply(body)
            yield self.message(
                self.random.choice(people), "Re: " * bool(number) + subject, chain, body
            )
            chains = [*chains[not number :], [*chain, self.number]]

    def message(self, sender, subject, chain, body):
        self.number += 1
        date = format_datetime(self.start + self.number * _GAP)
        ids = [f"<{each}-busy@example.org>" for each in (*chain[:1], *chain[1:][-15:])]
        lines = [
            *(f"{_RECEIVED}\n\tid {self.random.getrandbits(64):x}; {date}" for _ in range(3)),
            f"DKIM-Signature: v=1; d=example.org; b={self.random.getrandbits(1400):x}",
            f"From: {sender}\nTo: busy@example.org",
            "Cc: " + ",\n\t".join(self.random.sample(self.people, 6)),
            f"Subject: {subject}\nDate: {date}\nMessage-ID: <{self.number}-busy@example.org>",
            *([f"In-Reply-To: {ids[-1]}", "References: " + "\n ".join(ids)] if ids else ()),
            "List-Id: <busy.example.org>\nContent-Type: text/plain; charset=UTF-8",
        ]
        return "\n".join([*lines, "", body]).encode()

    def text(self, words):
        return " ".join(self.random.choices(self.words, k=words))

    def paragraphs(self, number):
        return "\n".join("".join(f"{self.text(8)}\n" for _ in range(3)) for _ in range(number))

    def reply(self, body):
        quoted = "".join(f"> {line}\n" for line in body.splitlines()[-25:])
        return f"{quoted}\n{self.paragraphs(2)}"

    def patch(self, author, area):
        diffs = []
        for name in self.random.sample(self.words[:60], self.random.choice([1, 1, 2, 4])):
            path, added = f"{area}/{name}.c", self.random.randint(1, 30)
            marks = "   -" + "+" * added + "   "
            diffs += [
                f"diff --git a/{path} b/{path}\nindex 1234567..89abcde 100644\n",
                f"--- a/{path}\n+++ b/{path}\n@@ -10,7 +10,{6 + added} @@\n",
                *(f"{mark}\t{self.text(3).replace(' ', '_')}(dev);\n" for mark in marks),
            ]
        return f"{self.paragraphs(2)}\nSigned-off-by: {author}\n---\n{''.join(diffs)}-- \n2.43.0\n"

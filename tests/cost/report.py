"""The bill as Markdown."""

from collections import defaultdict
from dataclasses import fields
from operator import sub

from tests.cost.bill import DAYS_A_MONTH, terms
from tests.cost.meter import Units
from tests.cost.tab import PAGES

SIZES = (10_000, 100_000)


def report(measured, bare, extras, inputs):
    hits, misses = measured.meter.lookups[True], measured.meter.lookups[False]
    return "\n\n".join(
        [
            "### The monthly bill",
            "Calculated from metered requests. Nothing was run on AWS.",
            _table(*_bill(measured, inputs)),
            f"A user stores {measured.table_bytes / 1e6:.1f} MB in the table and "
            f"{measured.index_bytes / 1e6:.1f} MB in its indexes. "
            f"{hits / (hits + misses):.0%} of cache lookups were hits.",
            "### The creates and pages alone",
            "A second day, metered with only the creates, the reminders firing and the pages.",
            _table(*_bare_bill(measured, bare, inputs)),
            "### Outside the totals",
            "What the whole day costs more with each of these, storage and refreshes included.",
            _table(*_extras_bill(measured, extras, inputs)),
            "### Units a request, on average",
            _table(("Request", "A day", "Read units", "Write units"), _requests(measured.meter)),
            "### Inputs",
            _table(
                ("Name", "Value", "Meaning"),
                [
                    (f"`{each.name}`", getattr(inputs, each.name), each.metadata["meaning"])
                    for each in fields(inputs)
                ],
            ),
        ]
    )


def _bill(measured, inputs):
    bills = [terms(measured, inputs, users) for users in SIZES]

    def a_day(*units):
        return [f"{each / SIZES[0] / DAYS_A_MONTH:,.0f}" if each else "" for each in units]

    rows = [
        (
            same[0].name,
            *a_day(same[0].reads, same[0].writes),
            *(f"${term.on_demand(inputs):,.2f}" for term in same),
        )
        for same in zip(*bills, strict=True)
    ]
    units = a_day(sum(term.reads for term in bills[0]), sum(term.writes for term in bills[0]))
    on_demand = [f"**${sum(term.on_demand(inputs) for term in bill):,.2f}**" for bill in bills]
    provisioned = [f"${sum(term.provisioned(inputs) for term in bill):,.2f}" for bill in bills]
    rows += [
        ("**Total, on demand**", *units, *on_demand),
        ("Total, with provisioned capacity instead", "", "", *provisioned),
    ]
    headings = ("Term", "Read units a user-day", "Write units a user-day")
    return (*headings, *(f"{users:,} users" for users in SIZES)), rows


def _bare_bill(measured, bare, inputs):
    def dollars(day):
        return [[term.on_demand(inputs) for term in terms(day, inputs, users)] for users in SIZES]

    def row(name, amounts, mark=""):
        return name, *(f"{mark}${amount:,.2f}{mark}" for amount in amounts)

    amounts = dollars(bare)
    subtotals, totals = list(map(sum, amounts)), list(map(sum, dollars(measured)))
    names = ("Pages" if each.name == PAGES else each.name for each in terms(bare, inputs, SIZES[0]))
    rows = [
        *map(row, names, zip(*amounts, strict=True)),
        row("**Subtotal**", subtotals, "**"),
        row("Further activity in the whole day", map(sub, totals, subtotals)),
        row("Total, on demand", totals),
    ]
    return ("Term", *(f"{users:,} users" for users in SIZES)), rows


def _extras_bill(measured, extras, inputs):
    def total(day, users):
        return sum(term.on_demand(inputs) for term in terms(day, inputs, users))

    rows = [
        (name, *(f"${total(day, users) - total(measured, users):,.2f}" for users in SIZES))
        for name, day in extras.items()
    ]
    return ("Term", *(f"{users:,} users" for users in SIZES)), rows


def _requests(meter):
    by_name = defaultdict(Units)
    for (_, name), units in meter.units.items():
        by_name[name].requests += units.requests
        by_name[name].reads += units.reads
        by_name[name].writes += units.writes
    return [
        (name, n, f"{each.reads / n:.1f}", f"{each.writes / n:.1f}" if each.writes else "")
        for name, each in sorted(by_name.items(), key=lambda pair: -pair[1].requests)
        if (n := each.requests)
    ]


def _table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)

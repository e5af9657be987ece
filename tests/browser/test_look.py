"""What covers what, what lines up and what can be told apart, measured in the browser."""

from datetime import UTC, datetime, timedelta
from itertools import combinations
from math import dist

import pytest
from playwright.sync_api import expect

from nexus_site.lib.fields import Color
from nexus_site.lib.shades import HEX
from tests.support.browser import sign_in
from tests.support.gestures import drag, entry, expect_saved, visit, within
from tests.support.server import wait_until

WIDTHS = (1440, 1280, 360)
WEEK = "/calendar/week/2027-03-22/"
SIX = ["Design review", "Budget planning", "Call with Oslo", "Hiring sync", "Dentist", "Workshop"]

# Gives the titles that are covered, cut through a line, or squeezed to a few letters.
UNREADABLE = """() => [...document.querySelectorAll(".entry--block .entry__title")]
.filter((title) => {
  title.scrollIntoView({ block: "center", inline: "center" });
  const own = title.closest(".entry"), box = title.getBoundingClientRect();
  const room = title.parentElement.getBoundingClientRect();
  const points = [box.left + 1, box.right - 2].flatMap(
    (x) => [box.top + 2, box.bottom - 2].map((y) => document.elementFromPoint(x, y)));
  const isCut = title.scrollWidth > title.clientWidth;
  return points.some((top) => top?.closest(".entry") !== own)
    || box.bottom > room.bottom + 1 || box.height < 11
    || (isCut && (box.width < 48 || getComputedStyle(title).textOverflow !== "ellipsis"));
}).map((title) => title.textContent)"""
# Gives the texts that an ancestor cuts off at the side with no ellipsis, or that leave their row.
CUT_OFF = """() => {
  const walker = document.createTreeWalker(document.querySelector(".sheet"), NodeFilter.SHOW_TEXT);
  const range = document.createRange(), found = [];
  while (walker.nextNode()) {
    const text = walker.currentNode, words = text.data.trim();
    if (!words || text.parentElement.closest(".visually-hidden")) continue;
    range.selectNode(text);
    const box = range.getBoundingClientRect();
    let isCut = false, isExcused = false;
    for (let each = text.parentElement; each && box.width; each = each.parentElement) {
      const { overflowX, textOverflow, contentVisibility } = getComputedStyle(each);
      if (textOverflow === "ellipsis" || overflowX === "auto") break;
      if (overflowX === "visible" && contentVisibility === "visible") continue;
      const { right, bottom } = each.getBoundingClientRect();
      // What has wrapped wholly out of sight is not cut.
      isExcused ||= box.left >= right || box.top >= bottom - 2;
      isCut ||= box.right > right + 1;
    }
    if (isCut && !isExcused) found.push(words);
  }
  return found;
}"""
COVERED = """() => {
  const toasts = document.getElementById("toasts"), over = toasts.getBoundingClientRect();
  const scope = document.querySelector("dialog[open]") ?? document;
  const buttons = scope.querySelectorAll(".button--primary, .form__actions .button");
  return [...buttons].filter((button) => {
    const box = button.getBoundingClientRect();
    return !toasts.contains(button) && button.checkVisibility({ visibilityProperty: true })
      && box.left < over.right && box.right > over.left
      && box.top < over.bottom && box.bottom > over.top;
  }).map((button) => button.textContent.trim());
}"""
SHADES = """(names) => names.map((name) => {
  const probe = document.body.appendChild(document.createElement("i"));
  probe.dataset.color = name;
  const shade = (space, token) => {
    probe.style.color = `color-mix(in ${space}, var(${token}), var(${token}))`;
    return getComputedStyle(probe).color.match(/-?[\\d.]+(e-\\d+)?/g).map(Number);
  };
  const light = (token) => shade("xyz", token)[1] + 0.05;
  const contrast = (a, b) => Math.max(light(a) / light(b), light(b) / light(a));
  const pairs = [["--c-ink", "--c-fill"], ["--c-ink", "--c-wash"], ["--text-3", "--c-wash"]];
  return {
    name, oklab: shade("oklab", "--c"), rgb: shade("srgb", "--c"),
    contrast: Math.min(...pairs.map((pair) => contrast(...pair))),
  };
})"""


def resize(page, width):
    page.set_viewport_size({"width": width, "height": 780})


def add_event(user, title, start, end):
    times = {"startUtc": f"2027-03-{start}:00+01:00", "endUtc": f"2027-03-{end}:00+01:00"}
    user.api("POST", "events", {"title": title, **times})


def crowd(user):
    for title in SIX:
        add_event(user, title, "22T09:00", "22T10:00")
    add_event(user, "Straight after", "22T10:00", "22T10:30")
    for title, start, end in (("Offsite", "09", "15"), ("Demo", "10", "12"), ("Lunch", "11", "13")):
        add_event(user, f"{title} with everyone", f"23T{start}:00", f"23T{end}:00")
    add_event(user, "Stand-up", "24T09:00", "24T09:30")
    add_event(user, "Conference", "22T09:30", "24T17:00")
    for title, at in (("Pills", "24T08:00"), ("Pills", "24T09:00"), ("Water plants", "23T09:20")):
        user.api("POST", "reminders", {"title": title, "triggerUtc": f"2027-03-{at}:00+01:00"})
    task = user.api("POST", "tasks", {"title": "Write report"})
    times = {"startUtc": "2027-03-23T10:05:00Z", "endUtc": "2027-03-23T11:30:00Z"}
    user.api("POST", "blocks", {"taskId": task["id"], **times})


@pytest.fixture(params=[True, False], ids=["24 hours", "12 hours"])
def uses_24_hours(request, page_user):
    page_user.api("PATCH", "preferences", {"uses24Hours": request.param})
    return request.param


def test_every_title_of_a_crowded_week_can_be_read(page, page_user, uses_24_hours):
    crowd(page_user)
    for url in (WEEK, "/calendar/day/2027-03-22/"):
        page.goto(url)
        for width in WIDTHS:
            resize(page, width)
            assert page.evaluate(UNREADABLE) + page.evaluate(CUT_OFF) == [], (url, width)
    page.goto(WEEK)
    hours = entry(page, "Conference").locator(".entry__when")
    expect(hours).to_have_text(
        "Mon 09:30 – Wed 17:00" if uses_24_hours else "Mon 9:30 am – Wed 5 pm"
    )
    for width in WIDTHS:
        resize(page, width)
        expect(hours).to_be_in_viewport(ratio=0.99)
        for whole in (hours, entry(page, "Pills").first.locator(".entry__title")):
            assert whole.evaluate("(text) => text.scrollWidth <= text.clientWidth"), width


def test_a_card_that_made_way_for_a_title_is_moved_from_its_true_time(page, page_user):
    for title in SIX[:2]:
        add_event(page_user, title, "22T09:00", "22T10:00")
    visit(page, WEEK)
    x, y = within(entry(page, "Design review"), down=0.1)
    drag(page, (x, y), (x, y + 2 * 58))
    expect_saved(page, "Design review", "03-22T10:00:00Z", "03-22T11:00:00Z")


def test_a_block_that_a_script_adds_covers_no_title(page, page_user):
    add_event(page_user, "Stand-up", "22T09:00", "22T09:30")
    add_event(page_user, "Dentist", "22T10:00", "22T11:00")
    page.goto(WEEK)
    page.evaluate("""async () => {
      const { cascadeInto } = await import(new URL("cascade.js", document.scripts[0].src));
      const day = document.querySelector(".time-grid__day");
      cascadeInto(day, day.querySelector(".entry").cloneNode(true), 540, 660);
    }""")
    expect(page.locator(".entry--block")).to_have_count(3)
    assert page.evaluate(UNREADABLE) == []


def test_proposed_blocks_and_reminders_leave_each_others_titles_whole(page, page_user):
    page_user.api("PATCH", "preferences", {"uses24Hours": False})
    for title in ("Write report", "Book flights"):
        page_user.api(
            "POST", "tasks", {"title": title, "dueUtc": "2027-03-22", "effortMinutes": 75}
        )
    for at in ("09:00", "10:40"):
        page_user.api(
            "POST", "reminders", {"title": "Pills", "triggerUtc": f"2027-03-22T{at}+01:00"}
        )
    page.goto("/plan/?week=2027-03-22")
    expect(page.locator(".entry--proposed")).to_have_count(2)
    for width in WIDTHS:
        resize(page, width)
        assert page.evaluate(UNREADABLE) + page.evaluate(CUT_OFF) == [], width
    titles = page.locator(".plan__row:has(time) .plan__title").all()
    assert len({title.bounding_box()["x"] for title in titles}) == 1


def test_todays_rows_line_up_under_a_header_of_one_row(page, page_user, uses_24_hours):
    page_user.api("POST", "spaces", {"title": "Home"})
    for start, end in (("22T09:00", "22T10:00"), ("22T12:30", "22T13:00")):
        add_event(page_user, "Meeting", start, end)
    add_event(page_user, "Night shift", "21T22:00", "22T06:00")
    for minutes in (15, 105):
        task = {"title": "Task", "dueUtc": "2027-03-22", "effortMinutes": minutes, "priority": 1}
        page_user.api("POST", "tasks", task)
    lefts = "(all) => all.map((each) => Math.round(each.getBoundingClientRect().left))"
    for url in ("/today/", "/today/2031-09-24/", "/today/2027-03-22/"):
        page.goto(url)
        for width in (*WIDTHS[:2], 1024):
            resize(page, width)
            assert page.locator(".toolbar").bounding_box()["height"] == 56, (url, width)
            assert page.locator("h1").evaluate("(h1) => h1.scrollWidth <= h1.clientWidth"), width
    for width in WIDTHS:
        resize(page, width)
        for column in (".day-row .row__title", ".day-row__priority:visible"):
            assert len(set(page.locator(column).evaluate_all(lefts))) == 1, (column, width)


def test_the_longest_headings_leave_the_calendars_toolbar_one_row(page):
    for url in ("week/2026-12-30", "week/2027-09-15", "day/2027-09-15", "month/2027-09-15"):
        page.goto(f"/calendar/{url}/")
        for width in WIDTHS[:2]:
            resize(page, width)
            assert page.locator(".toolbar").bounding_box()["height"] == 56, (url, width)
            assert page.locator("h1").evaluate("(h1) => h1.scrollWidth <= h1.clientWidth"), url


def test_no_page_of_the_sample_week_cuts_a_letter_or_wraps_its_toolbar(signed_out_page, server):
    page, user = signed_out_page, server.add_user(with_sample=True)
    user.api("PATCH", "preferences", {"uses24Hours": False})
    sign_in(page, user.name)
    kinds = ("spaces", "projects", "tasks", "notes", "events")
    items = [f"/{kind}/{user.api('GET', kind)['items'][0]['id']}/" for kind in kinds]
    faults = []
    for url in ("/", WEEK, "/calendar/month/", "/today/", "/tasks/", "/reminders/", *items):
        assert page.goto(url).ok
        for width in WIDTHS:
            resize(page, width)
            faults += [(url, width, words) for words in page.evaluate(CUT_OFF)]
            if page.locator(".toolbar").evaluate("(toolbar) => toolbar.offsetHeight") > 60:
                faults.append((url, width, "the toolbar"))
    assert faults == []


def test_toasts_keep_off_the_main_buttons(page, page_user):
    page_user.api("POST", "tasks", {"title": "Write", "dueUtc": "2027-03-26"})
    due = (datetime.now(UTC) - timedelta(seconds=5)).isoformat()
    reminder = page_user.api("POST", "reminders", {"title": "Pills", "triggerUtc": due})
    for url in (
        "/plan/?week=2027-03-22",
        f"/reminders/{reminder['id']}/",
        "/tasks/new/",
        "/spaces/new/",
        "/settings/",
    ):
        assert page.goto(url).ok
        expect(page.locator(".toast--alert")).to_be_visible()
        if "plan" in url:
            expect(page.get_by_role("button", name="Accept plan")).to_be_visible()
        for width in (*WIDTHS, 800):
            resize(page, width)
            wait_until(lambda: not page.evaluate(COVERED), 10)
            expect(page.locator(".toast--alert")).to_be_in_viewport(ratio=0.99)


def test_the_twelve_colours_differ_and_keep_their_contrast(page):
    page.goto("/notes/")
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        shades = page.evaluate(SHADES, list(Color))
        assert [shade["name"] for shade in shades if shade["contrast"] < 4.5] == []
        for a, b in combinations(shades, 2):
            assert dist(a["oklab"], b["oklab"]) > 0.08, (scheme, a["name"], b["name"])
    for shade in shades:
        shown = bytes(round(part * 255) for part in shade["rgb"]).hex().upper()
        assert HEX[shade["name"]] == f"#{shown}"


def test_the_sidebar_folds_and_is_folded_before_the_next_page_is_drawn(page):
    def width():
        return page.locator("#sidebar").bounding_box()["width"]

    page.goto("/")
    page.get_by_role("button", name="Fold or unfold the sidebar").click()
    assert width() == 52
    page.get_by_role("link", name="Notes").click()
    expect(page.locator("h1")).to_have_text("Notes")
    assert width() == 52

    page.add_init_script("""new MutationObserver(() => {
      if (document.body) self.atFirst ??= document.documentElement.dataset.sidebar ?? "unset";
    }).observe(document, { childList: true, subtree: true })""")
    page.reload()
    assert page.evaluate("atFirst") == "folded"
    page.keyboard.press("[")
    assert width() == 232
    page.reload()
    assert width() == 232
    # As a German keyboard types it.
    page.keyboard.press("Alt+[")
    assert width() == 52

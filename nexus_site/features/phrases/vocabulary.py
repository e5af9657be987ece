"""What the words of a title suggest: an event or a task, the morning or the evening."""

import re
from datetime import time

from nexus_site.features.phrases.words import FLAGS


def _words(words: str, lead: str = r"\b") -> re.Pattern[str]:
    return re.compile(rf"{lead}(?:{'|'.join(words.split()).replace('_', '[ -]?')})s?\b", FLAGS)


_FIRST = r"^\W*(?:(?:i )?(?:need to|have to|must|remember to|don'?t forget to) )?"
# With one of these first, even a time is when it is due.
_CHORE = _words(
    "buy pay send submit e_mail order renew finish file cancel return reply respond post mail text"
    " book(?!_(?:club|group|fair|launch|signing|reading)) water(?!_(?:polo|aerobics)) hand_in"
    " turn_in take_out put_out take_the_(?:bin|trash|rubbish) complete chase invoice print upload"
    " transfer apply register rsvp purchase refill charge back_up defrost feed",
    _FIRST,
)
# With one of these first, the meeting or the party is only what the task is about.
_VERB = _words(
    "call(?!_with) phone ring ask tell message ping plan prep prepare organi[sz]e arrange schedule"
    " reschedule move confirm check(?!_(?:up|in)) get find make write draft read review(?!_with)"
    " update fix clean wash pack bring pick_up collect choose decide research look sort set_up"
    " reserve invite thank wrap bake cook do start follow_up sign remind think create add share"
    " edit study revise practi[sc]e learn grab(?!_(?:lunch|coffee|dinner|drink)) notes"
    " agenda",
    _FIRST,
)
_OCCASION = _words(
    "meeting mtg meet meetup appointment appt lunch dinner breakfast brunch supper drinks"
    " coffee_with"
    " party birthday bday b-day anniversary wedding funeral conference summit workshop seminar"
    " webinar interview concert gig festival holiday vacation trip flight offsite retreat"
    " dentist doctor checkup check-up haircut physio vet exam game match tournament recital"
    " graduation reunion ceremony bbq barbecue picnic (?:film|movie|date|game|quiz)_night"
    " call_with sync stand_up 1:1 one-on-one day_off pto ooo out_of_office annual_leave wfh away"
    " visit(?:ing)? sleepover fair parade hackathon class lesson lecture theat(?:re|er) cinema"
)
_THING = _words(
    "gift present card ticket note slide agenda prep invite invitation list plan idea feedback"
    " minutes summary report write_up follow_up budget bill invoice receipt expense form question"
    " photo speech outline booking"
)
_EVENING = _words(
    "dinner supper drink beer wine cocktail pub bar party movie film cinema concert gig show"
    " theat(?:re|er) opera ballet quiz trivia karaoke night nightly evening tonight bed bedtime"
    " sleep firework date happy_hour poker game bbq barbecue gala reception club choir rehearsal"
    " pizza restaurant comedy dance dancing bowling band bins? trash sunset"
)
_MORNING = _words(
    "breakfast brunch wake get_up alarm morning sunrise stand_up coffee school_run school_drop_off"
    " drop_off commute parkrun"
)
_WORKING_HOURS = _words(
    "meeting mtg sync dentist doctor dr appointment appt interview review work shift class lecture"
    " exam school church plumber delivery office vet physio"
)
# These are as likely at dawn as at dusk.
_EARLY_OR_LATE = _words("gym run jog swim workout yoga flight fly train taxi airport leave ferry")
_MEALS = {"breakfast": time(8), "brunch": time(11), "lunch": time(12), "dinner": time(19)}


def is_chore(title: str) -> bool:
    return bool(_CHORE.search(title))


def is_action(title: str) -> bool:
    return is_chore(title) or bool(_VERB.search(title))


def is_occasion(title: str) -> bool:
    if is_action(title) or not (found := _OCCASION.search(title)):
        return False
    return not _THING.match(title, found.end() + 1)


def half_of_day(title: str, hour: int) -> tuple[bool, bool]:
    """Whether an hour with no am or pm is after noon, and whether that is more than a guess."""
    if _MORNING.search(title) and 4 <= hour <= 11:
        return False, True
    if _EVENING.search(title) and (hour <= 9 or re.search("night|party|bed|drink", title, FLAGS)):
        return True, True
    if hour in {5, 6} and _EARLY_OR_LATE.search(title):
        return False, False
    return hour < 7, hour not in {7, 8} or (hour == 8 and bool(_WORKING_HOURS.search(title)))


def meal_time(title: str) -> time | None:
    found = re.search(rf"\b({'|'.join(_MEALS)})\b", title, FLAGS)
    return _MEALS[found[1].lower()] if found and not is_action(title) else None


def is_of_the_morning(title: str) -> bool:
    return bool(_MORNING.search(title))

from io import BytesIO

import pytest

from calendar_app.ical.importing import BUNDLES_A_STEP
from nexus_site.core.jobs import jobs
from nexus_site.features.imports.actions import preview_parts, start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.features.jobs.running import run_job
from nexus_site.lib.errors import InvalidInput
from tests.support.app import run_worker
from tests.support.ical import exported, import_file, shown

GOOGLE = (
    "Subject,Start Date,Start Time,End Date,End Time,All Day Event,Description,Location,Private"
)
OUTLOOK = f"{GOOGLE},Reminder on/off,Reminder Date,Reminder Time,Categories,Show time as"
CHOIR = "Choir,3/22/2027,7:00 PM,3/22/2027,8:30 PM,False"
CHOIR_SHOWN = ("Choir", "2027-03-22T18:00:00Z", "2027-03-22T19:30:00Z")


def table(*lines):
    return "\r\n".join(lines).encode()


@pytest.mark.parametrize(
    "header",
    [
        "SUBJECT;start_date;Start time;End Date;End Time;All day event",
        "Betreff;Beginnt am;Beginnt um;Endet am;Endet um;Ganztägiges Ereignis",
        "Objet;Début;Début;Fin;Fin;Journée entière",
        "Asunto;Fecha de comienzo;Comienzo;Fecha de finalización;Finalización;Todo el día",
        "Onderwerp;Begindatum;Begintijd;Einddatum;Eindtijd;Gebeurtenis, duurt hele dag",
        "Oggetto;Data inizio;Ora inizio;Data fine;Ora fine;Giornata intera",
        "Assunto;Data de início;Hora de início;Data de término;Hora de término;O dia inteiro",
    ],
)
def test_columns_are_found_in_each_language(viewer, header):
    rows = ("Choir;22.3.2027;19:00;22.3.2027;20:30;0", "Trip;1.4.2027;00:00;3.4.2027;00:00;1")

    import_file(viewer, table(header, *rows))

    assert shown(viewer) == [CHOIR_SHOWN, ("Trip", "2027-04-01", "2027-04-03")]


@pytest.mark.parametrize(
    ("header", "times", "start", "end"),
    [
        (GOOGLE, "3/22/2027,,3/24/2027,,True", "2027-03-22", "2027-03-25"),
        (GOOGLE, "2027-03-22 00:00:00", "2027-03-22", "2027-03-23"),
        (GOOGLE, "3/22/2027", "2027-03-22", "2027-03-23"),
        (OUTLOOK, "3/22/2027,12:00 AM,3/24/2027,12:00 AM,True", "2027-03-22", "2027-03-24"),
        (OUTLOOK, "3/22/2027,12:00 AM,3/22/2027,12:00 AM,True", "2027-03-22", "2027-03-23"),
        (OUTLOOK, "3/22/2027,12:00 AM,3/24/2027,11:59 PM,True", "2027-03-22", "2027-03-25"),
        (GOOGLE, "3/22/2027,9:00", "2027-03-22T08:00:00Z", "2027-03-22T09:00:00Z"),
        (GOOGLE, "3/27/2027,22:00,,4:00", "2027-03-27T21:00:00Z", "2027-03-28T02:00:00Z"),
        (
            "Title,Start,End",
            "2027-03-22 09:00Z,12:00Z",
            "2027-03-22T09:00:00Z",
            "2027-03-22T12:00:00Z",
        ),
    ],
)
def test_an_event_ends_where_its_maker_meant(viewer, header, times, start, end):
    import_file(viewer, table(header, f"Trip,{times}"))

    assert shown(viewer) == [("Trip", start, end)]


def test_outlooks_other_columns_are_kept(viewer):
    row = f'{CHOIR},"Bring\r\nmusic",Hall,True,True,3/22/2027,6:45 PM,Music;Fun,3.0'

    import_file(viewer, table(OUTLOOK, row))

    assert set(exported(viewer).decode().splitlines()) >= {
        "DTSTART;TZID=Europe/Berlin:20270322T190000",
        "DESCRIPTION:Bring\\nmusic",
        "LOCATION:Hall",
        "CLASS:PRIVATE",
        "TRIGGER:-PT15M",
        "CATEGORIES:Fun,Music",
        "TRANSP:TRANSPARENT",
    }


def test_importing_again_doubles_nothing_even_when_saved_another_way(viewer):
    import_file(viewer, table(GOOGLE, CHOIR, CHOIR))

    job = import_file(viewer, table(GOOGLE, "Choir,22.03.2027,19:00,,20:30", f"{CHOIR},New"))

    assert (job.created, job.updated, job.unchanged) == (0, 1, 1)
    assert shown(viewer) == [CHOIR_SHOWN] * 2


def test_how_accents_and_spaces_are_encoded_does_not_make_another_event(viewer):
    import_file(viewer, table(GOOGLE, "Café club,3/22/2027"))

    assert import_file(viewer, table(GOOGLE, "Cafe\u0301\u00a0club,3/22/2027")).created == 0


def test_another_answer_about_the_all_day_end_corrects_the_event(viewer):
    data = table(GOOGLE, "Trip,3/22/2027,,3/24/2027")
    for answers in ({}, {"allDayEnd": "DAY_AFTER"}):
        start_import(viewer, Upload("trips.csv", BytesIO(data), answers=answers))
        run_worker()
        viewer.refresh()

    assert shown(viewer) == [("Trip", "2027-03-22", "2027-03-24")]


def test_a_bad_row_is_reported_by_line_and_the_rest_come_in(viewer):
    bad = ("A,2/30/2027", "B,3/22/2027,late", "C,3/22/2027,9:00,3/21/2027,9:00", ",,9:00")

    job = import_file(viewer, table(OUTLOOK, "", *bad, f"{CHOIR},,,,True,soon"))

    assert shown(viewer) == [CHOIR_SHOWN]
    assert job.problems == (
        "Line 3 (“A”) was left out. “2/30/2027” is not a date.",
        "Line 4 (“B”) was left out. “late” is not a time.",
        "Line 5 (“C”) was left out. The end must come after the start.",
        "Line 6 was left out. It has no start date.",
        "Line 7 (“Choir”) came in without its reminder. “soon” is not a date.",
    )


def test_identical_rows_all_arrive_when_the_job_stops_after_every_step(viewer):
    count = BUNDLES_A_STEP + 2
    job = start_import(viewer, Upload("choir.csv", BytesIO(table(GOOGLE, *[CHOIR] * count))))

    while not run_job(viewer, job.id, should_pause=lambda: True):
        viewer.refresh()

    assert jobs.get(viewer, job.id).created == len(shown(viewer)) == count


def test_the_preview_includes_an_all_day_event_whose_end_matters(viewer):
    data = table(GOOGLE, *[CHOIR] * 9, "Trip,3/22/2027,,3/24/2027")

    [(_, preview)] = preview_parts(viewer, Upload("club.csv", BytesIO(data)))

    assert preview.rows[0] == ("Choir", "Mon 22 Mar 2027, 19:00 to 20:30")
    assert preview.rows[-1] == ("Trip", "Mon 22 Mar 2027 to Wed 24 Mar 2027, 3 days")


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ([GOOGLE], "no events"),
        (["Subject,Start Time,End Time", "A,9:00,10:00"], "no “Start Date” column"),
        (["Colour,Size", "Red,3"], "cannot read this file"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(viewer, lines, reason):
    with pytest.raises(InvalidInput, match=reason):
        import_file(viewer, table(*lines))

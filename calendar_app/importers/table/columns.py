"""What Google and Outlook call their columns.

Each line is a language: English, German, French, Spanish, Dutch, Italian and Portuguese.
"""

from nexus_site.lib.csv_tables import Columns

_NAMES = {
    "title": """
        Subject, Title, Summary, Event, Event Name, Event Title
        Betreff, Titel
        Objet, Sujet, Titre
        Asunto, Título
        Onderwerp
        Oggetto, Titolo
        Assunto""",
    "start_date": """
        Start Date, Start, Date
        Beginnt am, Startdatum, Anfangsdatum, Beginn, Datum
        Date de début, Début
        Fecha de comienzo, Fecha de inicio, Fecha
        Begindatum
        Data inizio, Data di inizio
        Data de início, Data""",
    # French Outlook has "Début" and "Fin" twice each: the date, then the time.
    "start_time": """
        Start Time, Start, Time
        Beginnt um, Startzeit, Anfangszeit, Beginn, Uhrzeit
        Heure de début, Début
        Hora de comienzo, Hora de inicio, Comienzo
        Begintijd, Starttijd
        Ora inizio, Ora di inizio
        Hora de início""",
    "end_date": """
        End Date, End
        Endet am, Enddatum, Ende
        Date de fin, Fin
        Fecha de finalización, Fecha de fin
        Einddatum
        Data fine, Data di fine
        Data de término, Data de fim, Data de conclusão""",
    "end_time": """
        End Time
        Endet um, Endzeit
        Heure de fin, Fin
        Hora de finalización, Hora de fin, Finalización
        Eindtijd
        Ora fine, Ora di fine
        Hora de término, Hora de fim, Hora de conclusão""",
    "is_all_day": """
        All Day Event, All Day
        Ganztägiges Ereignis, Ganztägig, Ganztägiger Termin
        Journée entière, Toute la journée, Événement sur une journée entière
        Todo el día, Evento de todo el día
        Gebeurtenis duurt hele dag, Duurt hele dag, Hele dag
        Giornata intera, Tutto il giorno
        O dia inteiro, Dia inteiro, Evento de dia inteiro, Todo o dia""",
    "description": """
        Description, Notes
        Beschreibung
        Description
        Descripción
        Beschrijving, Omschrijving
        Descrizione
        Descrição""",
    "location": """
        Location
        Ort
        Emplacement, Lieu
        Ubicación, Lugar
        Locatie
        Luogo
        Local, Localização""",
    "categories": """
        Categories, Category, Tags
        Kategorien
        Catégories
        Categorías
        Categorieën
        Categorie
        Categorias""",
    "is_private": """
        Private
        Privat
        Privé
        Privado
        Privé
        Privato
        Particular""",
    "has_reminder": """
        Reminder on/off
        Erinnerung Ein/Aus
        Rappel actif/inactif
        Aviso activado/desactivado
        Herinneringen aan/uit, Herinnering aan/uit
        Promemoria attivato/disattivato, Promemoria on/off
        Lembrete ativado/desativado""",
    "reminder_date": """
        Reminder Date
        Erinnerung am
        Date de rappel, Date du rappel
        Fecha del aviso, Fecha de aviso
        Herinneringsdatum
        Data promemoria
        Data do lembrete""",
    "reminder_time": """
        Reminder Time
        Erinnerung um
        Heure du rappel, Heure de rappel
        Hora del aviso, Hora de aviso
        Herinneringstijd
        Ora promemoria
        Hora do lembrete""",
    "show_as": """
        Show time as, Show as
        Zeitspanne zeigen als, Anzeigen als
        Afficher la disponibilité
        Mostrar la hora como, Mostrar como
        Tijd weergeven als
        Mostra orario come, Mostra come
        Mostrar horário como""",
    # Only to tell a list of tasks, which also has a subject and a start, from a calendar.
    "task_mark": """
        Due Date, Due, Due On, Deadline, Task, Task Name, Done, Completed, Parent, Parent Task
        Fällig am, Fällig, Aufgabe, Erledigt
        Échéance, Date d'échéance, Tâche
        Fecha de vencimiento, Tarea
        Vervaldatum, Taak
        Scadenza
        Data de vencimento, Tarefa""",
}

COLUMNS = Columns(
    {field: text.strip().replace("\n", ",").split(",") for field, text in _NAMES.items()}
)
OUTLOOK_FIELDS = frozenset({"has_reminder", "reminder_date", "reminder_time", "show_as"})

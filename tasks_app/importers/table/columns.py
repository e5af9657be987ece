"""What lists of tasks call their columns. The first name that a file has wins.

After English come German, French, Spanish, Dutch, Italian and Portuguese.
"""

from nexus_site.lib.csv_tables import Columns

_NAMES = {
    "title": """
        Title, Task, Task Name, Task Title, Tasks, Subject, To-do, Todos, Card Name, Name
        Summary, Item, Action, Content
        Aufgabe, Titel, Betreff, Tâche, Titre, Objet, Tarea, Título, Asunto, Taak, Onderwerp
        Attività, Titolo, Oggetto, Tarefa, Assunto, Nom, Nombre, Naam, Nome""",
    "id": "Task ID, ID, Issue ID, Card ID, Issue Key, Key",
    "description": """
        Description, Notes, Note, Details, Body, Content, Comments, Comment, Card Description
        Beschreibung, Notizen, Remarques, Descripción, Notas, Beschrijving, Omschrijving
        Notities, Descrizione, Descrição, Summary""",
    "status": "Status, State, Progress, Statut, État, Estado, Stato",
    "is_done": """
        Done, Completed, Complete, Is Completed, Is Done, Finished, Checked
        Erledigt, Terminé, Fait, Completada, Hecho, Voltooid, Completata, Concluída""",
    "completed_date": """
        Completed At, Completed On, Completed Date, Date Completed, Completion Date, Completed Time
        Resolved, Erledigt am, Terminé le, Fecha de finalización, Voltooid op""",
    "priority": """
        Priority, Prio, Importance
        Priorität, Priorité, Prioridad, Prioriteit, Priorità, Prioridade""",
    "due_date": """
        Due Date, Due, Due On, Due At, Due By, Date Due, Deadline, End Date, Finish, Date
        Fällig am, Fällig, Fälligkeitsdatum, Frist, Échéance, Date d'échéance, Date limite
        Fecha de vencimiento, Vencimiento, Fecha límite, Vervaldatum, Einddatum, Scadenza
        Data de vencimento, Prazo, Datum""",
    "due_time": "Due Time, Time, Uhrzeit, Heure, Hora, Tijd, Ora",
    "start_date": """
        Start Date, Start, Start On, Starts
        Beginnt am, Startdatum, Date de début, Fecha de inicio, Begindatum, Data inizio""",
    "labels": """
        Labels, Label, Tags, Tag, Categories, Category
        Kategorien, Kategorie, Étiquettes, Catégories, Etiquetas, Categorías, Etichette""",
    "minutes": "Effort Minutes, Minutes, Estimate Minutes, Duration Minutes, Effort min, Minuten",
    "hours": "Effort Hours, Hours, Estimate Hours, Estimated Hours, Duration Hours, Stunden",
    "effort": """
        Effort, Estimate, Estimated Time, Time Estimate, Duration
        Aufwand, Dauer, Durée, Duración, Duur, Durata, Duração""",
    "repeat": "Repeat, Repeats, Recurrence, Recurring, RRULE, Wiederholung",
    "project": """
        Project, Projects, Project Name, List, List Name, Board
        Projekt, Liste, Projet, Proyecto, Lista, Lijst, Progetto, Projeto""",
    "section": """
        Section, Section/Column, Section Name, Column, Column Name, Bucket, Bucket Name, Heading
        Abschnitt, Sección, Sectie, Sezione, Seção""",
    "parent": """
        Parent ID, Parent Task ID, Parent, Parent Task, Parent Item, Subtask Of
        Übergeordnete Aufgabe, Tâche parente, Tarea principal""",
    "blocked_by": "Blocked By, Blocked By Dependencies, Depends On, Waiting On, Blockiert von",
    "assignee": "Assignee, Assignees, Assign, Assigned To, Responsible, Zuständig",
}

COLUMNS = Columns(
    {field: text.strip().replace("\n", ",").split(",") for field, text in _NAMES.items()}
)
DATE_FIELDS = ("due_date", "start_date", "completed_date", "is_done")
# Too common to make a table one of tasks.
MINOR_FIELDS = {"blocked_by", "assignee"}

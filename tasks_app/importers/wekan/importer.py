"""Plans a project for a Wekan board, a section for each list, and a task for each card."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO

from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.attachments import stream_record
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.ledger import digest_of
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import Plan, Record, Source, from_source
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import local_date
from tasks_app.importers.boards import (
    MAX_BYTES,
    WEKAN_MARK,
    board_json,
    each_of,
    moment_in,
    read_board,
    status_notes,
)
from tasks_app.importers.incoming import IncomingItem, page_of, parents_first, section_names
from tasks_app.importers.wekan.board import WekanAttachment, WekanBoard, WekanCard, WekanDocument
from tasks_app.importers.wekan.cards import WekanCardReader
from tasks_app.projects.project import ProjectStatus
from tasks_app.tasks.task import Task


class WekanImporter(RecordImporter):
    name = "wekan"
    description = "Wekan JSON"
    how_to_get = "In the board’s settings, choose Export board, then JSON."

    def recognises(self, upload: Upload) -> bool:
        return bool(WEKAN_MARK.search(board_json(upload)))

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        board = read_board(WekanBoard, "Wekan", upload.rewound().file.read(MAX_BYTES + 1))
        project_key = f"board {board.id or board.title}"
        plan = Plan(result_url=partial(page_of, project_key))
        lists = {
            each.id: each for each in each_of(WekanDocument, "List", board.lists, plan.problems)
        }
        cards = _cards(board, list(lists), plan.problems)
        in_use = {card.list_id for card in cards.values()}
        lists = {id_: each for id_, each in lists.items() if id_ in in_use or not each.archived}

        due = moment_in(board.due_at)
        status = ProjectStatus.COMPLETED if board.archived else ProjectStatus.ACTIVE
        fields = {"status": status, "deadline": due and local_date(due, viewer.zone)}
        project = IncomingItem(board.title or "Wekan board", fields, board.description)
        sections = section_names(project, {id_: each.title for id_, each in lists.items()})
        plan.records.append(project.as_project(project_key, sections.values()))

        reader, placed = WekanCardReader(viewer, board, plan.problems), dict[str, str]()
        parents = {id_: card.parent_id for id_, card in cards.items() if card.parent_id in cards}
        for card_id in parents_first(cards, parents):
            card, key = cards[card_id], f"{project_key} card {card_id}"
            parent_id = parents.get(card_id, "")
            # Wekan keeps subtasks on a board of their own, whose lists are not in the file.
            placed[card_id] = sections.get(card.list_id) or placed.get(parent_id, "")
            task = reader.task(card, lists.get(card.list_id, WekanDocument()), placed[card_id])
            parent_key = f"{project_key} card {parent_id}" if parent_id else ""
            content = digest_of([task.content, parent_key])
            plan.records.append(task.as_task(viewer, key, content, project_key, parent_key))
            plan.records += (_file(each, key) for each in reader.attachments[card.id] if each.file)
        if not board.id:
            plan.records = from_source(Source(project_key, board.title, Task.TYPE), plan.records)
        plan.notes += status_notes([each.title for each in lists.values() if not each.archived])
        return plan


def _cards(board: WekanBoard, list_ids: list[str], problems: list[str]) -> dict[str, WekanCard]:
    """By id, list by list. A subtask on this same board is in the file twice."""
    places = {id_: place for place, id_ in enumerate(list_ids)}
    cards = each_of(WekanCard, "Card", board.cards, problems)
    cards += each_of(WekanCard, "Subtask", board.subtask_items, problems)
    cards.sort(key=lambda card: places.get(card.list_id, len(places)))
    return {card.id or f"{card.title} {number}": card for number, card in enumerate(cards)}


def _file(attachment: WekanAttachment, task_key: str) -> Record:
    @contextmanager
    def opened() -> Iterator[BytesIO]:
        try:
            content = b64decode(attachment.file)
        except ValueError:
            raise InvalidInput("Its content is damaged.") from None
        yield BytesIO(content)

    key, name = f"{task_key} file {attachment.id}", attachment.name or "Attachment"
    size = len(attachment.file) * 3 // 4
    return stream_record(opened, name, size, digest_of(attachment.file), key, [task_key])

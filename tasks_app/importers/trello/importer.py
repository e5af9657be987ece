"""Plans a project for a Trello board, a section for each list, and a task for each card."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import Plan, Source, from_source
from tasks_app.importers.boards import (
    MAX_BYTES,
    WEKAN_MARK,
    board_json,
    each_of,
    read_board,
    status_notes,
)
from tasks_app.importers.incoming import IncomingItem, page_of, section_names
from tasks_app.importers.trello.board import TrelloBoard, TrelloCard, TrelloList
from tasks_app.importers.trello.cards import TrelloCardReader
from tasks_app.importers.trello.comments import adding_comments
from tasks_app.importers.unsupported import refuse_foreign_board
from tasks_app.projects.project import ProjectStatus
from tasks_app.tasks.task import Task

_ACTIONS_EXPORTED = 1000
_TRELLO_KEY = re.compile(rb'"(?:idList|idBoard|idOrganization)"\s*:')
_BOARD_KEYS = (re.compile(rb'"lists"\s*:'), re.compile(rb'"cards"\s*:'))
_NO_LIST = TrelloList()


class TrelloImporter(RecordImporter):
    name = "trello"
    description = "Trello JSON"
    how_to_get = "In the board’s menu, choose Print, export and share, then Export as JSON."

    def recognises(self, upload: Upload) -> bool:
        data = board_json(upload)
        if WEKAN_MARK.search(data):
            return False
        return bool(_TRELLO_KEY.search(data)) or all(key.search(data) for key in _BOARD_KEYS)

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        board = read_board(TrelloBoard, "Trello", upload.rewound().file.read(MAX_BYTES + 1))
        refuse_foreign_board(board.cards)
        project_key = f"board {board.id or board.name}"
        plan = Plan(result_url=partial(page_of, project_key))
        if is_capped := len(board.actions) >= _ACTIONS_EXPORTED:
            plan.problems.append(
                f"Trello exports only a board’s last {_ACTIONS_EXPORTED:,} actions. "
                "This file has that many, so older comments may be missing."
            )
        lists = {each.id: each for each in each_of(TrelloList, "List", board.lists, plan.problems)}
        cards: defaultdict[str | None, list[TrelloCard]] = defaultdict(list)
        for card in each_of(TrelloCard, "Card", board.cards, plan.problems):
            cards[card.id_list if card.id_list in lists else None].append(card)
        lists = {id_: each for id_, each in lists.items() if cards[id_] or not each.closed}

        status = ProjectStatus.COMPLETED if board.closed else ProjectStatus.ACTIVE
        project = IncomingItem(board.name or "Trello board", {"status": status}, board.desc)
        sections = section_names(project, {id_: each.name for id_, each in lists.items()})
        plan.records.append(project.as_project(project_key, sections.values()))

        reader = TrelloCardReader(viewer, board, plan.problems)
        for list_id, its_list in [(None, _NO_LIST), *lists.items()]:
            for card in cards[list_id]:
                task = reader.task(card, its_list, sections.get(card.id_list, ""))
                if list_id is None:
                    task.remarks.append("Its list is not in the file, so it is in no section.")
                key = f"{project_key} card {card.id or card.name}"
                record = task.as_task(viewer, key, task.content, project_key)
                comments = reader.comments_on(card)
                if is_capped or card.badges.comments > len(comments):
                    record = replace(record, maker=adding_comments(comments))
                plan.records.append(record)
        if not board.id:
            source = Source(project_key, board.name, Task.TYPE)
            plan.records = from_source(source, plan.records)
        plan.notes += status_notes([each.name for each in lists.values() if not each.closed])
        if any(card.attachments for each in cards.values() for card in each):
            plan.notes.append("Attachments become links, and their files stay at Trello.")
        return plan

"""What each tool does, by the token's scope."""

import json
import re

import pytest
from jsonschema import Draft202012Validator

from nexus_site.accounts.app_switches import switch_app
from nexus_site.core.actor import Scope
from nexus_site.features.files.actions import add_file
from nexus_site.features.files.text_api import PART_LENGTH
from nexus_site.mcp.tools import all_tools
from nexus_site.web.optional_apps import optional_apps
from tests.access.owned import SECRET, fill
from tests.kinds.conftest import with_recipes  # noqa: F401
from tests.mcp_server.calling import Mcp
from tests.support.app import run_worker


@pytest.fixture
def mcp(viewer):
    return Mcp(viewer)


@pytest.fixture
def with_all_apps(viewer):
    for name in optional_apps():
        switch_app(viewer.refreshed(), name, is_on=True)


def test_an_apps_tools_are_listed_as_far_as_it_is_used_and_can_always_be_called(mcp, viewer):
    def of_habits():
        return {name for name in mcp.tools() if re.search("habit|check_in", name)}

    assert len(mcp.tools()) <= 45
    assert len(json.dumps(mcp.tools())) < 60_000
    assert of_habits() == {"create_habit"}
    habit = mcp.ok("create_habit", title="Walk")
    assert of_habits() > {"create_habit", "edit_habit", "check_in", "list_check_ins"}
    everything = list(mcp.tools())

    for name in optional_apps():
        switch_app(viewer.refreshed(), name, is_on=False)

    assert of_habits() == set()
    assert list(mcp.tools()) == everything[: len(mcp.tools())]
    assert len(mcp.tools()) <= 40
    assert mcp.ok("check_in", habitId=habit["id"], date=f"{viewer.today}")["value"] == 1


@pytest.mark.usefixtures("with_all_apps")
def test_the_list_is_short_and_each_tool_says_what_it_is(mcp):
    tools = mcp.tools()

    assert tools.keys() == all_tools().keys()
    assert len(tools) <= 60
    assert len(json.dumps(tools)) < 70_000
    for tool in tools.values():
        Draft202012Validator.check_schema(tool["inputSchema"])
        assert "$ref" not in json.dumps(tool)
        assert tool["description"]
        assert tool["inputSchema"]["additionalProperties"] is False
    hints = {
        name: (tool["annotations"]["readOnlyHint"], tool["annotations"]["destructiveHint"])
        for name, tool in tools.items()
    }
    assert hints["search"] == hints["propose_plan"] == (True, False)
    assert hints["create_task"] == (False, False)
    assert hints["edit_task"] == hints["delete_item"] == (False, True)
    assert {"title", "dueUtc"} < tools["create_task"]["inputSchema"]["properties"].keys()


def test_a_tool_answers_as_the_api_does(mcp, api, viewer):
    made = mcp.call("create_task", title="Pay the bill", dueUtc=f"{viewer.today}")
    task = made["structuredContent"]

    assert json.loads(made["content"][0]["text"]) == task == api.ok("GET", f"tasks/{task['id']}")
    assert mcp.ok("search", q="bill") == api.ok("GET", "search?q=bill")
    assert mcp.ok("agenda") == api.ok("GET", f"agenda?from={viewer.today}")
    assert mcp.ok("current_time")["today"] == f"{viewer.today}"
    assert mcp.ok("complete_task", taskId=task["id"])["status"] == "COMPLETED"
    assert mcp.ok("list_items", type="TASK", status="BACKLOG")["items"] == []


@pytest.mark.usefixtures("with_recipes")
def test_a_plain_kind_has_its_tools_with_no_edit(mcp):
    soup = mcp.ok("create_recipe", title="Soup", isVegan=True)
    edited = mcp.ok("edit_recipe", recipeId=soup["id"], servings=4)

    assert (edited["isVegan"], edited["servings"]) == (True, 4)
    assert mcp.ok("read_item", type="RECIPE", id=soup["id"]) == edited
    assert mcp.ok("list_items", type="RECIPE")["items"] == [edited]
    mcp.ok("delete_item", type="RECIPE", id=soup["id"])
    assert "does not exist" in mcp.refusal("read_item", type="RECIPE", id=soup["id"])


@pytest.mark.usefixtures("with_all_apps")
def test_every_tool_refuses_an_unknown_field_by_name(mcp):
    for name, tool in mcp.tools().items():
        chosen = {"type": "TASK"} if "type" in tool["inputSchema"].get("required", ()) else {}
        assert "“colour”" in mcp.refusal(name, colour="red", **chosen), name


def test_a_refusal_says_what_to_mend(mcp):
    one = {"taskId": mcp.ok("create_task", title="Pay")["id"]}

    assert mcp.refusal("create_task", title="A", effortMinutes="long") == (
        "The effort in minutes must be a whole number. (field: effortMinutes)"
    )
    assert "links.0.url" in mcp.refusal(
        "edit_task", **one, links=[{"type": "NOTE", "id": "a", "url": ""}]
    )
    assert "“status”" in mcp.refusal("complete_task", **one, status="ARCHIVED")
    assert "“feedUrl”" in mcp.refusal("create_calendar", feedUrl="http://127.0.0.1/a.ics")
    assert "TASK" in mcp.refusal("read_item", type="TOKEN", id="a")
    stale = mcp.call("edit_task", **one, title="B", version=9)["structuredContent"]
    assert (stale["error"], stale["currentVersion"]) == ("VERSION_CONFLICT", 1)


@pytest.mark.usefixtures("with_all_apps")
def test_a_reading_token_lists_and_calls_only_what_reads(mcp, viewer, table):
    reader, tools = Mcp(viewer, Scope.READ), mcp.tools()
    reading = {name for name, tool in tools.items() if tool["annotations"]["readOnlyHint"]}
    before = list(table.scan())

    assert reader.tools().keys() == reading
    for name in tools.keys() - reading:
        assert "cannot" in reader.refusal(name, title="A"), name
    reader.ok("propose_plan")
    assert list(table.scan()) == before


def test_a_writing_tokens_change_is_logged_under_its_name(mcp, api):
    mcp.ok("create_note", title="Minutes")

    assert [each["actor"] for each in api.ok("GET", "changes")["items"]] == ["ai:Claude"]


def test_a_proposing_tokens_changes_wait_for_the_user(viewer, api):
    helper, task = Mcp(viewer, Scope.PROPOSE), api.ok("POST", "tasks", {"title": "Pay"})

    answers = [
        helper.ok("create_note", title="Minutes", confidence=0.7, reasoning="You asked."),
        helper.ok("complete_task", taskId=task["id"]),
        helper.ok("delete_item", type="TASK", id=task["id"]),
    ]

    assert {each["status"] for each in answers} == {"WAITING"}
    assert "waits for the user" in answers[0]["message"]
    assert (api.ok("GET", "tasks")["items"], api.ok("GET", "notes")["items"]) == ([task], [])
    made = answers[0]["suggestion"]
    assert [made[name] for name in ("actor", "confidence", "reasoning")] == [
        *("ai:Claude", 0.7, "You asked.")
    ]
    assert made in helper.ok("list_suggestions")["items"]
    accepting = helper.client.post(f"/api/v1/users/me/suggestions/{made['id']}/accept")
    assert accepting.status_code == 403
    assert "confidence" in helper.refusal("create_task", title="A", confidence=7)
    assert "title" in helper.refusal("create_task", title="")


def test_the_answer_says_when_a_threshold_has_applied_or_hidden_it(viewer, api):
    helper = Mcp(viewer, Scope.PROPOSE)
    thresholds = [{"topic": "change", "hideBelow": 0.5, "applyAbove": 0.9}]
    api.ok("PATCH", "preferences", {"suggestionThresholds": thresholds})

    assert "hidden" in helper.ok("create_note", title="Unsure", confidence=0.2)["message"]
    assert helper.ok("create_note", title="Sure", confidence=0.95)["status"] == "APPLIED"
    [note] = api.ok("GET", "notes")["items"]
    assert helper.ok("delete_item", type="NOTE", id=note["id"], confidence=1)["status"] == "WAITING"


def test_no_tool_decides_on_a_suggestion_or_changes_who_has_access():
    paths = {action.path for tool in all_tools().values() if tool.writes for action in tool.actions}

    assert [it for it in paths if re.search("suggest|prefer|member|publi|sharing|token", it)] == []


def test_no_tool_reaches_another_users_items(viewer, stranger, table):
    ids, other = fill(viewer), Mcp(stranger)
    types = other.tools()["read_item"]["inputSchema"]["properties"]["type"]["enum"]
    before = list(table.scan())

    for type_name in types:
        noun = type_name.lower()
        id_ = ids[f"{noun}_id"]
        for tool in ("read_item", "delete_item"):
            assert other.call(tool, type=type_name, id=id_)["structuredContent"]["error"] == (
                "NOT_FOUND"
            )
    assert other.refusal("read_file_text", fileId=ids["file_id"])
    assert other.refusal("complete_task", taskId=ids["task_id"])
    assert list(table.scan()) == before
    assert other.ok("search", q=SECRET)["items"] == []


def test_a_files_text_comes_a_part_at_a_time(mcp, viewer):
    text = "word " * (PART_LENGTH // 5) + "the end"
    file = add_file(viewer, text.encode(), "long.txt")
    run_worker()

    first = mcp.ok("read_file_text", fileId=file.id)
    rest = mcp.ok("read_file_text", fileId=file.id, offset=first["nextOffset"])

    assert (first["text"] + rest["text"], rest["nextOffset"]) == (text, None)


@pytest.mark.parametrize("scope", [Scope.WRITE, Scope.PROPOSE])
@pytest.mark.usefixtures("with_all_apps")
def test_an_id_that_no_address_could_hold_is_refused_plainly(viewer, scope):
    mcp = Mcp(viewer, scope)
    for name, tool in mcp.tools().items():
        required = tool["inputSchema"].get("required", ())
        for id_ in ("", "a/b#\0", "é" * 3000, "$0") if required else ():
            given = dict.fromkeys(required, id_) | ({"type": "NOTE"} if "type" in required else {})
            error = mcp.call(name, **given)["structuredContent"].get("error")
            assert error in ("INVALID_INPUT", "NOT_FOUND", "TOO_LARGE") or name == "list_items", (
                name
            )


def test_a_masked_value_is_neither_sent_nor_lost_when_its_mask_comes_back(mcp, api):
    pin = {"label": "PIN", "value": "Secret digits", "isMasked": True}
    space_id = api.ok("POST", "spaces", {"title": "Home", "facts": [pin]})["id"]
    [masked] = mcp.ok("edit_space", spaceId=space_id, title="House")["facts"]
    assert masked["value"] == "[masked]"

    facts = [masked | {"isMasked": False}, {"label": "Wifi", "value": "home"}]
    edited = mcp.ok("edit_space", spaceId=space_id, facts=facts)

    assert [each["value"] for each in edited["facts"]] == ["[masked]", "home"]
    assert api.ok("GET", f"spaces/{space_id}")["facts"][0]["value"] == "Secret digits"
    assert mcp.call("edit_space", spaceId=space_id, facts=[masked | {"label": "Code"}])["isError"]

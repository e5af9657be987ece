"""What a token's scope makes of the tools: which it sees, and what calling one does."""

from typing import Any

from mcp_types import CallToolResult, TextContent, Tool, ToolAnnotations
from pydantic import BaseModel, Field
from pydantic_core import to_json

from nexus_site.api.actions import checked_input
from nexus_site.api.errors import error_body
from nexus_site.core.actor import Scope
from nexus_site.core.space import MASK
from nexus_site.core.viewer import Viewer
from nexus_site.features.suggestions.proposing import UNSTATED_CONFIDENCE, propose
from nexus_site.lib.errors import NotAllowed
from nexus_site.mcp.schemas import schema_of
from nexus_site.mcp.tools import ActionTool, all_tools


class Grounds(BaseModel):
    confidence: float = Field(
        default=UNSTATED_CONFIDENCE,
        ge=0,
        le=1,
        description="How sure you are that the user wants this.",
    )
    reasoning: str = Field(default="", max_length=1000, description="Why, for the user to read.")


_GROUNDS = schema_of(Grounds)["properties"]
_WAITING = "Nothing has changed yet. This is a suggestion, and it waits for the user in Nexus."


def tools_for(viewer: Viewer) -> list[Tool]:
    """A tool that is left out for its app can still be called."""
    scope = viewer.actor.scope
    listed = (tool for tool in all_tools().values() if tool.is_listed_for(viewer.preferences))
    return [_described(tool, scope) for tool in listed if _allows(scope, tool)]


def call_tool(viewer: Viewer, tool: ActionTool, arguments: dict[str, Any]) -> CallToolResult:
    """A refusal is a result and no error of the protocol, so that the model can mend its call."""
    try:
        return _result(_masked(_answer(viewer, tool, dict(arguments))))
    except Exception as problem:
        refusal = error_body(problem)
    field = f" (field: {refusal['field']})" if refusal.get("field") else ""
    text = TextContent(text=refusal["message"] + field)
    return CallToolResult(content=[text], structured_content=refusal, is_error=True)


def _allows(scope: Scope, tool: ActionTool) -> bool:
    if scope is Scope.PROPOSE and tool.writes:
        return all(action.is_proposable for action in tool.actions)
    return scope is Scope.WRITE or not tool.writes


def _described(tool: ActionTool, scope: Scope) -> Tool:
    schema, description = tool.schema, tool.description
    if tool.writes and scope is Scope.PROPOSE:
        schema = schema | {"properties": _GROUNDS | schema["properties"]}
        description += " This makes a suggestion, which waits for the user."
    hints = ToolAnnotations(
        read_only_hint=not tool.writes,
        destructive_hint=tool.writes and not tool.only_adds,
        open_world_hint=False,
    )
    title = tool.name.replace("_", " ").capitalize()
    return Tool(
        name=tool.name, title=title, description=description, input_schema=schema, annotations=hints
    )


def _answer(viewer: Viewer, tool: ActionTool, arguments: dict[str, Any]) -> dict[str, Any]:
    if not _allows(viewer.actor.scope, tool):
        raise NotAllowed("This token cannot make that change.")
    if tool.writes and viewer.actor.scope is Scope.PROPOSE:
        return _proposed(viewer, tool, arguments)
    action, given = tool.call_for(viewer, arguments)
    if tool.writes:
        viewer.actor = viewer.actor.through(viewer.actor.ai_channel)
    return action.run(viewer, given) or {"message": "Done."}


def _proposed(viewer: Viewer, tool: ActionTool, arguments: dict[str, Any]) -> dict[str, Any]:
    # A kind's own field of the same name comes first.
    names = (_GROUNDS.keys() & arguments.keys()) - tool.schema["properties"].keys()
    grounds = checked_input(Grounds, {name: arguments.pop(name) for name in names})
    action, given = tool.call_for(viewer, arguments)
    suggestion = propose(viewer, action.name, given, **dict(grounds))
    if not suggestion.is_open:
        status, message = "APPLIED", "The user lets such suggestions apply, so this is done."
    elif suggestion.is_hidden:
        status, message = "WAITING", f"{_WAITING} It is hidden, as its confidence is low."
    else:
        status, message = "WAITING", _WAITING
    return {"status": status, "message": message, "suggestion": suggestion.model_dump(mode="json")}


def _masked(answer: Any) -> Any:
    """What a tool reads goes to whoever runs its model."""
    if isinstance(answer, list):
        return list(map(_masked, answer))
    if not isinstance(answer, dict):
        return answer
    hidden = {"value": MASK} if answer.get("isMasked") and "value" in answer else {}
    return {name: _masked(value) for name, value in answer.items()} | hidden


def _result(answer: dict[str, Any]) -> CallToolResult:
    text = TextContent(text=to_json(answer).decode())
    return CallToolResult(content=[text], structured_content=answer)

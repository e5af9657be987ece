"""The tools, made from the API's actions.

Every kind has a tool to create and one to edit, since their fields differ. Listing, reading and
deleting are one tool each for all kinds, which keeps the list short enough for a model to hold.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.apps import apps
from django.urls import URLResolver, get_resolver
from pydantic.alias_generators import to_camel

from nexus_site.api.actions import ApiAction, ToolOffer, all_actions
from nexus_site.core.kinds import Kind, all_kinds
from nexus_site.core.preferences import Preferences
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.mcp.schemas import JsonSchema, schema_of

# A page of the API's usual length would fill much of a model's context.
DEFAULT_LIMIT = 25

_LIMIT = {"description": f"{DEFAULT_LIMIT} by default. Send `next` as `cursor` for more."}
_FROM = {"description": "The first day. By default, today."}


class ActionCall(NamedTuple):
    action: ApiAction
    given: dict[str, Any]


@dataclass(frozen=True)
class ActionTool:
    name: str
    description: str
    schema: JsonSchema
    # The actions that it can lead to. All of them read, or all of them write.
    actions: tuple[ApiAction, ...]
    call_for: Callable[[Viewer, dict[str, Any]], ActionCall]

    @property
    def writes(self) -> bool:
        return self.actions[0].writes

    @property
    def only_adds(self) -> bool:
        return all(each.method == "POST" and "{" not in each.path for each in self.actions)

    @cached_property
    def app(self) -> str:
        """The optional app that all of its actions belong to, or else the empty name."""
        names = {_app_of(each) for each in self.actions}
        return names.pop() if len(names) == 1 else ""

    def is_listed_for(self, preferences: Preferences) -> bool:
        """Until the user chooses, an app offers only to create and to list, which take no id."""
        if preferences.uses_app(self.app):
            return True
        takes_id = any("{" in each.path for each in self.actions)
        return not (takes_id or self.app in preferences.apps_off)


def _app_of(action: ApiAction) -> str:
    config = apps.get_containing_app_config(action.operation.view_func.__module__)
    own = (it for it in all_kinds() if config and it.model.__module__.startswith(f"{config.name}."))
    return next((kind.app for kind in own if kind.app), "")


def all_tools() -> Mapping[str, ActionTool]:
    return _tools_in(get_resolver())


@cache
def _tools_in(routes: URLResolver) -> Mapping[str, ActionTool]:
    offered = (_single(each, each.offer) for each in all_actions().values() if each.offer)
    tools = [*offered, _list_items(), _read_item(), *_kinds_tools(), _delete_item()]
    # A client that takes only so many then loses those of the optional apps.
    tools.sort(key=lambda tool: (bool(tool.app), tool.writes))
    return {tool.name: tool for tool in tools}


def _single(action: ApiAction, offer: ToolOffer) -> ActionTool:
    schema = schema_of(action.input_model)
    for name in offer.fixed:
        _make_optional(schema, name)
        del schema["properties"][name]
    _describe_defaults(schema, action)

    def call_for(viewer: Viewer, given: dict[str, Any]) -> ActionCall:
        _refuse_unknown(given, schema)
        return ActionCall(action, _defaults(viewer, action) | given | dict(offer.fixed))

    return ActionTool(offer.name or action.name, offer.description, schema, (action,), call_for)


def _kinds_tools() -> Iterator[ActionTool]:
    edit = "Change one {}. Only the fields that you send change, and a list is replaced whole."
    for verb, summary in (("create", "Create one {}."), ("edit", edit)):
        for kind, action in _by_kind(verb):
            if not action.offer:
                parts = summary.format(kind.label.lower()), action.description, action.body_notes
                yield _single(action, ToolOffer(" ".join(" ".join(parts).split())))


def _list_items() -> ActionTool:
    actions = {kind.type: action for kind, action in _by_kind("list")}
    schema = _choice_of(actions)
    filters = []
    for type_name, action in actions.items():
        own = schema_of(action.input_model)["properties"]
        for name, shape in own.items():
            # Each kind has its own statuses, for instance, and its refusal names them.
            is_same = schema["properties"].setdefault(name, shape) == shape
            schema["properties"][name] = shape if is_same else {"type": "string"}
        if names := ", ".join(name for name in own if name not in ("cursor", "limit")):
            filters.append(f"{type_name}: {names}")
    schema["properties"]["limit"] |= _LIMIT

    def call_for(viewer: Viewer, given: dict[str, Any]) -> ActionCall:
        action, rest = _chosen(actions, given)
        return ActionCall(action, _defaults(viewer, action) | rest)

    description = f"List the items of one type. Each type's filters: {'; '.join(filters)}."
    return ActionTool("list_items", description, schema, tuple(actions.values()), call_for)


def _read_item() -> ActionTool:
    return _about_one("read", "Read one item whole, by the `type` and `id` that another tool gave.")


def _delete_item() -> ActionTool:
    return _about_one(
        "delete",
        "Delete one item, which goes to the user's trash. Whatever repeats is deleted whole. "
        "A space's or a project's contents are kept, and a calendar's go with it.",
        version={"type": "integer", "description": "Refuse if the item is no longer at this one."},
    )


def _about_one(verb: str, description: str, **more: JsonSchema) -> ActionTool:
    actions = {kind.type: action for kind, action in _by_kind(verb)}
    schema = _choice_of(actions)
    schema["properties"] |= {"id": {"type": "string"}, **more}
    schema["required"].append("id")

    def call_for(viewer: Viewer, given: dict[str, Any]) -> ActionCall:
        _refuse_unknown(given, schema)
        action, rest = _chosen(actions, given)
        if not isinstance(id_ := rest.pop("id", None), str):
            raise InvalidInput("The id must be given, as text.", "id")
        id_name = to_camel(action.path.partition("{")[2].removesuffix("}"))
        return ActionCall(action, rest | {id_name: id_})

    return ActionTool(f"{verb}_item", description, schema, tuple(actions.values()), call_for)


def _by_kind(verb: str) -> Iterator[tuple[Kind[Any], ApiAction]]:
    """A kind that cannot be edited in a proposal is the site's own bookkeeping, and no item."""
    actions = all_actions()
    for kind in all_kinds():
        noun, plural = kind.type.lower(), kind.slug.replace("-", "_")
        edit = actions.get(f"edit_{noun}")
        action = actions.get(f"{verb}_{plural if verb == 'list' else noun}")
        if edit and edit.is_proposable and action and (action.is_proposable or not action.writes):
            yield kind, action


def _choice_of(actions: Mapping[str, ApiAction]) -> JsonSchema:
    return {
        "type": "object",
        "properties": {"type": {"type": "string", "enum": list(actions)}},
        "required": ["type"],
        "additionalProperties": False,
    }


def _chosen(actions: Mapping[str, ApiAction], given: dict[str, Any]) -> ActionCall:
    rest = dict(given)
    action = actions.get(str(rest.pop("type", "")).upper())
    if action is None:
        raise InvalidInput(f"The type must be one of {', '.join(actions)}.", "type")
    return ActionCall(action, rest)


def _refuse_unknown(given: Mapping[str, Any], schema: JsonSchema) -> None:
    for name in given:
        if name not in schema["properties"]:
            fields = ", ".join(schema["properties"])
            raise InvalidInput(f"There is no field “{name[:60]}”. Use {fields}.", name[:60])


def _defaults(viewer: Viewer, action: ApiAction) -> dict[str, Any]:
    if "days" in action.input_names and "from" in action.input_names:
        return {"from": viewer.today.isoformat()}
    return {"limit": DEFAULT_LIMIT} if "cursor" in action.input_names else {}


def _describe_defaults(schema: JsonSchema, action: ApiAction) -> None:
    if "days" in action.input_names and "from" in action.input_names:
        schema["properties"]["from"] |= _FROM
        _make_optional(schema, "from")
    elif "cursor" in action.input_names:
        schema["properties"]["limit"] |= _LIMIT


def _make_optional(schema: JsonSchema, name: str) -> None:
    schema["required"] = [each for each in schema.get("required", ()) if each != name]

"""The API's operations as typed actions, which can be run with no HTTP.

An action has the name of its view, and one flat input: the fields of its path, query and body under
the API's names, with `version` for If-Match.
"""

import json
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from inspect import getdoc
from typing import Any, NamedTuple, TypeVar, cast, get_args, get_origin

from django.http import HttpRequest, HttpResponse
from django.urls import URLResolver, get_resolver
from ninja import NinjaAPI
from ninja.operation import Operation
from pydantic import BaseModel, ConfigDict, Field, StrictInt, ValidationError, create_model
from pydantic.alias_generators import to_camel

from nexus_site.api.requests import ApiRequest, expected_version
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, NotAllowed, NotFound
from nexus_site.lib.validation import refusal_from

View = TypeVar("View", bound=Callable[..., Any])
M = TypeVar("M", bound=BaseModel)

USER_PREFIX = "users/{userId}/"


def proposable(view: View) -> View:
    """Marks a view all of whose effects lie in its `Work`, so that it can be rehearsed."""
    vars(view)["is_proposable"] = True
    return view


def only_reads(view: View) -> View:
    """Marks a POST that stores nothing."""
    vars(view)["only_reads"] = True
    return view


class ToolOffer(NamedTuple):
    description: str
    # By default, the action's.
    name: str = ""
    # Inputs that the tool sets by itself.
    fixed: Mapping[str, Any] = {}


def as_tool(description: str, name: str = "", **fixed: Any) -> Callable[[View], View]:
    """Offers a view over MCP. Those that list, read, create, edit and delete a kind need none."""

    def mark(view: View) -> View:
        vars(view)["offer"] = ToolOffer(description, name, fixed)
        return view

    return mark


class _Precondition(BaseModel):
    version: StrictInt | None = Field(
        default=None, ge=0, lt=10**12, description="Refuse if the item is no longer at this one."
    )


class _InputPart(NamedTuple):
    # "path", "query", "body" or "header".
    source: str
    # The view's parameter that takes the whole model, if one does.
    parameter: str | None
    model: type[BaseModel]

    @property
    def names(self) -> list[str]:
        return [field.alias or name for name, field in self.model.model_fields.items()]


@dataclass(frozen=True)
class ApiAction:
    name: str
    method: str
    # Under the user, such as "tasks/{task_id}".
    path: str
    operation: Operation

    @property
    def description(self) -> str:
        return getdoc(self.operation.view_func) or ""

    @property
    def body_notes(self) -> str:
        """The docstring of its body's model, which tells a client how the fields go together."""
        return " ".join(part.model.__doc__ or "" for part in self._parts if part.source == "body")

    @property
    def offer(self) -> ToolOffer | None:
        return vars(self.operation.view_func).get("offer")

    @property
    def writes(self) -> bool:
        return self.method != "GET" and "only_reads" not in vars(self.operation.view_func)

    @property
    def deletes(self) -> bool:
        return self.method == "DELETE"

    @property
    def is_proposable(self) -> bool:
        return "is_proposable" in vars(self.operation.view_func)

    @property
    def is_json(self) -> bool:
        """False for uploads and downloads, which only HTTP can carry."""
        sources = {model.__ninja_param_source__ for model in self.operation.models}
        return sources <= {"path", "query", "body"} and not self.operation.openapi_extra

    @cached_property
    def input_model(self) -> type[BaseModel]:
        """Describes the whole input. A field that is left out of an edit stays as it is."""
        fields: dict[str, Any] = {
            name: (field.annotation, copy(field))
            for part in reversed(self._parts)
            for name, field in part.model.model_fields.items()
        }
        config = ConfigDict(alias_generator=to_camel, extra="forbid")
        return create_model(f"{self.name}_input", __config__=config, **fields)

    @cached_property
    def input_names(self) -> frozenset[str]:
        return frozenset(name for part in self._parts for name in part.names)

    @cached_property
    def _parts(self) -> list[_InputPart]:
        parts = []
        for wrapper in self.operation.models:
            source, fields = wrapper.__ninja_param_source__, wrapper.model_fields
            if source == "path":
                ids: dict[str, Any] = {
                    name: (field.annotation, Field(alias=to_camel(name)))
                    for name, field in fields.items()
                }
                parts.append(_InputPart(source, None, create_model("path", **ids)))
                continue
            for name, field in fields.items():
                # A body that can be left out is a union with None.
                model, *_ = get_args(field.annotation) or [field.annotation]
                parts.append(_InputPart(source, name, model))
        if self.writes and (self.method != "POST" or "{" in self.path):
            parts.append(_InputPart("header", None, _Precondition))
        return parts

    def run(self, viewer: Viewer, given: Mapping[str, Any]) -> Any:
        if isinstance(viewer, Work) and not self.is_proposable:
            raise NotAllowed("This cannot be suggested.")
        if not self.is_json:
            raise NotAllowed("A file can be sent or fetched only over HTTP.")
        if unknown := next((name for name in given if name not in self.input_names), None):
            raise InvalidInput(f"There is no field “{unknown[:60]}” here.", unknown[:60])
        request, arguments = cast(ApiRequest, ApiRequest()), {}
        request.viewer, request.method = viewer, self.method
        for part in self._parts:
            own = {name: given[name] for name in part.names if name in given}
            checked = checked_input(part.model, own)
            if part.parameter:
                arguments[part.parameter] = checked
            elif not isinstance(checked, _Precondition):
                arguments |= dict(checked)
            elif checked.version is not None:
                request.META["HTTP_IF_MATCH"] = str(checked.version)
        response: HttpResponse = self.operation.view_func(request, **arguments)
        return json.loads(response.content) if response.content else None

    def input_of(self, request: HttpRequest) -> dict[str, Any]:
        """What a request to its route asks, without the fields that the API ignores."""
        given: dict[str, Any] = {}
        for part in self._parts:
            checked = checked_input(part.model, _sent(request, part), is_strict=False)
            given |= checked.model_dump(mode="json", by_alias=True, exclude_unset=True)
        return given


def all_actions() -> Mapping[str, ApiAction]:
    return _actions_in(get_resolver())


def action_named(name: str) -> ApiAction:
    if name not in all_actions():
        raise NotFound(f"There is no action “{name[:60]}”.")
    return all_actions()[name]


def run_action(viewer: Viewer, name: str, given: Mapping[str, Any]) -> Any:
    """The API's answer as JSON values, or None for an empty one. It raises a `Refusal`.

    With a `Work` it joins that one, and must be proposable. The caller checks the token's scope.
    """
    return action_named(name).run(viewer, given)


def action_for(request: HttpRequest) -> ApiAction:
    """The action that a request to the API has reached."""
    assert request.resolver_match is not None
    route = request.resolver_match.route.replace("<", "{").replace(">", "}")
    asked = request.method, route.partition(USER_PREFIX)[2]
    return next(each for each in all_actions().values() if (each.method, each.path) == asked)


def checked_input(model: type[M], given: object, *, is_strict: bool = True) -> M:
    """When strict, it refuses an unknown field at any depth."""
    try:
        return model.model_validate(given, extra="forbid" if is_strict else None)
    except ValidationError as problem:
        first = problem.errors()[0]
        refusal = refusal_from(first)
        if first["type"] == "extra_forbidden":
            name = ".".join(map(str, first["loc"]))[:60]
            refusal = InvalidInput(f"There is no field “{name}” here.", name)
        raise refusal from None


@cache
def _actions_in(routes: URLResolver) -> Mapping[str, ApiAction]:
    """`build_api` leaves the API on its last route, since no layer below the routes can name it."""
    _, api_routes = routes.namespace_dict["api"]
    api: NinjaAPI = vars(api_routes.url_patterns[-1])["api"]
    return {
        each.view_func.__name__: ApiAction(each.view_func.__name__, each.methods[0], path, each)
        for router in api._get_bound_routers()
        if router.prefix.startswith(USER_PREFIX.rstrip("/"))
        for path, view in router.path_operations.items()
        for each in view.operations
    }


def _sent(request: HttpRequest, part: _InputPart) -> object:
    assert request.resolver_match is not None
    match part.source:
        case "path":
            return {to_camel(name): it for name, it in request.resolver_match.kwargs.items()}
        case "header":
            version = expected_version(request)
            return {} if version is None else {"version": version}
        case "query":
            fields = zip(part.names, part.model.model_fields.values(), strict=True)
            lists = {name for name, field in fields if get_origin(field.annotation) is list}
            return {name: it if name in lists else it[-1] for name, it in request.GET.lists()}
    try:
        return json.loads(request.body or b"{}")
    except (ValueError, RecursionError):
        raise InvalidInput("The body is not valid JSON.") from None

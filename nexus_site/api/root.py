"""Puts the apps' routers under /users/{userId}/, behind one sign-in and one way to fail."""

from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from typing import Any, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, re_path, reverse
from django.utils.module_loading import import_string
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Router
from ninja import errors as ninja
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.security import HttpBearer

from nexus_site.api.actions import USER_PREFIX
from nexus_site.api.errors import error, error_response
from nexus_site.api.idempotency import replay, request_key
from nexus_site.api.item_routes import plain_router
from nexus_site.api.proposals import Proposed, divert_proposal
from nexus_site.api.requests import ApiRequest
from nexus_site.core.kinds import all_kinds
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import AlreadyDone, NotFound

_USER_ID = {
    "name": "userId",
    "in": "path",
    "required": True,
    "description": "`me`, or the caller's own id.",
    "schema": {"type": "string", "default": "me"},
}


class BearerAuth(HttpBearer):
    def __init__(self, authenticate: str) -> None:
        super().__init__()
        self._authenticate = authenticate

    def authenticate(self, request: HttpRequest, token: str) -> Viewer | None:
        viewer: Viewer | None = import_string(self._authenticate)(request, token)
        if viewer is None:
            return None
        assert request.resolver_match is not None
        if request.resolver_match.kwargs["userId"] not in ("me", viewer.user_id):
            raise NotFound("There is no such user.")
        viewer.request_key = request_key(request, viewer)
        cast(ApiRequest, request).viewer = viewer
        divert_proposal(cast(ApiRequest, request))
        return viewer


class Api(NinjaAPI):
    def get_root_path(self, path_params: dict[str, Any]) -> str:
        return reverse("api:unknown")

    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods by these, so they stay as they were published."""
        by_module = super().get_openapi_operation_id(operation)
        published = by_module.replace("nexus_site_features_files_", "notes_app_files_")
        return published.replace("_features_", "_workspace_")

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        return self._schema

    @cached_property
    def _schema(self) -> OpenAPISchema:
        """It changes only with the code, and anyone may ask for it."""
        schema = super().get_openapi_schema()
        for path, operations in schema["paths"].items():
            for operation in operations.values() if USER_PREFIX in path else ():
                operation["parameters"] = [_USER_ID, *operation.get("parameters", ())]
        return schema


def build_api(
    authenticate: str, routers: Iterable[str], open_routers: Iterable[str] = ()
) -> tuple[list[URLPattern], str]:
    """`authenticate` names a function from a request and its token to a `Viewer`, or None.

    The endpoints of `open_routers` need no sign-in, and are nobody's actions.
    """
    api = Api(title="Nexus", version="1", urls_namespace="api", docs_url=None)
    signed_in = BearerAuth(authenticate)
    plain = (plain_router(kind) for kind in all_kinds() if kind.is_plain)
    for router in list[Router | str]([*routers, *plain]):
        api.add_router(USER_PREFIX, router, auth=signed_in)
    for router in open_routers:
        api.add_router("", router)
    for refusal in (Exception, ninja.HttpError, ninja.ValidationError, ninja.AuthenticationError):
        api.exception_handler(refusal)(_answer)
    patterns = [p for p in api.urls[0] if isinstance(p, URLPattern) and p.name != "api-root"]
    patterns.append(re_path("", _unknown_path, name="unknown"))
    for pattern in patterns:
        pattern.callback = _without_session(pattern.callback)
    vars(patterns[-1])["api"] = api
    return patterns, "api"


def _answer(request: HttpRequest, problem: Exception) -> HttpResponse:
    if isinstance(problem, Proposed):
        return problem.response
    if isinstance(problem, AlreadyDone):
        try:
            return replay(cast(ApiRequest, request).viewer, problem)
        except Exception as later_problem:
            problem = later_problem
    return error_response(request, problem)


def _unknown_path(request: HttpRequest) -> HttpResponse:
    return error_response(request, NotFound("There is no such path in this API."))


def _without_session(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Tokens stand in for the session, so the checks that guard pages do not apply."""

    @csrf_exempt
    @wraps(view)
    def answer(request: HttpRequest, **kwargs: str) -> HttpResponseBase:
        response = view(request, **kwargs)
        if response.status_code != 405:
            return response
        refusal = error(405, "METHOD_NOT_ALLOWED", f"This path takes {response['Allow']}.")
        refusal["Allow"] = response["Allow"]
        return refusal

    vars(answer)["login_required"] = False
    return answer

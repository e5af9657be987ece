"""The endpoints that create, read, edit and delete an item, made from its kind."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from django.http import HttpResponse
from ninja import Router
from pydantic import create_model

from nexus_site.api.actions import proposable
from nexus_site.api.requests import ApiRequest, Body, PageQuery, expected_version
from nexus_site.api.responses import PageOf, created, listed, no_content, whole
from nexus_site.core.items import create_item, delete_item, edit_item
from nexus_site.core.kinds import Kind
from nexus_site.core.linkable import DERIVED_FIELDS, AskedLink


def add_item_routes(
    router: Router,
    kind: Kind[Any],
    body: type[Body],
    *verbs: str,
    sent: object = None,
    is_proposable: bool = True,
) -> None:
    """Adds the endpoints that the verbs name. `sent` describes what `Kind.as_sent` returns."""
    noun, sent = kind.type.lower(), sent or kind.model
    id_name = f"{noun}_id"
    one = f"{kind.slug}/{{{id_name}}}"

    def create(request: ApiRequest, body: Body) -> HttpResponse:
        viewer = request.viewer
        return created(kind.as_sent(viewer, create_item(viewer, kind, **body.given)))

    def read(request: ApiRequest, **path: str) -> HttpResponse:
        viewer = request.viewer
        return whole(kind.as_sent(viewer, kind.repository.get(viewer, path[id_name])))

    def edit(request: ApiRequest, body: Body, **path: str) -> HttpResponse:
        viewer, version = request.viewer, expected_version(request)
        entity = edit_item(viewer, kind, path[id_name], version, **body.given)
        return whole(kind.as_sent(viewer, entity))

    def delete(request: ApiRequest, **path: str) -> HttpResponse:
        delete_item(request.viewer, kind, path[id_name], expected_version(request))
        return no_content()

    endpoints: dict[str, tuple[Callable[..., HttpResponse], Any, dict[str, type]]] = {
        "create": (create, router.post(kind.slug, response={201: sent}), {"body": body}),
        "read": (read, router.get(one, response=sent), {id_name: str}),
        "edit": (edit, router.patch(one, response=sent), {id_name: str, "body": body}),
        "delete": (delete, router.delete(one, response={204: None}), {id_name: str}),
    }
    for verb in verbs or endpoints:
        view, add, inputs = endpoints[verb]
        # Ninja takes an endpoint's name, id and inputs from its function.
        view.__name__, view.__module__ = f"{verb}_{noun}", body.__module__
        vars(view)["__signature__"] = Signature(
            [
                Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation)
                for name, annotation in {"request": ApiRequest, **inputs}.items()
            ]
        )
        add(proposable(view) if is_proposable and verb != "read" else view)


def plain_router(kind: Kind[Any]) -> Router:
    """All the endpoints of a plain kind, with a body that is made from its model."""
    router, schema = Router(tags=[kind.slug], by_alias=True), PageOf.__class_getitem__(kind.model)
    fields: dict[str, Any] = {
        name: (tuple[AskedLink, ...] if name == "links" else field.rebuild_annotation(), None)
        for name, field in kind.model.model_fields.items()
        if name not in DERIVED_FIELDS
    }
    name = f"list_{kind.slug}"

    def list_items(request: ApiRequest, params: PageQuery) -> HttpResponse:
        """Oldest first."""
        return listed(kind.repository.page(request.viewer, params.paging))

    list_items.__name__ = name.replace("-", "_")
    router.get(kind.slug, response=schema, url_name=name, operation_id=name, summary=kind.plural)(
        list_items
    )
    body = create_model(f"{kind.model.__name__}Body", __base__=Body, **fields)
    add_item_routes(router, kind, body)
    return router

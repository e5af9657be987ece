"""Lists over MCP."""

from nexus_site.core.actor import Scope
from tests.lists_app.helpers import OneList
from tests.mcp_server.calling import Mcp
from tests.support.users import signed_in


def test_a_list_is_made_ordered_and_ticked_by_tools(viewer):
    mcp = Mcp(viewer)
    at = {"listId": mcp.ok("create_list", title="Films")["id"]}
    ids = [mcp.ok("add_title", **at, title=title)["id"] for title in "ABC"]

    mcp.ok("edit_title", **at, listItemId=ids[2], afterId=None, isDone=True)
    mcp.ok("remove_title", **at, listItemId=ids[0])

    items = mcp.ok("list_titles", **at)["items"]
    assert [(it["title"], it["isDone"]) for it in items] == [("C", True), ("B", False)]
    assert [it["itemCount"] for it in mcp.ok("list_items", type="LIST")["items"]] == [2]


def test_a_proposing_token_only_suggests(viewer, api):
    films, mcp = OneList(viewer, "A"), Mcp(viewer, Scope.PROPOSE)

    mcp.ok("create_list", title="Books")
    mcp.ok("add_title", listId=films.id, title="B", rating=4)
    mcp.ok("edit_title", listId=films.id, listItemId=films.ids["A"], curatorNote="Loud")
    assert "Loud" in signed_in(viewer).get("/suggestions/").text
    assert films.titles() == ["A"]
    for suggestion in api.ok("GET", "suggestions")["items"]:
        api.ok("POST", f"suggestions/{suggestion['id']}/accept")

    assert [(it["curatorNote"], it["rating"]) for it in films.items()] == [("Loud", None), ("", 4)]
    assert [it["itemCount"] for it in api.ok("GET", "lists")["items"]] == [2, 0]

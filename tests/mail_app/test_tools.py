"""Mailing lists over MCP."""

from tests.mail_app.mail import new_list
from tests.mail_app.patches import reply, sent
from tests.mcp_server.calling import Mcp


def test_threads_and_series_are_read_by_tools(viewer, stranger):
    messages = *sent("a"), reply("r", "a", "a1", body="Acked-by: bob@example.org")
    at, mcp = {"mailingListId": new_list(viewer, *messages).id}, Mcp(viewer)

    [mailing_list] = mcp.ok("list_items", type="MAILING_LIST")["items"]
    [discussion] = mcp.ok("list_discussions", **at, days=7, **{"from": "2025-03-01"})["items"]
    thread = mcp.ok("list_discussion_messages", discussionId=discussion["id"])["items"]
    [series] = mcp.ok("list_series", **at)["items"]

    assert mailing_list["id"] == at["mailingListId"]
    assert [each["messageId"].partition("@")[0] for each in thread] == ["a", "a1", "r", "a2"]
    assert thread[2]["from"] == "Bob Roe <bob@example.org>"
    assert [len(each["trailers"]) for each in series["patches"]] == [1, 0]
    other = Mcp(stranger)
    assert other.ok("list_discussions")["items"] == other.ok("list_series")["items"] == []

"""Sends a route every method that it takes."""

from tests.access import invitation_routes, stake_routes
from tests.access.owned import path_of
from tests.support.app import Api
from tests.support.users import signed_in

METHODS = ["GET", "PATCH", "PUT", "POST", "DELETE"]


def answers(client, route, values):
    """The responses to each method that the route takes."""
    path = path_of(route, values)
    query = f"?from={values['recurrence_id' if 'future' in route else 'day']}"
    # Valid for every route, so that none is refused for its input before access is checked.
    body = {
        "title": "Taken",
        "name": "Taken",
        "color": "red",
        "priority": 1,
        "key": "k",
        "isDone": True,
        "spentMinutes": 5,
    }
    body |= {"until": "2099-01-01T09:00:00Z"} | ({"status": "COMPLETED"} if "task" in route else {})
    body |= stake_routes.BODY if "challenge" in route else {}
    body |= invitation_routes.body_for(route)

    def send(method):
        if method == "GET":
            return client.get(path + query)
        if method == "POST" and not is_api(route):
            return client.post(path, body)
        return getattr(client, method.lower())(path + query, body, "application/json")

    responses = [response for response in map(send, METHODS) if response.status_code != 405]
    assert responses
    return responses


def is_api(route):
    return route.startswith("api/")


def client_of(viewer, route):
    return Api(viewer).client if is_api(route) else signed_in(viewer)

import re
from datetime import timedelta

from nexus_site.core.space import Fact
from tests.support.app import run_worker
from tests.support.users import signed_in

PIN = {"label": "Safe", "value": "zq4711", "isMasked": True}


def test_a_masked_value_is_on_no_page_until_it_is_asked_for(api, viewer):
    made = api.ok("POST", "spaces", {"title": "Home", "facts": [{"label": "Safe", "value": "zq1"}]})
    path, browser = f"spaces/{made['id']}", signed_in(viewer)
    api.ok("PATCH", path, {"facts": [{"label": "Safe", "value": "zq2"}]})
    assert "zq2" in browser.get("/search/?q=safe").text
    api.ok("PATCH", path, {"facts": [PIN | {"expiresOn": str(viewer.today + timedelta(1))}]})
    run_worker()
    value_url = re.search(r'hx-get="([^"]*/value/)"', browser.get(f"/{path}/").text)[1]

    pages = [f"/{path}/", f"/{path}/details/", f"/history/space/{made['id']}/", "/spaces/"]
    pages += ["/search/?q=safe", "/today/", "/", "/notifications/", "/poll/"]
    for url in (*pages, value_url.removesuffix("value/"), f"{value_url}?hide"):
        page = browser.get(url)
        assert (page.status_code, re.findall(r"\bzq\d+\b", page.text)) == (200, []), url
    assert "Safe expires" in browser.get("/notifications/").text
    assert "zq4" not in browser.get("/palette/?q=safe", headers={"HX-Request": "true"}).text
    assert not api.ok("GET", "search?q=zq4711")["items"]
    shown = browser.get(value_url)
    assert "zq4711" in shown.text
    assert "no-store" in shown["Cache-Control"]


def test_its_key_says_nothing_of_its_value(api):
    assert Fact(**PIN).key == Fact(**PIN | {"value": "other"}).key
    twins = {"title": "Home", "facts": [PIN, PIN | {"value": "other"}]}
    assert api.send("POST", "spaces", twins).status_code == 400


def test_editing_keeps_the_value_unless_another_is_typed(api, viewer):
    path = f"spaces/{api.ok('POST', 'spaces', {'title': 'Home', 'facts': [PIN]})['id']}"

    def edit(**fields):
        key = Fact(**api.ok("GET", path)["facts"][0]).key
        signed_in(viewer).post(f"/{path}/facts/{key}/", {"label": "Vault"} | fields)
        (fact,) = api.ok("GET", path)["facts"]
        return fact["label"], fact["value"], fact["isMasked"]

    assert edit(is_masked="on") == ("Vault", "zq4711", True)
    assert edit(is_masked="on", value="0815") == ("Vault", "0815", True)
    assert edit() == ("Vault", "0815", False)


def test_history_hides_it_after_another_fact_has_taken_its_label(api):
    made = api.ok("POST", "spaces", {"title": "Home", "facts": [{"label": "Safe", "value": "zq1"}]})
    path, history = f"spaces/{made['id']}", f"history/space/{made['id']}"
    api.ok("PATCH", path, {"facts": [{"label": "Safe", "value": PIN["value"]}]})
    assert PIN["value"] in api.send("GET", history).text

    facts = [PIN | {"label": "Code"}, {"label": "Safe", "value": "In the cellar"}]
    api.ok("PATCH", path, {"facts": facts})

    assert "zq" not in api.send("GET", history).text

"""The admin's switches for public pages."""

from nexus_site.core.connection import table
from nexus_site.core.entity import Value
from nexus_site.features.community.keys import SITE_RULES


class SiteRules(Value):
    has_public_pages: bool = True
    is_open_to_search_engines: bool = False


def site_rules() -> SiteRules:
    return SiteRules.model_validate(table().get(SITE_RULES) or {})


def store_site_rules(rules: SiteRules) -> None:
    values = rules.model_dump(by_alias=True)
    table().put(SITE_RULES.attributes() | {"entityType": "COMMUNITY"} | values)

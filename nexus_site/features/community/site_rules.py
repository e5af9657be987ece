"""The admin's switches for public pages."""

from nexus_site.accounts import admin_log
from nexus_site.accounts.admin_log import AdminAction
from nexus_site.core.connection import table
from nexus_site.core.entity import Value
from nexus_site.features.community.keys import SITE_RULES
from nexus_site.store import Put


class SiteRules(Value):
    has_public_pages: bool = True
    is_open_to_search_engines: bool = False


def site_rules() -> SiteRules:
    return SiteRules.model_validate(table().get(SITE_RULES) or {})


def store_site_rules(rules: SiteRules, admin_name: str = admin_log.COMMAND_LINE) -> None:
    row = SITE_RULES.attributes() | {"entityType": "COMMUNITY"} | rules.model_dump(by_alias=True)
    reach = "open to search engines" if rules.is_open_to_search_engines else "on"
    words = reach if rules.has_public_pages else "off"
    table().transact([Put(row), admin_log.record(admin_name, AdminAction.SET_PUBLIC_PAGES, words)])

"""The sample week that a new user can start from."""

from nexus_site.core.account import Account
from nexus_site.core.kinds import all_kinds
from nexus_site.core.use_case import use_case


def add_sample_week(account: Account) -> None:
    with account.one_undo():
        for kind in all_kinds():
            if kind.sample:
                use_case(kind.sample)(account)

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "nexus_site.accounts"

    def ready(self) -> None:
        from nexus_site.accounts import deletion, rescheduling, reset_mail  # noqa: F401 (their jobs)
        from nexus_site.accounts.app_switches import FirstUseHook
        from nexus_site.accounts.views.access import is_admin
        from nexus_site.core.edit import add_commit_hook
        from nexus_site.web.sidebar import NavEntry, add_nav

        add_commit_hook(FirstUseHook())
        add_nav(
            NavEntry("Admin", "shield", "admin-users", 90, is_shown=is_admin, is_secondary=True)
        )

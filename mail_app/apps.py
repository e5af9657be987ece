from django.apps import AppConfig


class MailConfig(AppConfig):
    name = "mail_app"

    def ready(self) -> None:
        from mail_app.store import expiry  # noqa: F401 (registers its timer)
        from mail_app.store.erasing import erase_mail_among
        from mail_app.store.places import MailPlaces
        from nexus_site.accounts.deletion import erasing_items
        from nexus_site.core.edit import add_commit_hook

        add_commit_hook(MailPlaces())
        erasing_items.connect(erase_mail_among)

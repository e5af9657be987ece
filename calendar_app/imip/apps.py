from django.apps import AppConfig


class ImipConfig(AppConfig):
    name = "calendar_app.imip"

    def ready(self) -> None:
        from calendar_app.imip.sending import release_answers, set_timer
        from calendar_app.importers.mailed_reply import MailedReplyImporter
        from calendar_app.invitations.outbox import message_stored
        from nexus_site.accounts.verification import email_verified
        from nexus_site.features.imports.importers import register_importer

        message_stored.connect(set_timer)
        email_verified.connect(release_answers)
        register_importer(MailedReplyImporter())

from django.apps import AppConfig


class MailConfig(AppConfig):
    name = "mail_app"

    def ready(self) -> None:
        from mail_app.series.registration import register_series
        from mail_app.store.registration import register_store

        register_store()
        register_series()

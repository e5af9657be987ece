from django.apps import AppConfig


class WorkerConfig(AppConfig):
    name = "nexus_site.ops.worker"

    def ready(self) -> None:
        from nexus_site.ops.worker import abandoned_intents  # noqa: F401 (it registers a handler)

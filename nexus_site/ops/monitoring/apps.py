import logging

from django.apps import AppConfig
from django.conf import settings


class MonitoringConfig(AppConfig):
    name = "nexus_site.ops.monitoring"

    def ready(self) -> None:
        from nexus_site.core.connection import observers
        from nexus_site.ops.monitoring import activity
        from nexus_site.ops.monitoring.logs import withhold_addresses

        logging.getLogger("gunicorn.access").addFilter(withhold_addresses)

        # Their libraries are imported only for those who turn them on.
        if settings.NEXUS_METRICS_TOKEN:
            from nexus_site.ops.monitoring import metrics

            observers.append(metrics.count_call)
            activity.listeners.append(metrics.count_activity)
        if settings.NEXUS_TRACES_URL:
            from nexus_site.ops.monitoring.traces import Tracer

            tracer = Tracer(settings.NEXUS_TRACES_URL, settings.NEXUS_TRACES_PERCENT)
            activity.listeners.append(tracer.send)
        if observers:
            observers.append(activity.note_call)

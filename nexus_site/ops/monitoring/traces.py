"""Sends a share of the finished activities to an OpenTelemetry collector.

Spans are built afterwards from what the activity noted, so one that is not chosen costs nothing.
"""

import random

from django.core.exceptions import ImproperlyConfigured

from nexus_site.ops.monitoring.activity import Activity, current

try:
    from opentelemetry.context import Context
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor
    from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
    from opentelemetry.trace import Span, SpanKind, StatusCode, set_span_in_context
except ImportError as error:
    message = "NEXUS_TRACES_URL needs the traces extra: pip install '.[traces]' in Nexus's folder."
    raise ImproperlyConfigured(message) from error

_EXPORT_SECONDS = 2


class _RequestIds(RandomIdGenerator):
    def generate_trace_id(self) -> int:
        activity = current.get()
        return int(activity.id, 16) if activity else super().generate_trace_id()


class Tracer:
    def __init__(self, url: str, percent: int) -> None:
        resource = Resource.create({"service.name": "nexus"})
        provider = TracerProvider(resource=resource, id_generator=_RequestIds())
        exporter = OTLPSpanExporter(url, timeout=_EXPORT_SECONDS)
        provider.add_span_processor(BatchSpanProcessor(exporter))
        self._tracer = provider.get_tracer("nexus")
        self._percent = percent

    def send(self, activity: Activity) -> None:
        has_failed = (activity.status or 0) >= 500
        if not has_failed and random.random() * 100 >= self._percent:
            return
        name = f"{activity.method or 'worker'} {activity.name}"
        # X-Ray makes a segment of a server's span, and a subsegment of a client's.
        root = self._tracer.start_span(
            name, Context(), SpanKind.SERVER, start_time=activity.started_ns
        )
        if activity.method and activity.status:
            root.set_attribute("http.request.method", activity.method)
            root.set_attribute("http.route", activity.name)
            root.set_attribute("http.response.status_code", activity.status)
        if has_failed:
            root.set_status(StatusCode.ERROR)
        self._add_calls(root, activity)
        root.end(activity.started_ns + int(activity.seconds * 1e9))

    def _add_calls(self, root: Span, activity: Activity) -> None:
        parent = set_span_in_context(root)
        for ended_ns, call in activity.calls:
            span = self._tracer.start_span(
                f"table {call.operation}",
                parent,
                SpanKind.CLIENT,
                {"db.operation.name": call.operation, "nexus.capacity_units": call.units},
                start_time=ended_ns - int(call.seconds * 1e9),
            )
            if call.error:
                span.set_status(StatusCode.ERROR, call.error)
            span.end(ended_ns)

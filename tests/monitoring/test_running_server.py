"""Logs, metrics and traces of a real server, whose worker and web processes count apart."""

import gzip
import json
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
import urllib3
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from nexus_site.core.keys import user_partition
from nexus_site.ops.monitoring.activity import SLOTS, label_of
from nexus_site.ops.monitoring.metric_files import forget_ended_processes
from tests.support.server import Server, wait_until

TOKEN, PRIVATE = "metrics-token", "hush-hush"


@pytest.fixture(scope="module")
def collector():
    class Collect(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            is_packed = self.headers["Content-Encoding"] == "gzip"
            sent = ExportTraceServiceRequest.FromString(
                gzip.decompress(body) if is_packed else body
            )
            for resource in sent.resource_spans:
                listening.spans += [span for scope in resource.scope_spans for span in scope.spans]
            self.send_response(200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Collect) as listening:
        listening.spans = []
        Thread(target=listening.serve_forever, args=[0.05], daemon=True).start()
        yield listening
        listening.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory, collector):
    server = Server(
        tmp_path_factory.mktemp("monitored"),
        NEXUS_METRICS_TOKEN=TOKEN,
        NEXUS_TRACES_URL=f"http://127.0.0.1:{collector.server_port}/v1/traces",
        NEXUS_TRACES_PERCENT="100",
        OTEL_BSP_SCHEDULE_DELAY="50",
        NO_PROXY="127.0.0.1",
        no_proxy="127.0.0.1",
    )
    server.workers = 2
    with server:
        yield server


def get(site, path, **headers):
    return urllib3.request("GET", site.url + path, headers={"Connection": "close"} | headers)


def metric(site, name, **labels):
    text = get(site, "/metrics", Authorization=f"Bearer {TOKEN}").data.decode()
    assert PRIVATE not in text
    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def logged(site, **fields):
    lines = [json.loads(line) for line in site.log.read_text().splitlines() if line[:1] == "{"]
    return [line for line in lines if fields.items() <= line.items()]


def test_metrics_need_their_token(site, client, viewer):
    assert get(site, "/metrics").status == 401
    assert get(site, "/metrics", Authorization="Bearer é").status == 401
    assert get(site, "/metrics", Authorization=f"Bearer {site.add_user().token}").status == 401
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_requests_add_up_across_web_processes(site):
    route = "/published/<slug:secret>.ics"

    def both_have_served():
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: get(site, f"/published/{PRIVATE}.ics"), range(16)))
        return len({line["pid"] for line in logged(site, route=route)}) == 2

    wait_until(both_have_served)
    served = len(logged(site, route=route))
    assert metric(site, "nexus_requests_total", route=route, status="404") == served
    assert metric(site, "nexus_request_seconds_count", route=route) == served


def test_units_go_to_the_users_partition_and_the_worker_reports_its_lag(site, collector):
    reminder = {"title": PRIVATE, "triggerUtc": "2020-01-01T00:00:00Z"}
    site.add_user().api("POST", "reminders", reminder)
    wait_until(lambda: metric(site, "nexus_worker_lag_seconds_count", work="items"))
    [line] = logged(site, method="POST")
    units = metric(site, "nexus_capacity_units_total", access="write", partition=line["partition"])
    assert units > line["write_units"] >= 6
    assert metric(site, "nexus_table_call_seconds_count", operation="transact", outcome="ok") >= 2
    assert metric(site, "nexus_table_up") == metric(site, "nexus_worker_up") == 1
    wait_until(lambda: any(s.name == "worker items" for s in collector.spans))


def test_partition_labels_are_bounded():
    assert len({label_of(user_partition(str(number))) for number in range(2000)}) == SLOTS
    assert label_of(PRIVATE).startswith("OTHER/")


def test_a_trace_has_the_requests_id_which_begins_with_the_time(site, collector):
    request_id = get(site, f"/healthz?{PRIVATE}").headers["X-Request-ID"]

    def spans():
        return {span.name: span for span in collector.spans if span.trace_id.hex() == request_id}

    root = wait_until(lambda: spans().get("GET /healthz"))
    assert spans()["table get"].parent_span_id == root.span_id
    assert abs(int(request_id[:8], 16) - time.time()) < 300
    assert PRIVATE not in str(spans())


def test_gunicorn_logs_json_after_the_friendly_lines(site):
    with socket.create_connection(("127.0.0.1", site.port)) as connection:
        connection.sendall(f"GET /{PRIVATE}\r\n\r\n".encode())
        connection.recv(100)
    assert (
        "Invalid request" in wait_until(lambda: logged(site, logger="gunicorn.error"))[0]["message"]
    )
    assert site.log.read_text().startswith("Nexus is running at")
    assert PRIVATE not in site.log.read_text()


def test_a_start_forgets_only_the_counts_of_ended_processes(settings, tmp_path):
    settings.NEXUS_METRICS_DIR = tmp_path
    no_process = 2**22 + 1
    kept = {f"counter_{os.getpid()}.db", f"other_{no_process}.db"}
    for name in (*kept, f"counter_{no_process}.db", f"histogram_{no_process}.db"):
        (tmp_path / name).touch()
    forget_ended_processes()
    assert {path.name for path in tmp_path.iterdir()} == kept

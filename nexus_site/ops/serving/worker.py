"""gunicorn's threaded worker, whose own threads would wait on a client for ever."""

import selectors
import time
from functools import partial
from itertools import islice
from typing import Any

from gunicorn.workers.gthread import TConn, ThreadWorker

from nexus_site.ops.serving.client_socket import ClientGone, ClientSocket
from nexus_site.web.concurrency import ConcurrencyLimiter, LimitedRequest

_SPARE_CONNECTIONS = 10


class DeadlineWorker(ThreadWorker):  # type: ignore[misc]
    def init_process(self) -> None:
        self._turns = ConcurrencyLimiter()
        super().init_process()

    def enqueue_req(self, conn: TConn) -> None:
        if isinstance(conn.sock, ClientSocket):
            super().enqueue_req(conn)
            return
        # A new connection gets no thread until it has sent something.
        conn.sock = ClientSocket(conn.sock)
        conn.set_timeout()
        self.pending_conns.append(conn)
        on_data = partial(self.on_pending_socket_readable, conn)
        self.poller.register(conn.sock, selectors.EVENT_READ, on_data)

    def murder_pending(self) -> None:
        """Silent connections keep neither a new one out, nor the server from stopping."""
        room = self.worker_connections - self.nr_conns if self.alive else -self.nr_conns
        for conn in islice(self.pending_conns, max(_SPARE_CONNECTIONS - room, 0)):
            conn.timeout = time.monotonic()
        super().murder_pending()

    def handle(self, conn: TConn) -> bool:
        client: ClientSocket = conn.sock
        address = conn.client[0] if conn.client else ""
        client.visit = LimitedRequest(self._turns, address, client.hang_up)
        client.expect_headers()
        try:
            if super().handle(conn):
                return True
            # Here, since gunicorn would do it on the one thread that accepts connections.
            client.linger()
        except ClientGone:
            client.hang_up()
        finally:
            client.visit = None
        return False

    def handle_request(self, req: Any, conn: TConn) -> bool:
        conn.sock.expect_content()
        with self._turns.working(conn.sock.visit):
            return bool(super().handle_request(req, conn))

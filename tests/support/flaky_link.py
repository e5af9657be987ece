"""A loopback proxy in front of a server, which a test can cut, stall or turn into a bad gateway.

Unlike a browser's offline switch, it also stands between a service worker and the server.
"""

import re
import socket
import threading
from contextlib import suppress
from select import select
from socketserver import BaseRequestHandler, ThreadingTCPServer

_BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
_REQUEST_LINE = re.compile(r"^([A-Z]+) (/\S*) HTTP/1")


class _Relay(BaseRequestHandler):
    def handle(self):
        link, client = self.server, self.request
        with suppress(OSError), socket.create_connection(link.upstream) as upstream:
            while True:
                source = select([client, upstream], [], [])[0][0]
                if not (data := source.recv(65536)) or link.state == "cut":
                    return
                if source is upstream:
                    client.sendall(data)
                elif link.state == "up":
                    link.requests += _REQUEST_LINE.findall(data.decode("latin-1"))
                    upstream.sendall(data)
                elif link.state == "bad gateway":
                    client.sendall(_BAD_GATEWAY)
                    return


class FlakyLink(ThreadingTCPServer):
    """Set `state` to "up", "cut", "stalled" or "bad gateway". `requests` lists those sent."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.upstream, self.state = ("127.0.0.1", server.port), "up"
        self.requests = []
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)

"""A pre-forking server: five processes share one block of 64 MiB."""
import os
import signal
from http.server import BaseHTTPRequestHandler, HTTPServer

shared = b"1" * (64 * 2**20)
for _ in range(4):
    if os.fork() == 0:
        signal.pause()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(204)
        self.end_headers()


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

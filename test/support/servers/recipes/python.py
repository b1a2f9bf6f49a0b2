"""A server with no shutdown of its own. The test writes recipe.py."""
import os
import time
from http.server import BaseHTTPRequestHandler

from recipe import serve


class Slow(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        time.sleep(0.2)
        self.send_response(200)
        self.send_header("Content-Length", "4")
        self.end_headers()
        self.wfile.write(b"done")


serve(("127.0.0.1", int(os.environ["PORT"])), Slow)

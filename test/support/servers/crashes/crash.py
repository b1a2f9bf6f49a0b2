"""Dies of a chained exception, on its third request."""
import os
from http.server import BaseHTTPRequestHandler, HTTPServer


def charge_card():
    try:
        raise ConnectionError("no reply from " + os.environ["BANK_TOKEN"])
    except ConnectionError as error:
        raise TypeError("the card has no number") from error


class Handler(BaseHTTPRequestHandler):
    requests = 0

    def do_GET(self):
        Handler.requests += 1
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()


server = HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler)
while Handler.requests < 3:
    server.handle_request()
charge_card()

# Answers at once. The argument says what it does on SIGTERM: waits, cuts or dies.
import http.server, os, signal, sys


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"ok")


if sys.argv[1] != "dies":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
with http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler) as server:
    server.daemon_threads = sys.argv[1] != "waits"
    server.serve_forever()

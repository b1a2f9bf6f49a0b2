import json, os, sqlite3
from http.server import BaseHTTPRequestHandler, HTTPServer

db = sqlite3.connect(os.environ["EXITDRILL_DIR"] + "/notes.db", isolation_level=None)
db.execute("PRAGMA journal_mode=" + os.environ.get("JOURNAL", "WAL"))
db.execute("PRAGMA synchronous=" + os.environ["SYNCHRONOUS"])
db.execute("CREATE TABLE IF NOT EXISTS notes (ref TEXT)")


class Notes(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer([ref for (ref,) in db.execute("SELECT ref FROM notes")])

    def do_PUT(self):
        db.execute("INSERT INTO notes VALUES (?)", [self.path[1:]])
        self.answer("stored")

    def answer(self, value):
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Notes).serve_forever()

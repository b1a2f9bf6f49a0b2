"""A server whose requests take memory and give it back at once. The argument is what its two children do."""
import mmap, os, sys
from http.server import BaseHTTPRequestHandler, HTTPServer

MIB = 2**20


def take(mib):
    block = mmap.mmap(-1, mib * MIB, flags=mmap.MAP_PRIVATE)
    for offset in range(0, len(block), mmap.PAGESIZE):
        block[offset] = 1
    return block


def child(on_order, holds=0):
    orders, replies = os.pipe(), os.pipe()
    if os.fork() == 0:
        held = holds and take(holds)
        while os.read(orders[0], 1):
            on_order()
            os.write(replies[1], b".")
        os._exit(0)

    def order():
        os.write(orders[1], b".")
        os.read(replies[0], 1)

    return order


def spike():
    take(100).close()


way = sys.argv[1]
if way == "alone":
    work = [spike]
elif way == "in-turn":
    work = [child(spike), child(spike)]
elif way == "shared":
    shared = take(100)
    work = [child(lambda: shared.close()), child(lambda: take(5).close())]
elif way == "beside-idle":
    child(lambda: None, holds=100)()
    work = [spike]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        for each in work:
            each()
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()

import type { Recipe } from '../../../judge/rule.js';

export const python: Recipe = (signal) => ({
  text: 'http.server does not drain by itself. gunicorn and uvicorn do.',
  usage: 'With http.server, add this code and call serve(address, YourHandler).',
  code: `import contextlib, http.server, select, signal, socket


def serve(address, handler):
    stopping = False
    idle = set()

    def stop(*_):  # Only set a flag: a handler that waits can deadlock.
        nonlocal stopping
        stopping = True

    def stop_reading(connection):
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RD)

    class Handler(handler):
        def handle_one_request(self):
            idle.add(self.connection)
            if stopping:
                stop_reading(self.connection)
            with contextlib.suppress(OSError):
                self.rfile.peek(1)  # Wait for the first byte of a request.
            idle.discard(self.connection)
            super().handle_one_request()

        def end_headers(self):
            if stopping:
                self.send_header("Connection", "close")
            super().end_headers()

    class Server(http.server.ThreadingHTTPServer):
        daemon_threads = False  # Closing the server then waits for its requests.
        request_queue_size = 128
        timeout = 0.1

    signal.signal(signal.${signal}, stop)
    with Server(address, Handler) as server:
        while not stopping:
            server.handle_request()
        for _ in range(server.request_queue_size):  # Accept what is queued.
            if select.select([server], [], [], 0)[0]:
                server.handle_request()
        for connection in idle.copy():
            stop_reading(connection)`,
});

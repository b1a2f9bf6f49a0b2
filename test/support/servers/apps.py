"""One route that takes 300 ms, for gunicorn and for uvicorn."""
import asyncio
import time


def wsgi(environ, start_response):
    time.sleep(0.3)
    start_response("200 OK", [("Content-Length", "4")])
    return [b"done"]


async def asgi(scope, receive, send):
    await asyncio.sleep(0.3)
    await send({"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"4")]})
    await send({"type": "http.response.body", "body": b"done"})

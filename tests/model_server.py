"""A chat-completions server on loopback that answers, or misbehaves, as it is told."""

import contextlib
import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

HANG, DROP = object(), object()
TOKENS_PER_CALL = 1000


class Raw(NamedTuple):
    status: int
    body: str = "{}"
    headers: tuple = (("retry-after-ms", "1"),)


class Request(NamedTuple):
    body: dict
    key: str
    arrived: float

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


def completion(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return Raw(200, json.dumps({"choices": [choice], "usage": {"total_tokens": TOKENS_PER_CALL}}))


@contextlib.contextmanager
def serving(answers, then='{"keys": "s"}'):
    """Yields its base URL and the requests so far. A string is what the model says."""
    script, requests = itertools.chain(answers, itertools.repeat(then)), []
    closing = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            requests.append(Request(body, self.headers["authorization"], time.monotonic()))
            answer = next(script)
            if answer is HANG:
                closing.wait()
            if answer is HANG or answer is DROP:
                return
            answer = completion(answer) if isinstance(answer, str) else answer
            self.send_response(answer.status)
            for name, value in (("content-type", "application/json"), *answer.headers):
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(answer.body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            closing.set()
            server.shutdown()

"""A server on loopback that answers as Anthropic, OpenAI or Gemini would, from a script."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from fingerpost.core.chat import Usage
from tests.models.dialects import dialect_of
from tests.models.scripted import as_reply


@dataclass
class Error:
    """An error in the provider's own words. `kind` is a key of a dialect's `error` table."""

    status: int
    kind: str = "server"
    headers: dict = field(default_factory=dict)


@dataclass
class Ending:
    """A 200 whose reply ends badly: "refusal" or "truncated"."""

    kind: str


@dataclass
class Raw:
    """Any bytes. `promised` makes the connection close before the body is complete."""

    body: bytes
    status: int = 200
    content_type: str = "application/json"
    promised: int | None = None
    #: Seconds for which spaces come first, as some gateways send to keep a connection open.
    padded_for: float = 0


class ProviderServer(ThreadingHTTPServer):
    """`script(request)` returns what a `Scripted` model's would, or one of the classes above."""

    request_queue_size = 128

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.bodies = []
        url = f"http://127.0.0.1:{self.server_port}"
        self.env = {
            "OPENAI_BASE_URL": f"{url}/v1",
            "ANTHROPIC_BASE_URL": url,
            "GOOGLE_GEMINI_BASE_URL": url,
            "OPENAI_API_KEY": "test-key-123",
            "ANTHROPIC_API_KEY": "test-key-123",
            "GOOGLE_API_KEY": "test-key-123",
            "NO_PROXY": "127.0.0.1",
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def use(self, monkeypatch):
        """Point every provider of this process at the server."""
        for name, value in self.env.items():
            monkeypatch.setenv(name, value)
        return self


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # some tests kill the client
            super().handle()

    def do_POST(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        body = json.loads(data)
        self.server.bodies.append(body)
        dialect = dialect_of(self.path)
        step = self.server.script(dialect.read(body))
        headers = {}
        if isinstance(step, Error):
            headers = step.headers
            step = Raw(json.dumps(dialect.error(step.status, step.kind)).encode(), step.status)
        elif not isinstance(step, Raw):
            ending = step.kind if isinstance(step, Ending) else None
            reply = as_reply("Well," if ending else step)
            usage = reply.usage if reply.usage.total else Usage(input=len(data) // 3, output=10)
            reply = replace(reply, usage=usage, model=reply.model or "test-model-0101")
            step = Raw(json.dumps(dialect.write(reply, ending)).encode())
        self.send_response(step.status)
        self.send_header("Content-Type", step.content_type)
        spaces = int(step.padded_for * 20)
        self.send_header("Content-Length", str(step.promised or spaces + len(step.body)))
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for _ in range(spaces):
            self.wfile.write(b" ")
            time.sleep(0.05)
        self.wfile.write(step.body)
        self.close_connection = step.promised is not None

    def log_message(self, *arguments):
        pass

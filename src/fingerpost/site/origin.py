"""An origin answers requests: a server, a built folder, or responses recorded earlier."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from functools import lru_cache
from typing import Protocol

from fingerpost.core import limits, urls
from fingerpost.core.packing import pack, unpack
from fingerpost.core.responses import Accept, Problem, Response
from fingerpost.formats.html import is_html, refresh_target
from fingerpost.formats.text import decode

_KEPT_HEADERS = frozenset(
    {
        "cache-control",
        "cf-mitigated",
        "content-disposition",
        "content-language",
        "content-type",
        "expires",
        "link",
        "location",
        "retry-after",
        "vary",
        "www-authenticate",
        "x-llms-txt",
        "x-robots-tag",
    }
)

#: It starts at the hyphen of `http-equiv`, since a search for a letter in either case is slow.
_REFRESHES = re.compile(rb"-(?i:equiv\s*=\s*[\"']?refresh)")


class Origin(Protocol):
    #: False where the headers are our own guess, as for a folder.
    has_real_headers: bool

    def request(self, url: str, accept: Accept) -> Future[Response]:
        """Ask for one URL, without following redirects. A failure is a response's `problem`."""

    def close(self) -> None: ...


def request_again(origin: Origin, url: str, accept: Accept) -> Future[Response] | None:
    """A new answer, past whatever the origin keeps. None where there is no server to ask."""
    again = getattr(origin, "request_again", None)
    return again(url, accept) if again else None


def make_response(
    url: str,
    status: int,
    headers: Iterable[tuple[str, str]] | Mapping[str, str] = (),
    body: bytes = b"",
    *,
    accept: Accept = Accept.HTML,
    elapsed_ms: int = 0,
) -> Response:
    kept: dict[str, str] = {}
    for raw_name, raw in headers.items() if isinstance(headers, Mapping) else headers:
        if (name := raw_name.lower()) in _KEPT_HEADERS:
            value = raw.encode(errors="replace").decode()
            repeats = name in kept and name not in ("content-type", "location")
            kept[name] = f"{kept[name]}, {value}" if repeats else value
    html = is_html(body, kept.get("content-type", "").lower())
    location = None
    if 300 <= status < 400 and "location" in kept:
        location = urls.resolve(url, kept["location"])
    elif status == 200 and html and _REFRESHES.search(body, 0, 1 << 16):
        location = refresh_target(decode(body).text, url)
    return Response(
        url=url,
        accept=accept,
        status=status,
        headers=kept,
        packed=pack(body),
        size=len(body),
        content_hash=hashlib.sha256(body).hexdigest(),
        is_html=html,
        location=location,
        elapsed_ms=elapsed_ms,
    )


def no_response(url: str, accept: Accept, problem: Problem, detail: str = "") -> Response:
    return Response(
        url=url,
        accept=accept,
        status=0,
        headers={},
        packed=pack(b""),
        size=0,
        content_hash=hashlib.sha256().hexdigest(),
        problem=problem,
        detail=detail,
    )


def text_of(response: Response) -> str:
    decoded = _decoded if response.size < limits.MB else _decoded.__wrapped__
    return decoded(response.packed, response.charset)


def slabs_of(response: Response) -> Iterator[str]:
    """Its text, cut at blank lines where it is very large.

    One emoji makes Python keep four bytes for each character of a string.
    """
    if response.size < 8 * limits.MB or b"\0" in (body := response.body)[:200]:
        yield text_of(response)
        return
    start = 0
    while (end := body.find(b"\n\n", start + limits.MB)) >= 0:
        yield decode(body[start:end], response.charset).text
        start = end
    yield decode(body[start:], response.charset).text


@lru_cache(maxsize=4)  # several things are asked of one page in a row
def _decoded(packed: bytes, charset: str | None) -> str:
    return decode(unpack(packed), charset).text


def done(response: Response) -> Future[Response]:
    future: Future[Response] = Future()
    future.set_result(response)
    return future


class RecordedOrigin:
    """Answers from responses at hand, and passes the rest to `fallback` if there is one."""

    def __init__(
        self,
        responses: Iterable[Response],
        fallback: Origin | None = None,
        *,
        has_real_headers: bool = True,
        of_this_run: bool = False,
    ) -> None:
        self._of_this_run = of_this_run
        self._responses = {(response.url, response.accept): response for response in responses}
        self._fallback = fallback
        self.has_real_headers = fallback.has_real_headers if fallback else has_real_headers

    def holds(self, url: str) -> bool:
        return any((url, accept) in self._responses for accept in Accept)

    def request(self, url: str, accept: Accept) -> Future[Response]:
        if response := self._responses.get((url, accept)):
            return done(response)
        if self._fallback:
            return self._fallback.request(url, accept)
        return done(no_response(url, accept, Problem.NOT_RECORDED, "it was not recorded"))

    def request_again(self, url: str, accept: Accept) -> Future[Response] | None:
        """That a site has changed since an earlier run says nothing of how it answered then."""
        is_earlier = (url, accept) in self._responses and not self._of_this_run
        if is_earlier or self._fallback is None:
            return None
        return request_again(self._fallback, url, accept)

    def close(self) -> None:
        if self._fallback:
            self._fallback.close()

"""A site's responses by URL and `Accept`. The origin is asked once, however many trials run."""

import re
import threading
import time
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, wait

from fingerpost.core import limits, urls
from fingerpost.core.errors import CouldNotMeasure
from fingerpost.core.parallel import NotInAWorker, is_worker
from fingerpost.core.progress import Progress
from fingerpost.core.responses import Accept, Problem, Response, Visit
from fingerpost.site.origin import Origin, no_response, request_again
from fingerpost.site.scope import Scope

_FILE = re.compile(r"\.(mdx?|txt|xml|gz|json|ya?ml)$", re.I)
_IN_FLIGHT = 256


class Snapshot:
    """Filled on demand, and safe to share between threads."""

    def __init__(self, origin: Origin, scope: Scope, deadline: float | None = None) -> None:
        self.origin = origin
        self._scope = scope
        self.deadline = deadline
        self._responses: dict[tuple[str, Accept], Response] = {}
        self._pending: dict[tuple[str, Accept], Future[Response]] = {}
        self._bytes = 0
        self._lock = threading.Lock()

    @property
    def responses(self) -> tuple[Response, ...]:
        with self._lock:
            return tuple(self._responses.values())

    def has(self, url: str, accept: Accept = Accept.HTML) -> bool:
        return self._key(url, accept) in self._responses

    def get(self, url: str, accept: Accept = Accept.HTML) -> Response:
        """One response: a redirect is not followed."""
        key = self._key(url, accept)
        return self._responses.get(key) or self._collect(key, self._ask(key))

    def visit(self, url: str, accept: Accept = Accept.HTML) -> Visit:
        """Follows redirects and meta refreshes. A loop ends on a hop that still has a location."""
        hops = [self.get(url, accept)]
        while (target := _onward(hops)) is not None:
            hops.append(self.get(target, accept))
        return Visit(tuple(hops))

    def visit_all(
        self, wanted: Iterable[str], accept: Accept = Accept.HTML, progress: Progress | None = None
    ) -> list[Visit]:
        """As `visit`, concurrently, in the order given."""
        chains: list[list[Response]] = []
        queue: deque[tuple[list[Response], str]] = deque()
        for url in wanted:
            chains.append([])
            queue.append((chains[-1], url))
        flying: deque[tuple[list[Response], tuple[str, Accept], Future[Response] | None]] = deque()
        while queue or flying:
            # Asking and waking in batches spares the two threads a hand-over for each request.
            if len(flying) <= _IN_FLIGHT // 2:
                while queue and len(flying) < _IN_FLIGHT:
                    hops, url = queue.popleft()
                    key = self._key(url, accept)
                    flying.append((hops, key, self._ask(key)))
            if (
                (first := flying[0][2])
                and not first.done()
                and (later := flying[len(flying) // 4][2])
            ):
                wait([later], timeout=0.05)
            hops, key, future = flying.popleft()
            hops.append(self._collect(key, future))
            if (target := _onward(hops)) is not None:
                queue.append((hops, target))
            elif progress:
                progress.advance()
        return [Visit(tuple(hops)) for hops in chains]

    def ask_again(self, responses: Sequence[Response]) -> list[Response | None]:
        """What their addresses answer now, which is not kept. None where nobody can be asked."""
        asked = [request_again(self.origin, each.url, each.accept) for each in responses]
        return [self._wait_for(future) if future else None for future in asked]

    def keep(self, response: Response) -> None:
        """One of its own responses, with what has been learned of it."""
        with self._lock:
            self._responses[response.url, response.accept] = response

    def _key(self, url: str, accept: Accept) -> tuple[str, Accept]:
        url = self._scope.own(urls.normalise(url) or url)
        # A file is the same whatever is asked for, so it is not asked for twice.
        if accept is not Accept.HTML and _FILE.search(urls.path_of(url)):
            accept = Accept.HTML
        return url, accept

    def _ask(self, key: tuple[str, Accept]) -> Future[Response] | None:
        if key in self._responses:
            return None
        if is_worker():  # it has no event loop, and what it fetched would be lost
            raise NotInAWorker
        with self._lock:
            if key not in self._responses and key not in self._pending:
                if urls.normalise(key[0]) is None:
                    said = "it is not an http(s) address"
                    self._responses[key] = no_response(*key, Problem.OUT_OF_SCOPE, said)
                else:
                    self._require_room()
                    self._pending[key] = self.origin.request(*key)
                    self._pending[key].add_done_callback(self._count)
            return self._pending.get(key)

    def _count(self, answered: Future[Response]) -> None:
        """As it arrives: hundreds of answers may be held before they are collected."""
        if not answered.cancelled() and not answered.exception():
            self._bytes += len(answered.result().packed)

    def _collect(self, key: tuple[str, Accept], future: Future[Response] | None) -> Response:
        if future is None:
            return self._responses[key]
        response = self._wait_for(future)
        with self._lock:
            if self._pending.pop(key, None):
                self._responses[key] = response
        self._require_room()
        return response

    def _require_room(self) -> None:
        if self._bytes > limits.SNAPSHOT_BYTES:
            raise CouldNotMeasure(
                f"{self._scope.base_url} is over the limit of "
                f"{limits.SNAPSHOT_BYTES // limits.MB:,}"
                " MB, compressed. Measure less with --max-pages or --exclude."
            )

    def _wait_for(self, future: Future[Response]) -> Response:
        left = None if self.deadline is None else self.deadline - time.monotonic()
        try:
            if left is not None and left <= 0:
                raise TimeoutError
            return future.result(left)
        except TimeoutError:
            raise CouldNotMeasure(
                f"{self._scope.base_url} was not fetched in the time allowed. "
                "Allow more with --max-seconds, or measure less with --max-pages."
            ) from None


def _onward(hops: list[Response]) -> str | None:
    target = hops[-1].location
    looped = any(hop.url == target for hop in hops)
    return None if looped or len(hops) > limits.REDIRECTS else target

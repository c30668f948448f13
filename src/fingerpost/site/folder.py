"""A built folder, answering as a static host would once it is deployed."""

import mimetypes
import os
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from fingerpost.core import limits, urls
from fingerpost.core.inputs import note_input
from fingerpost.core.responses import Accept, Problem, Response
from fingerpost.formats.redirects import Redirect, parse_redirects
from fingerpost.formats.text import decode
from fingerpost.site.origin import Origin, done, make_response, no_response
from fingerpost.site.scope import Scope

_TYPES = {
    ".html": "text/html",
    ".htm": "text/html",
    ".md": "text/markdown",
    ".mdx": "text/markdown",
    ".txt": "text/plain",
    ".xml": "application/xml",
    ".gz": "application/gzip",
    ".yaml": "application/yaml",
    ".yml": "application/yaml",
}


class FolderOrigin:
    """`/a` is `a.html` and `/d` redirects to `/d/`, as on GitHub Pages. `_redirects` applies."""

    has_real_headers = False

    def __init__(
        self, root: Path, base_url: str, elsewhere: Origin | None = None, host: str | None = None
    ) -> None:
        self.root = root.resolve()
        self._scope = Scope(base_url)
        self._elsewhere = elsewhere
        rules = self._file("/_redirects")
        self._redirects = parse_redirects(decode(_head(rules)).text, host) if rules else []

    def request(self, url: str, accept: Accept) -> Future[Response]:
        if self._scope.on_host(url):
            return done(self._answer(url, accept))
        if self._elsewhere:
            return self._elsewhere.request(url, accept)
        return done(no_response(url, accept, Problem.OUT_OF_SCOPE, "it is on another host"))

    def close(self) -> None:
        if self._elsewhere:
            self._elsewhere.close()

    def _answer(self, url: str, accept: Accept) -> Response:
        origin = urls.origin_of(self._scope.base_url)
        if urls.origin_of(url) != origin:
            return _redirect(url, accept, 301, origin + url[len(urls.origin_of(url)) :])
        if not self._scope.contains(url):
            return make_response(url, 404, accept=accept)
        path, whole = self._scope.relative(url).partition("?")[0], urls.path_of(url)
        is_folder = not whole.endswith("/") and self._page(path.rstrip("/") + "/") is not None
        file = self._page(path) if whole.endswith("/") == path.endswith("/") else None
        for rule in self._redirects:
            if rule.forced or not (file or is_folder):
                # Rules are written from the host's root, or from the folder's.
                for spelled, prefix in ((whole, ""), (path, whole[: -len(path)])):
                    if (target := rule.apply(spelled)) is not None:
                        moved = prefix + target if target.startswith("/") else target
                        return self._by_rule(url, accept, rule, moved)
        if file:
            response = self._serve(url, accept, 200, file)
            return self._kept_here(response) if path in ("/", "/index.html") else response
        if is_folder:
            return _redirect(url, accept, 301, whole + "/")
        return self._serve(url, accept, 404, self._file("/404.html"))

    def _kept_here(self, home: Response) -> Response:
        """The root may send readers to one of the folder's pages by a host that it once had."""
        if home.location is None or self._scope.on_host(home.location):
            return home
        names = urls.path_of(home.location).split("/")[1:]
        for tail in ("/".join(names[start:]) for start in range(len(names))):
            if tail not in ("", "index.html") and (self._page(tail) or self._page(f"{tail}/")):
                return replace(home, location=self._scope.base_url + tail)
        return home

    def _by_rule(self, url: str, accept: Accept, rule: Redirect, target: str) -> Response:
        if 300 <= rule.status < 400:
            return _redirect(url, accept, rule.status, target)
        rewritten = urls.resolve(url, target)
        if rewritten is None or not self._scope.contains(rewritten):
            return no_response(url, accept, Problem.OUT_OF_SCOPE, "it is proxied from elsewhere")
        path = self._scope.relative(rewritten).partition("?")[0]
        file = self._page(path) or self._page(path + "/")
        return self._serve(url, accept, rule.status if file else 404, file)

    def _page(self, path: str) -> Path | None:
        names = [path + "index.html", path + "index.htm"] if path.endswith("/") else [path]
        if not path.endswith("/"):
            names.append(path + ".html")
        return next(filter(None, map(self._file, names)), None)

    def _file(self, path: str) -> Path | None:
        """Neither `..` nor a symbolic link leads out of the folder, or into `.git` and the like."""
        name = unquote(path)
        return None if _is_hidden(name) else _inside(self.root, name)

    def _serve(self, url: str, accept: Accept, status: int, file: Path | None) -> Response:
        if file is None:
            return make_response(url, status, accept=accept)
        try:
            if file.stat().st_size > limits.RESPONSE_BYTES:
                limit = f"it is over the limit of {limits.RESPONSE_BYTES // limits.MB} MB"
                return no_response(url, accept, Problem.TOO_LARGE, limit)
            body = file.read_bytes()
            note_input(file)
        except OSError as error:
            return no_response(url, accept, Problem.NETWORK, os.strerror(error.errno or 0))
        return make_response(url, status, {"content-type": type_of(file.name)}, body, accept=accept)


def is_withheld(root: Path, path: str) -> bool:
    """Whether the folder has this file, which is never read because its name starts with a dot."""
    name = unquote(path.partition("?")[0])
    return _is_hidden(name) and _inside(root.resolve(), name) is not None


def _is_hidden(name: str) -> bool:
    return "/." in name.replace("/.well-known/", "/")


def _inside(root: Path, name: str) -> Path | None:
    file = root / name.lstrip("/")
    try:
        return file if file.is_file() and file.resolve().is_relative_to(root) else None
    except (OSError, ValueError):
        return None


def type_of(name: str) -> str:
    known = _TYPES.get(Path(name).suffix.lower())
    return known or mimetypes.guess_type(name)[0] or "application/octet-stream"


def _redirect(url: str, accept: Accept, status: int, target: str) -> Response:
    return make_response(url, status, {"location": target}, accept=accept)


def _head(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(limits.ROBOTS_BYTES)

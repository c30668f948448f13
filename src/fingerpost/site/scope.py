"""Which URLs belong to a site, and how a preview's addresses become the site's own."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from fingerpost.core import urls

#: Where a folder is taken to live when nothing in it says.
NO_ADDRESS = "https://site.invalid/"


def same_site(one: str, other: str) -> bool:
    """The same host and port, whatever the scheme, and with or without `www.`."""
    return _authority(one) == _authority(other)


def single_slashes(url: str) -> str:
    """A build doubles a slash where its base URL ends in one. Not every host forgives that."""
    origin, path = urls.origin_of(url), urls.path_of(url)
    if "//" not in path or "://" in path:
        return url
    return origin + re.sub("//+", "/", path) + url[len(origin) + len(path) :]


def _authority(url: str) -> str:
    return re.sub(r"^\w+://(www\.)?", "", urls.origin_of(url))


@dataclass(frozen=True, slots=True)
class Scope:
    #: Ends in a slash.
    base_url: str
    #: Where a preview of `base_url` is really served. Ends in a slash.
    served_at: str | None = None

    def own(self, url: str) -> str:
        """The address that a URL has on the site. Only a preview's URLs change."""
        if self.served_at and same_site(url, self.served_at):
            return _moved(url, self.served_at, self.base_url) or url
        return url

    def served(self, url: str) -> str | None:
        """Where to ask for one of the site's URLs; None if a preview does not cover it."""
        if self.served_at and same_site(url, self.base_url):
            return _moved(url, self.base_url, self.served_at)
        return url

    def on_host(self, url: str) -> bool:
        return url.startswith(self.base_url) or same_site(self.own(url), self.base_url)

    def contains(self, url: str) -> bool:
        if url.startswith(self.base_url):
            return True
        path = urls.path_of(self.own(url)) + "/"
        return self.on_host(url) and path.startswith(urls.path_of(self.base_url))

    def top_of(self, url: str) -> str:
        """The first folder below the base URL, or else the file's own name."""
        return unquote(self.relative(url)[1:].partition("/")[0])

    def relative(self, url: str) -> str:
        """The path and query below the base, with a leading slash; any other URL whole."""
        if not self.contains(url):
            return url
        url = self.own(url)
        return url[len(urls.origin_of(url)) + len(urls.path_of(self.base_url)) - 1 :] or "/"


def _moved(url: str, source: str, target: str) -> str | None:
    rest, old, new = url[len(urls.origin_of(url)) :], urls.path_of(source), urls.path_of(target)
    if old == new:
        return urls.origin_of(target) + rest
    if rest + "/" == old:
        return target
    return target + rest[len(old) :] if rest.startswith(old) else None

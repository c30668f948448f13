"""A bundle that comes in numbered parts: `llms-full-2.txt`, or `llms-full/2.txt`."""

import re
from collections.abc import Iterable

from fingerpost.core import limits, urls
from fingerpost.core.generators.files import BUNDLE_PART
from fingerpost.core.responses import Response
from fingerpost.formats.links import links_in
from fingerpost.site.mapped import MappedSite
from fingerpost.site.origin import slabs_of


def parts_among(site: MappedSite, links: Iterable[str]) -> list[str]:
    """In the order of their numbers."""
    parts = {
        url: int(re.findall(r"\d{1,9}", found[0])[-1])
        for url in links
        if (found := BUNDLE_PART.search(urls.path_of(url))) and site.may_fetch(url)
    }
    return sorted(parts, key=parts.__getitem__)


def parts_linked_from(site: MappedSite, response: Response) -> list[str]:
    """Only the text around their names is scanned, since a bundle may be very large."""
    near = "\n".join(
        text[max(0, found.start() - 300) : found.start() + 100]
        for text in slabs_of(response)
        for found in re.finditer(r"llms[-_]full", text)
    )
    return parts_among(site, (url for _, url in links_in(near, response.url)))


def read_parts(site: MappedSite, first: Response, listed: Iterable[str]) -> tuple[Response, ...]:
    """`first`, then every part that the index lists or that a part links to."""
    found = {first.url: first}
    asked = {first.url}
    waiting = [*parts_linked_from(site, first), *parts_among(site, listed)]
    while fresh := [url for url in dict.fromkeys(waiting) if url not in asked]:
        fresh, waiting = fresh[: limits.BUNDLE_PARTS - len(asked)], []
        asked.update(fresh)
        for visit in site.snapshot.visit_all(fresh):
            is_text = visit.ok and not visit.final.is_html and not site.answers_as_missing(visit)
            if is_text and visit.final.content_hash != first.content_hash:
                found[visit.url] = visit.final
                waiting += parts_linked_from(site, visit.final)
    later = parts_among(site, (url for url in found if url != first.url))
    return (first, *(found[url] for url in later))

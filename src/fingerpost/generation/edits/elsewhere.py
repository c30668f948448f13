"""The pages that the owner lists at another address on purpose: their source, or a version."""

import re
from collections import Counter, defaultdict

from fingerpost.core import urls
from fingerpost.formats.passages import fold
from fingerpost.generation.edits.draft import IndexDraft, listings
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.site import Site

_SOURCE_ENDING = re.compile(r"(/index|/README)?\.(mdx?|rst|adoc|qmd|ipynb)(\.template)?$")
_SEVERAL = 3


def listed_elsewhere(site: Site, draft: IndexDraft) -> tuple[str, dict[str, str]]:
    """The folder under which most entries repeat the site's paths, and by page URL, their links."""
    entries = [entry for index in draft.indexes for entry in listings(index)]
    links = {url: e.links[0].url for e in entries if (url := urls.normalise(e.links[0].url))}
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for url in (url for url in sorted(links) if not site.scope.contains(url)):
        is_source = _SOURCE_ENDING.search(url) and not site.scope.on_host(url)
        parts = _SOURCE_ENDING.sub("", url).rstrip("/").split("/")
        for at in range(3, len(parts) + 1):
            folder, path = "/".join(parts[:at]), "/".join(parts[at:])
            is_version = at > 3 and FOLDER_NAMES["version"].fullmatch(parts[at - 1])
            is_meant = is_source or (is_version and site.scope.on_host(url))
            if is_meant and (page := site.pages.find(site.base_url + path)):
                found[folder + "/"][page.url] = links[url]
    folder = max(found, key=lambda each: len(found[each]), default="")
    is_most = len(found[folder]) >= max(_SEVERAL, len(links) / 2)
    if not is_most:
        return "", {}
    # A few sources may be kept in another folder, and are known by their titles.
    origin = urls.origin_of(folder) + "/"
    away = (e for e in entries if not site.scope.on_host(e.links[0].url))
    titles = {fold(e.title): e.links[0].url for e in away if e.links[0].url.startswith(origin)}
    titles.pop("", None)
    times = Counter(fold(page.html.heading) for page in site.pages)
    named = (p for p in site.pages if (name := fold(p.html.heading)) in titles and times[name] == 1)
    return folder, {page.url: titles[fold(page.html.heading)] for page in named} | found[folder]

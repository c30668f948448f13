"""What a page's `<title>` says of the page itself, apart from what a template adds to all."""

import re
from collections import Counter
from collections.abc import Sequence

from fingerpost.core.generators.names import BRACKETS_ITS_NAME
from fingerpost.generation.grouping import bare_name
from fingerpost.generation.markup import tidy
from fingerpost.generation.names import SEPARATOR, title_parts
from fingerpost.site.pages import Page

_OF_DOCS = re.compile(r"( API)? (documentation|docs)$", re.I)
#: A part of `<title>` that this share of pages has at one end is the template's.
_TEMPLATE_SHARE = 0.5


class TitleTags:
    def __init__(self, home: Page | None, pages: Sequence[Page]) -> None:
        self._prefix = _shared_prefix(home, pages)
        self._tail = _shared_tail(pages)
        self.template = _template_parts(list(map(self.of, pages)))
        self.counts = Counter(map(self.of, pages))
        #: What more pages than this have in common is the template's.
        self.most = max(2, _TEMPLATE_SHARE * len(pages))

    def of(self, page: Page) -> str:
        """Its `<title>`, with "Acme: Queues" turned into the usual "Queues | Acme"."""
        if page.html.meta.get("generator", "").startswith(BRACKETS_ITS_NAME):
            return page.html.title.partition(" (")[0]
        name, _, rest = page.html.title.partition(": ")
        return f"{rest} | {name}" if rest and name == self._prefix else page.html.title

    def own_part(self, page: Page, site_name: str) -> str:
        """A part of the site that another tool built may spell the site's name in its own way."""
        pieces = SEPARATOR.split(tidy(self.of(page)))
        stock = {*self.template, site_name, *SEPARATOR.split(site_name)[:1]}
        bare = bare_name(site_name) or None
        while pieces and (pieces[-1] in stock or (pieces[1:] and bare_name(pieces[-1]) == bare)):
            del pieces[-2:]
        while pieces and pieces[0] in stock:
            del pieces[:2]
        own, lead = "".join(pieces).removesuffix(self._tail), f"{site_name}: "
        return own if page.html.heading.startswith(lead) else own.removeprefix(lead)


def _shared_prefix(home: Page | None, pages: Sequence[Page]) -> str:
    """What stands ahead of a colon in most titles. The home page has no "Class: " or "Part 1: "."""
    name = home.html.title.partition(": ")[0] if home else ""
    count = sum(page.html.title.startswith(f"{name}: ") for page in pages)
    return name if count >= max(2, _TEMPLATE_SHARE * len(pages)) and name[-1:] != ":" else ""


def _shared_tail(pages: Sequence[Page]) -> str:
    """As " API documentation" is, where most titles end so with no mark before it."""
    plain = (page.html.title for page in pages if not SEPARATOR.search(page.html.title))
    ends = Counter(found[0] for found in map(_OF_DOCS.search, plain) if found)
    return next((end for end, n in ends.items() if n > max(2, _TEMPLATE_SHARE * len(pages))), "")


def _template_parts(titles: list[str]) -> list[str]:
    """The site's name and slogan, as they stand at one end of most titles."""
    split = [parts for title in titles if len(parts := title_parts(title)) > 1]
    least = max(2, _TEMPLATE_SHARE * len(titles))
    found: list[str] = []
    for inward in ([parts[::-1] for parts in split], split):
        for place in range(3):
            counts = Counter(parts[place] for parts in inward if len(parts) > place + 1)
            # Further in than the very end, a common part may be a large section's name.
            needed = max(least, 0.9 * len(split)) if place else least
            # A page with no title of its own has the whole template, and nothing else.
            alone = Counter(parts[place] for parts in inward if len(parts) == place + 1)
            common = (part for part, count in counts.items() if count >= least)
            found += (part for part in common if counts[part] + alone[part] >= needed)
        if found:
            break
    return list(dict.fromkeys(found))

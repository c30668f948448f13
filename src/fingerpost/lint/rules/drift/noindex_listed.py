"""The index lists a page that the site marks `noindex`.

Drafts, retired pages and internal notes are hidden from search engines and then leak through a
generator that does not know the flag. The mark is read from the HTML page, since twins are often
served with `noindex` only to keep them out of search results. Where every page has it, as on a
preview deployment, nothing is reported. Where five listed pages or more have it, and are nearly all
of those in their folder, that is a choice about search engines, and a note.

Fix: leave the page out of the index, or drop its `noindex`.
"""

from collections import Counter
from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.site.content import noindex_mark
from fingerpost.site.pages import Page

_MANY, _NEARLY_ALL = 5, 0.8


@rule("noindex-listed", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    listed = [(target, page) for target in subject.working if (page := subject.page_of(target))]
    marked = [(*pair, mark) for pair in listed if (mark := noindex_mark(subject.site, pair[1]))]
    in_all = Counter(folder for _, page in listed for folder in _folders(page))
    hidden = Counter(folder for _, page, _ in marked for folder in _folders(page))
    for target, page, mark in marked:
        is_meant = any(hidden[f] >= max(_MANY, _NEARLY_ALL * in_all[f]) for f in _folders(page))
        yield target.place.fault(
            f"{page.url} is marked noindex",
            evidence=mark,
            fix="Remove the entry." if page.stem.rpartition("/")[2] == "404" else "",
            severity=Severity.NOTE if is_meant else None,
            cause="links lead to pages that are marked noindex",
        )


def _folders(page: Page) -> list[str]:
    parts = page.stem.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]

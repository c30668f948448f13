"""The index lists a page that the site marks `noindex`.

Drafts, retired pages and internal notes are hidden from search engines and then leak through a
generator that does not know the flag. The mark is read from the HTML page, since twins are often
served with `noindex` only to keep them out of search results. Where every page has it, as on a
preview deployment, nothing is reported. Where nearly every listed page has it, as in the docs of
a version that is not yet released, it is a note.

Fix: leave the page out of the index, or drop its `noindex`.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.site.content import noindex_mark, stem_of

_MANY, _NEARLY_ALL = 5, 0.8


@rule("noindex-listed", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    listed = [(target, page) for target in subject.working if (page := subject.page_of(target))]
    marked = [(*pair, mark) for pair in listed if (mark := noindex_mark(subject.site, pair[1]))]
    is_meant = len(marked) >= max(_MANY, _NEARLY_ALL * len(listed))
    for target, page, mark in marked:
        yield target.place.fault(
            f"{page.url} is marked noindex",
            evidence=mark,
            fix="Remove the entry." if stem_of(page).rpartition("/")[2] == "404" else "",
            severity=Severity.NOTE if is_meant else None,
            cause="links lead to pages that are marked noindex",
        )

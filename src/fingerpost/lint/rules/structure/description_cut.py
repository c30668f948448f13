"""Descriptions stop in mid-phrase.

The generator took the first line of a wrapped paragraph, or so many characters of it. What the page
is for is often in the part that was lost. It is a warning where a tenth of the entries (at least
three, at most ten) stop with no sign of it. An ellipsis tells the reader that there is more, and is
a note.

With the site at hand, the page's own sentence shows the cut. In a lone file, only an English
phrase that ends on a word such as "the" does.

Fix: end each description at the end of a sentence, or give each page a short one of its own.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.formats.llms_txt import Link
from fingerpost.lint import slips
from fingerpost.lint.cuts import how_cut
from fingerpost.lint.entries import is_listing
from fingerpost.lint.rule import Fault, Needs, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.subject import Subject
from fingerpost.lint.words import quote

_HABIT, _MANY = 3, 10
_QUOTED = 40


@rule("description-cut", Severity.WARNING, Needs.INDEX)
def check(subject: Subject) -> Iterator[Fault]:
    for index in subject.indexes:
        links = [entry.link for entry in index.entries if entry.link and is_listing(entry)]
        cuts = [(link, how) for link in links if (how := _how_cut(subject, link))]
        least = min(max(_HABIT, len(links) / 10), _MANY)
        is_habit = sum(how == "unmarked" for _, how in cuts) >= least
        for link, how in cuts:
            ending = _ending(link.description)
            yield Fault(
                f"The description of {quote(link.title, 40)} stops at “…{ending}”",
                link.line,
                link.url,
                severity=None if is_habit and how == "unmarked" else Severity.NOTE,
                cause="descriptions stop in mid-phrase",
                index=index,
                slip=slips.RAW_DESCRIPTIONS,
            )


def _ending(text: str) -> str:
    """Its last words, whole."""
    return text if len(text) <= _QUOTED else text[-_QUOTED - 1 :].split(" ", 1)[-1]


def _how_cut(subject: Subject, link: Link) -> str:
    how = how_cut(link.description, "")
    is_open = len(link.description) > 20 and link.description[-1].isalnum()
    if (how or is_open) and isinstance(subject, SiteSubject):
        page = subject.site.pages.find(link.url)
        return how_cut(link.description, page.html.text) if page else how
    return how

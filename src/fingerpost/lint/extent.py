"""Whether a fault reaches far enough to be a warning.

A fault that runs through the docs is the generator's, and one fix removes it. On one page it is
worth an owner's time only where a reader loses something, and the page is one that readers need.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from fingerpost.core.findings import Severity
from fingerpost.lint.entries import is_about_the_project
from fingerpost.lint.rule import Fault, Rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.subject import Subject
from fingerpost.lint.versions import doubted
from fingerpost.site.pages import Page

#: A cause recurs on one page in twenty, but on no fewer and no more than these.
_SEVERAL, _MANY = 3, 8
#: Their faults are each of one page, and matter as much as that page does.
_OF_ONE_PAGE = (
    "code-damaged",
    "copy-link",
    "stale-bundle",
    "stale-description",
    "stale-title",
    "tab-labels",
    "twin-drift",
    "twin-empty",
    "twin-raw-source",
    "unclosed-fence",
)
#: They judge a list of entries, which a manual under the name of llms.txt is not.
_OF_A_LIST = (
    "ambiguous-entries",
    "bare-url",
    "description-cut",
    "description-missing",
    "description-repeated",
    "duplicate-link",
    "duplicate-section",
    "empty-section",
    "entry-layout",
    "entry-untitled",
    "extra-title",
    "read-limit",
    "stale-description",
    "stale-title",
)
_SHOWS_OFF = re.compile(
    r"demos?(?:[ -]?sites?)?|(?:friend(?:ly|s)?|useful|related)[ -]?(?:links?|projects)|friends"
    r"|testimonials|donat(?:e|ions?)|hello[ -]world|友情链接|友链|赞助|捐赠",
    re.I,
)


def weighed(rule: Rule, faults: Iterable[Fault], subject: Subject) -> list[Fault]:
    """Those that apply to the file, with the slight ones last, and notes unless they recur."""
    if rule.id in _OF_A_LIST and subject.is_manual:
        faults = (f for f in faults if f.index not in (None, subject.index))
    found = [_placed(rule, doubted(rule, fault, subject), subject) for fault in faults]
    places = {(f.cause, _page_of(f, subject) or n) for n, f in enumerate(found) if _warns(rule, f)}
    times = Counter(cause for cause, _ in places)
    # The slight instances of a cause go with those that are warned of in any case.
    warned = {fault.cause for fault in found if _warns(rule, fault) and not fault.is_slight} - {""}
    warned.update(cause for cause, number in times.items() if recurs(number, subject))
    return [
        replace(fault, severity=Severity.NOTE)
        if fault.is_slight and _warns(rule, fault) and fault.cause not in warned
        else fault
        for fault in sorted(found, key=lambda fault: fault.is_slight)
    ]


def recurs(times: int, subject: Subject) -> bool:
    size = sum(len(index.links) for index in subject.indexes)
    return times >= min(max(_SEVERAL, size / 20), _MANY)


def is_peripheral(page: Page) -> bool:
    """Whether a page, such as a demo or a blog's front page, is no part of the documentation.

    Its folder does not count: an owner fixes a dead link in a post as one in a guide.
    """
    return any(map(_is_beside_the_docs, (page.stem.rpartition("/")[2], _heading(page))))


def is_in_peripheral_part(page: Page) -> bool:
    """Whether a folder above it is a blog, or the contributors', which an index may leave out."""
    return any(map(_is_beside_the_docs, page.stem.split("/")[:-1]))


def _heading(page: Page) -> str:
    return page.html.heading.strip("¶¤# ")


def _is_beside_the_docs(name: str) -> bool:
    return bool(name) and (is_about_the_project(name) or _SHOWS_OFF.fullmatch(name) is not None)


def _warns(rule: Rule, fault: Fault) -> bool:
    return (fault.severity or rule.severity) is Severity.WARNING


def _page_of(fault: Fault, subject: Subject) -> Page | None:
    """Several dead links in one twin are a fault of one page."""
    if fault.url and fault.leads_to and isinstance(subject, SiteSubject):
        return subject.site.pages.find(fault.url)
    return None


def _placed(rule: Rule, fault: Fault, subject: Subject) -> Fault:
    if rule.id in _OF_ONE_PAGE and _warns(rule, fault) and isinstance(subject, SiteSubject):
        page = subject.site.pages.find(fault.url) if fault.url else None
        if page and fault.url != page.url and subject.has_stray_twins:
            return replace(fault, severity=Severity.NOTE)
        if page and not fault.matters_anywhere and is_peripheral(page):
            return replace(fault, is_slight=True)
    return fault

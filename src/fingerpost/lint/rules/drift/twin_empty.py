"""A Markdown twin has nothing in it.

It is blank, or has only front matter or a title while its page has text. Pages that are built from
components, such as landing pages, often come out so. Where the index lists the twin this is an
error. An unlisted twin is a note where its page is the home page, a list of other pages, or has no
text itself. So is any twin whose page says only a word or two, or little more than "Coming soon".

Fix: put the page's text in the twin, or link to the HTML.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from fingerpost.core.findings import Severity
from fingerpost.lint import slips
from fingerpost.lint.entries import is_about_the_project
from fingerpost.lint.prose import word_count
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.site.content import front_page, why_not_content
from fingerpost.site.pages import Page

_STUB, _FEWEST_WORDS = 200, 4
_NOT_YET = re.compile(
    r"coming soon|under construction|work in progress|to be written|\bTBD\b", re.I
)


@rule("twin-empty", Severity.ERROR)
def check(subject: SiteSubject) -> Iterator[Fault]:
    for twin in subject.twins:
        if not twin.is_empty or (twin.page and subject.is_locked(twin.page)):
            continue
        if twin.page and _is_unwritten(twin.page):
            severity = Severity.NOTE
        elif twin.target and twin.target.visit.url == twin.url:
            severity = Severity.ERROR
        elif twin.page and twin.pages_have_text and _is_sought(subject, twin.page):
            severity = Severity.WARNING
        else:
            severity = Severity.NOTE
        is_blank = twin.page and not twin.pages_have_text
        said = "has a title and no text" if twin.cut.paragraphs else "is empty"
        fault = twin.place.fault(
            f"{twin.url} {said}",
            fix="Give the page some text, or do not list it." if is_blank else "",
            severity=severity,
            cause="twins are empty",
            slip=slips.FROM_SOURCE if subject.has_twins_from_source and not is_blank else "",
        )
        yield replace(fault, stands_apart=bool(is_blank))


def _is_unwritten(page: Page) -> bool:
    if len(page.html.text) >= _STUB:
        return False
    said = [text for kind, text in page.html.blocks if kind != "heading"]
    is_greeting = len(said) == 1 and word_count(said[0]) < _FEWEST_WORDS
    return is_greeting or _NOT_YET.search(page.html.text) is not None


def _is_sought(subject: SiteSubject, page: Page) -> bool:
    site = subject.site
    is_aside = page is front_page(site) or is_about_the_project(page.html.heading)
    return not (is_aside or why_not_content(site, page))

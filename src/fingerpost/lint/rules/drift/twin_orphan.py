"""An entry leads to a twin whose page is gone.

The page was removed or moved, and its old Markdown was left behind on the server, where the
link still works. Only a site whose other twins have pages is judged so, and files that are
Markdown by nature, such as `agents.md` and `SKILL.md`, are exempt. So is a twin whose text is on
a page that has no other twin, or on the page that its folder is named after.

It is a warning where the page is known to have been there: the sitemap names it, or the server
answers 410 or sends it to the home page. Otherwise the file may have been written for agents alone,
and it is a note.

Fix: if the page was removed, remove its entry and its twin. If not, publish the page.
"""

import re
from collections.abc import Iterator

from fingerpost.core import urls
from fingerpost.core.findings import Severity
from fingerpost.core.responses import Visit
from fingerpost.formats.passages import Passages, fold
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.targets import GONE, State, state_of
from fingerpost.lint.twin import Twin
from fingerpost.lint.words import spread
from fingerpost.site.site import Site

_STANDS_ALONE = re.compile(
    r"/(?:agents?|skills?|claude|readme|changelog|contributing|license|sitemap|auth)\.md$|/\.", re.I
)


@rule("twin-orphan", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    site = subject.site
    alone = [twin for twin in subject.twins if twin.page is None]
    if 2 * len(alone) > len(subject.twins) - len(alone):
        return
    for twin in alone:
        if site.scope.contains(twin.url) and not _STANDS_ALONE.search(urls.path_of(twin.url)):
            visits = site.snapshot.visit_all(urls.page_spellings(site.pages.among_pages(twin.url)))
            if all(state_of(site, visit) in GONE for visit in visits) and not _is_said(
                subject, twin
            ):
                was_there = any(_was_there(site, visit) for visit in visits)
                yield twin.place.fault(
                    f"{twin.url} is the twin of no page",
                    severity=None if was_there else Severity.NOTE,
                    cause="twins have outlived their pages" if was_there else "twins have no page",
                )


def _was_there(site: Site, visit: Visit) -> bool:
    is_retired = visit.final.status == 410 or state_of(site, visit) is State.SENT_HOME
    return is_retired or visit.requested in site.sitemaps.pages


def _is_said(subject: SiteSubject, twin: Twin) -> bool:
    """A twin may be named after its source file, or be a part of the page above it."""
    texts = spread([text for text in twin.cut.paragraphs if len(text) >= 20], 5)
    search, taken = Passages(texts), {t.page.url for t in subject.twins if t.page}
    whole = subject.site.pages.find(twin.url.rpartition("/")[0])
    free = (page for page in subject.site.pages if page.url not in taken or page is whole)
    return any(2 * len(search.held_by(fold(page.html.text))) > len(texts) for page in free)

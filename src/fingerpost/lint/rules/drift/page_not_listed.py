"""A page of the site is not in the index.

An index is either complete or curated. Under `coverage = "complete"` every page that it leaves out
is a warning, and under `"curated"` none is reported. Under `"auto"`, a page is taken to be
forgotten when the index lists four in five of the site's pages and most of that page's folder, and
the menu that leads to its neighbours leads to it too. A link in one page's text is no menu. Where
no menu is found, four in five of its neighbours must be listed. It is a warning where the page is
shown to be documentation, by a sample of code or a twin of its own, or where it alone is left out.

Other omissions make one note. Such are hidden, deprecated or very short pages, overviews of listed
pages, a page outside all listed folders, pages of one name that are left out of several folders, a
blog, and pages about the project or about llms.txt, or in a folder such as `contributing/`. So is a
page whose name or title a broken entry has, since that entry is the one to correct.

A page counts as listed through its twin, a redirect or a child index. The home page is never
expected, nor is anything that `fingerpost generate` leaves out: drafts, noindex pages, copies,
other editions, and search, cart, tag and archive pages.

Fix: add an entry for it. If it is left out on purpose, name it in this rule's `ignore`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from statistics import median

from fingerpost.core import urls
from fingerpost.core.findings import Severity
from fingerpost.core.wording import clip, counted
from fingerpost.formats.passages import fold
from fingerpost.lint import slips
from fingerpost.lint.coverage import expected_pages, forgotten_pages, is_overview, is_retired
from fingerpost.lint.extent import is_in_peripheral_part, is_peripheral
from fingerpost.lint.habit import is_the_habit
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.targets import GONE
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: Characters. A shorter page counts only where the listed ones are short too.
_LONG_ENOUGH = 1000
_ABOUT_THE_INDEX = re.compile(r"\bllms(?:-full)?\.txt")

_FOR_EACH = "Add an entry for each. If one is left out on purpose, name it in this rule's `ignore`."


@rule("page-not-listed", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    coverage, site = subject.settings.coverage, subject.site
    if coverage == "curated" or not subject.present or subject.is_briefing or subject.is_fenced:
        return
    pages = expected_pages(site)
    listed = subject.listed_pages
    unlisted = [page for page in pages if page.url not in listed]
    entries = len(pages) - len(unlisted)
    leads_nowhere = not (subject.index.links or subject.index.entries or listed)
    # `placeholder` warns of a file with no address at all.
    if coverage == "complete" or (
        leads_nowhere and not (subject.has_no_address or subject.is_its_own_text)
    ):
        forgotten = {page.url for page in unlisted}
    else:
        missed = sum(not is_peripheral(page) for page in unlisted)
        is_whole = is_the_habit(entries, entries + missed) and not subject.is_manual
        suspects = forgotten_pages(site, listed) if is_whole else set()
        usual = median([len(page.html.text) for page in pages if page.url in listed] or [0])
        names, broken = Counter(map(_name, unlisted)), _broken_entries(subject)
        forgotten = {
            page.url
            for page in unlisted
            if page.url in suspects
            and not is_retired(page)
            and names[_name(page)] == 1
            and (len(unlisted) == 1 or _is_documentation(site, page))
            and len(page.html.text) >= min(usual / 4, _LONG_ENOUGH)
            and not (_is_aside(page) or is_overview(site, page, listed))
            and broken.isdisjoint(map(fold, (_name(page), page.html.heading)))
        }
    why = "are left out, which may be meant" if entries else "have no entry of their own"
    elsewhere = sum(not site.scope.on_host(url) for url in site.listed_urls)
    if elsewhere > entries and 2 * elsewhere > len(unlisted):
        why = f"have no entry on this host, though {counted(elsewhere, 'link')} may lead to copies"
    share = f"The index lists {entries:,} of the {len(pages):,} pages expected"
    # The note quotes the first few, which should be those that a reader would miss most.
    for page in sorted(unlisted, key=lambda p: p.url not in forgotten and not _is_a_guide(p)):
        is_forgotten = page.url in forgotten
        title = clip((page.html.heading or page.html.title).strip("¤"), 80)
        yield Fault(
            f"{page.url} is not in the index",
            url=page.url,
            evidence=f"{title}\n{share}" if is_forgotten else title,
            fix=_FOR_EACH if is_forgotten and len(forgotten) > 1 else "",
            severity=None if is_forgotten else Severity.NOTE,
            cause="pages are not in the index"
            if is_forgotten
            else f"of {len(pages):,} pages {why}",
            # What has neither an entry nor a twin was skipped by whatever makes both.
            slip=slips.UNPUBLISHED_TWINS if is_forgotten and _lacks_its_twin(site, page) else "",
        )


def _is_aside(page: Page) -> bool:
    """An agent that reads the index has no need of the page that tells people about it."""
    is_about_it = _ABOUT_THE_INDEX.search(page.html.text[:300]) is not None
    return is_about_it or is_peripheral(page) or is_in_peripheral_part(page)


def _broken_entries(subject: SiteSubject) -> set[str]:
    """The folded titles and page names of the entries that lead nowhere."""
    links = (target.link for target in subject.targets if target.own and target.state in GONE)
    return {fold(name) for link in links for name in (link.title, urls.page_name(link.url))} - {""}


def _is_documentation(site: Site, page: Page) -> bool:
    return page.url in site.twins or _has_code(page)


def _is_a_guide(page: Page) -> bool:
    return _has_code(page) and not _is_aside(page)


def _has_code(page: Page) -> bool:
    return any(kind == "code" for kind, _ in page.html.blocks)


def _lacks_its_twin(site: Site, page: Page) -> bool:
    return bool(site.twins) and page.url not in site.twins


def _name(page: Page) -> str:
    return page.stem.rpartition("/")[2]

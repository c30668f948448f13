"""A page points agents to an index or a twin that is not there.

The pointer is a `<link>` element, a `Link` or `X-Llms-Txt` header, a plain link to llms.txt, or a
link such as "View as Markdown". One that leads to the twin of another page is reported too. An
agent that trusts it gets an error and may conclude that the site has no index. A missing twin is a
note where only the home page, or pages that belong in no index, such as search pages, listings of
source code, generated lists of posts and posts with no sentence, point to it. Where other twins are
missing too, all are one warning. A link in running text whose words are the path of a source file
is no pointer.

A pointer that leaves a built folder cannot be tried. It is a warning where it works with the base
path, that path is not in doubt, and the home page links to nothing else above it.

Fix: make the link lead to a file that exists, or remove it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from fingerpost.core import urls
from fingerpost.core.findings import Severity
from fingerpost.core.responses import Kind, Response
from fingerpost.core.wording import some
from fingerpost.lint import slips
from fingerpost.lint.pointers import is_in_running_text, markdown_buttons, other_page
from fingerpost.lint.prose import is_statement
from fingerpost.lint.repairs import page_meant
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.targets import State, is_one_language, is_one_version, state_of, works
from fingerpost.site.base_url import doubt_about_base
from fingerpost.site.content import front_page, why_not_content
from fingerpost.site.discovery import absence_of, advertised
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.site import Site
from fingerpost.site.twins import advertised_twin

_A_POST = re.compile(r"/(?:article|blog|posts?)/")
#: A blog's front page, a later page of it, or its posts of one author, subject or year.
_A_LIST = re.compile(
    r"/(?:articles?|blogs?|news|posts?)(?:/\d{1,4}){0,2}$|/page/\d{1,4}$"
    r"|/(?:articles?|blogs?|news|posts?)/(?:archives?|authors?|categor(?:y|ies)|tags?)(?:/|$)"
)
_NO_TWIN = "Publish the twin, or take the link to it off the page."


@rule("discovery-link", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    site = subject.site
    pointers: dict[str, list[str]] = defaultdict(list)
    responses = {page.url: page.response for page in site.pages} | {site.home.url: site.home.final}
    for page, response in responses.items():
        for url in dict.fromkeys(_pointed_to(site, response)):
            pointers[url].append(page)
    # What the index links to, or the index itself, has a finding of its own.
    known = {site.index.url, *(target.url for target in subject.targets)}
    wanted = [
        url
        for url in pointers
        if url not in known and site.scope.on_host(url) and not subject.is_excluded(url)
    ]
    dead: list[Fault] = []
    for url, visit in zip(wanted, site.snapshot.visit_all(wanted), strict=True):
        state = state_of(site, visit)
        if state in (State.UNVERIFIED, State.FORBIDDEN) or (visit.ok and not visit.final.size):
            continue
        is_deep = "/" in site.scope.relative(url)[1:]
        if is_deep and state is State.OK and "llms" in site.inspect(visit.final).heading.lower():
            continue  # a page about llms.txt, which is named after it
        # Above a folder's base there may be another site's index, or a dropped base path.
        if state is State.OUTSIDE and (
            is_one_version(site)
            or is_one_language(site)
            or not works(site, site.base_url + urls.path_of(url)[1:])
        ):
            continue
        if absence := absence_of(site, visit):
            is_twin = kind_by_name(url) is Kind.TWIN
            if is_twin and all(is_in_running_text(site, page, url) for page in pointers[url]):
                continue  # an author's link to a source file
            is_sought = any(_is_content(site, page) for page in pointers[url])
            what = "a twin" if is_twin else "an index"
            right = _with_its_base(site, url)
            fix = f"Link to {right}, which works." if right else _NO_TWIN if is_twin else ""
            is_sure = is_sought or not is_twin
            if state is State.OUTSIDE:
                absence = f"lacks the base path {urls.path_of(site.base_url)}"
                is_sure = is_sure and _is_all_that_is_there(site)
            fault = Fault(
                f"{url} is linked to, but {absence}",
                url=url,
                evidence=f"Linked from {some(pointers[url], 3)}",
                fix=fix,
                severity=None if is_sure else Severity.NOTE,
                cause=f"pointers to {what} lead nowhere",
                slip=slips.BASE_PATH if right else _slip(site, url),
            )
            dead.append(fault)
    yield from _with_their_like(dead)
    yield from _mistaken(subject, pointers)


def _with_their_like(faults: list[Fault]) -> Iterator[Fault]:
    """A missing twin that is only a note goes with those that are warned of."""
    is_warned = any(fault.fix == _NO_TWIN and fault.severity is None for fault in faults)
    for fault in faults:
        is_joined = is_warned and fault.fix == _NO_TWIN and fault.severity is Severity.NOTE
        yield replace(fault, severity=None, is_slight=True) if is_joined else fault


def _is_all_that_is_there(site: Site) -> bool:
    """Docs in a folder of a larger site have more links that lead up to it, and it has an index."""
    if doubt_about_base(site):
        return False
    links = (url for url in site.inspect(site.home.final).links if site.scope.on_host(url))
    return all(site.scope.contains(url) or kind_by_name(url) for url in links)


def _with_its_base(site: Site, url: str) -> str | None:
    mended = site.base_url + urls.path_of(url)[1:]
    return mended if not site.scope.contains(url) and works(site, mended) else None


def _slip(site: Site, url: str) -> str:
    meant = page_meant(site, url)
    return meant.shared_slip if meant else ""


def _is_content(site: Site, url: str) -> bool:
    page = site.pages.find(url)
    if page is None or page is front_page(site) or why_not_content(site, page):
        return False
    if _A_LIST.search(page.stem):
        return False
    says = (kind == "code" or is_statement(text) for kind, text in page.html.blocks)
    return not _A_POST.search(page.path) or any(says)


def _pointed_to(site: Site, response: Response) -> Iterator[str]:
    yield from advertised(site, response, Kind.INDEX)
    yield from advertised(site, response, Kind.BUNDLE)
    links = site.inspect(response).links
    yield from (url for url in links if url.endswith(("/llms.txt", "/llms-full.txt")))
    yield from _offered_as_twin(site, response)


def _offered_as_twin(site: Site, response: Response) -> Iterator[str]:
    if twin := advertised_twin(site, response):
        yield twin
    yield from markdown_buttons(site, response)


def _mistaken(subject: SiteSubject, pointers: dict[str, list[str]]) -> Iterator[Fault]:
    site = subject.site
    for twin, pages in pointers.items():
        if kind_by_name(twin) is not Kind.TWIN or not site.snapshot.has(twin):
            continue
        for page in filter(None, map(site.pages.find, pages)):
            is_own = urls.page_key(page.url) in urls.page_keys(twin)
            if not is_own and (owner := other_page(site, page, twin)):
                yield Fault(
                    f"{page.url} offers the Markdown of another page: {twin}",
                    url=page.url,
                    evidence=f"It is the twin of {owner.url}",
                    fix="Link each page to its own twin.",
                    cause="pages offer the twin of another page as their Markdown",
                    key="another page",
                )

"""A link, an image or a pointer inside a twin or llms-full.txt leads nowhere.

Converters rewrite links to `.md` files that are never written, keep the paths that images had among
the sources, and leave the base path out of the `Source:` line or the pointer to llms.txt. A twin's
`Source:` that names another page is reported too, and so are source lines that give the site's
paths on a host that it names nowhere else. That is a note if the host is named after the project.
Only the site's own addresses are tried, 2,000 at most. One that names a page of the site on
localhost is wrong on sight. An address that the HTML page has too is the page's fault and not the
copy's. It is a warning where the link leads into a folder that the build has or to a source such as
`setup.qmd`, or a page of that name is found elsewhere. One that only llms-full.txt has needs such a
page, or other dead links beside it.

A relative link works from its page, and breaks when the text is joined into llms-full.txt. That is
a note, since the page that it names is in the same file, and so is a link from the root to a source
file among such links. So is an image, which few agents fetch,
a link in a twin that is the page's source as it was written, and a link that only the home page's
twin has, where the index does not list that. The fix names an address only where that was found.
A link to a numbered source file, such as `03-setup.md` for the page `setup`, is a warning.

These are a note unless others are dead too: a logo's link, a made-up address such as
`path/to/page`, a link in the twin of a page such as the search's, and a page's link to `/name` at
the root of a host, where another project's site may be.

Fix: make the link lead to an address that exists, or remove it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from fingerpost.core import urls
from fingerpost.core.findings import Severity
from fingerpost.core.wording import clip, some
from fingerpost.formats.html import base_of, parse_tree
from fingerpost.formats.passages import fold
from fingerpost.lint import slips
from fingerpost.lint.addresses import is_internal
from fingerpost.lint.copies import Copy
from fingerpost.lint.extent import is_peripheral
from fingerpost.lint.habit import is_the_habit
from fingerpost.lint.references import Reference, references_in
from fingerpost.lint.repairs import BASE_LEFT_OUT, NO_TWIN, Repair, namesake, page_meant
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.targets import (
    State,
    is_disowned,
    is_in_another_edition,
    is_one_language,
    state_of,
    works,
)
from fingerpost.site.content import is_housekeeping, why_not_content
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.refusals import describe_failure
from fingerpost.site.site import Site

_MOST_TRIED, _MOST_IMAGES = 2_000, 100
_MANY_SOURCES = 3
_IN_ANY_HOST = ("www", "doc", "docs")
_BROKEN = (State.DEAD, State.SOFT_404)
#: A download or a data file may be added when the site is deployed.
_A_PAGE = re.compile(r"/[^./]*$|\.(?:html?|mdx?|[qr]md|rst)$", re.I)
_NUMBERED = re.compile(r"/(\d{1,4}[-_]([^/]{1,200}))\.mdx?$")
_IN_THE_SOURCE = "Correct the link in the page's source."
_DEAD_LINKS = "links in the Markdown copies lead nowhere"
_A_DOWNLOAD = re.compile(r"\.(?!html)\w{2,4}\.md$")
_NEVER_SERVED = re.compile(r"\.(?:[qr]md|mdx)$", re.I)
_A_SOURCE = re.compile(r"\.mdx?$")
#: Another site's address, written with no scheme and so read as a path.
_HOST_AS_FOLDER = re.compile(r"/((?:[\w-]{1,63}\.){1,4}(?:com|org|net|edu|gov|io))/")
_A_TOP_NAME = re.compile(r"/[^./]{1,200}")
#: What stands for any address, on a page that shows how a link is written.
_MADE_UP = re.compile(r"path/to/|(?:^|/)(?:foo|bar|baz|x{3,9}|url|link)(?:$|[./])", re.I)
#: For each URL, the first copy that has it.
_Found = dict[str, tuple[Copy, Reference]]
_VERBS = {"link": "links to", "image": "shows the image", "pointer": "points to"}


@rule("copy-link", Severity.WARNING, by_key_alone=True)
def check(subject: SiteSubject) -> Iterator[Fault]:
    faults = list(_faults(subject))
    grave = [fault for fault in faults if fault.severity is None and fault.cause == _DEAD_LINKS]
    authors = [fault for fault in grave if fault.fix == _IN_THE_SOURCE]
    if not 1 < len(authors) < len(grave):
        return iter(faults)
    # The links that the finding quotes may all be of the other kind.
    fix = f"{_IN_THE_SOURCE[:-1]}, as for {authors[0].leads_to} in {authors[0].url}."
    named = set(map(id, authors))
    return (replace(fault, fix=fix) if id(fault) in named else fault for fault in faults)


def _faults(subject: SiteSubject) -> Iterator[Fault]:
    site = subject.site
    found: _Found = {}
    others: dict[str, dict[str, None]] = defaultdict(dict)
    aside = [twin for twin in subject.twins if subject.is_unlisted_home(twin)]
    twins = [twin for twin in subject.twins if twin not in aside]
    for copy in [*twins, *([subject.bundle] if subject.bundle else []), *aside]:
        for one in references_in(copy):
            if found.setdefault(one.url, (copy, one))[0] is not copy and copy is not subject.bundle:
                others[one.url][copy.url] = None
            if one.kind == "source" and copy is not subject.bundle:
                yield from _other_page(subject, copy, one)
    known = _known(subject, found)
    ours = [url for url in found if url not in known and _is_ours(subject, url)]
    images = [url for url in ours if found[url][1].kind == "image"]
    shown = _shown_images([found[url][0] for url in images])
    wanted = [url for url in ours if found[url][1].kind != "image" and not urls.is_asset(url)]
    wanted = wanted[:_MOST_TRIED] + [url for url in images if url not in shown][:_MOST_IMAGES]
    copied = _copied_from_sources(subject, found)
    for url, visit in zip(wanted, site.snapshot.visit_all(wanted), strict=True):
        copy, one = found[url]
        # A file that is not text says nothing of being missing, so its status is all there is.
        is_image = one.kind == "image" and visit.ok and not visit.final.is_html
        state = State.OK if is_image else state_of(site, visit)
        is_broken = state in _BROKEN or (state is State.OUTSIDE and _has_strayed(site, one))
        if is_broken and not _is_a_sample(copy, one):
            is_outside = state is State.OUTSIDE
            why = "" if is_outside else describe_failure(site, visit) or "is a soft 404"
            is_joined = copy is subject.bundle and (one.is_relative or is_outside)
            is_joined = (is_joined or url in copied) and not _names_a_source(site, one)
            fault = _dead(site, copy, one, why, is_joined=is_joined)
            # The bundle may hold old versions, whose pages were not read and are edited no more.
            if copy is subject.bundle and len(site.editions.names("version")) > 1:
                fault = replace(fault, is_slight=True)
            if url in others:
                also = f"The link is also in {some(list(others[url]))}"
                fault = replace(
                    fault,
                    message=f"{fault.message} (in {len(others[url]) + 1:,} twins)",
                    evidence=f"{fault.evidence}\n{also}".strip(),
                )
            is_minor = copy in aside or copy.cut.is_source
            yield replace(fault, severity=Severity.NOTE) if is_minor else fault
    yield from _dead_on_the_page_too(subject, {url: found[url] for url in found if url in known})
    yield from _sources_elsewhere(subject, found)
    for url, (copy, _) in found.items():
        if url not in known and not site.scope.on_host(url) and is_internal(urls.host_of(url)):
            path = urls.path_of(url)
            if path != "/" and site.pages.find(urls.origin_of(site.base_url) + path):
                message = f"{copy.url} links to {clip(url, 120)}, which no agent can reach"
                cause = "links name a private host"
                fix, slip = "Link to the site's public address.", slips.WRONG_ORIGIN
                yield Fault(message, url=copy.url, fix=fix, cause=cause, key=url, slip=slip)


def _sources_elsewhere(subject: SiteSubject, found: _Found) -> Iterator[Fault]:
    """Source lines that give this site's paths on a host that it names nowhere else."""
    site = subject.site
    sources = [url for url, (_, one) in found.items() if one.kind == "source"]
    origins = Counter(urls.origin_of(url) for url in sources if not site.scope.on_host(url))
    for origin, times in origins.most_common(1):
        host, here = urls.host_of(origin), urls.origin_of(site.base_url)
        named = [url for url in sources if url.startswith(f"{origin}/")]
        ours = [url for url in named if site.pages.find(here + urls.path_of(url))]
        is_all = len(ours) >= _MANY_SOURCES and is_the_habit(len(ours), len(sources))
        if not is_all or is_internal(host) or host in subject.index.text:
            return
        is_foreign = is_disowned(site, host) and not _shares_a_name(subject, host)
        copy, one = found[ours[0]]
        where = copy.url if copy is subject.bundle else "the Markdown copies"
        yield Fault(
            f"{times:,} source lines in {where} name {origin}, and not this site",
            url=copy.url,
            evidence=f"{one.href} stands for {here}{urls.path_of(one.url)}",
            fix=f"Write {here} in place of {origin}, in whatever writes these lines.",
            severity=None if is_foreign or urls.is_stand_in(host) else Severity.NOTE,
            key=f"sources on {host}",
            slip=slips.WRONG_ORIGIN,
        )


def _shares_a_name(subject: SiteSubject, host: str) -> bool:
    """A host that is named after the project may be its mirror, or its public address."""
    own = fold(f"{subject.site.base_url} {subject.index.title}")
    words = re.split(r"[.-]", host.rpartition(".")[0])
    return any(word in own for word in words if len(word) > 2 and word not in _IN_ANY_HOST)


def _copied_from_sources(subject: SiteSubject, found: _Found) -> set[str]:
    """The bundle's links to pages' source files, where most of those are relative and so a note."""
    named = [one for copy, one in found.values() if copy is subject.bundle]
    named = [one for one in named if "://" not in one.href and _A_SOURCE.search(one.url)]
    if 2 * sum(one.is_relative for one in named) <= len(named):
        return set()
    return {one.url for one in named if subject.site.pages.find(one.url)}


def _dead_on_the_page_too(subject: SiteSubject, found: _Found) -> Iterator[Fault]:
    """Those that the crawl saw fail. A folder that has no page here may be built apart."""
    site, listed = subject.site, {target.url for target in subject.targets}
    built = {site.scope.top_of(page.url) for page in site.pages}
    for url, (copy, one) in found.items():
        is_page = one.kind == "link" and _A_PAGE.search(urls.path_of(url))
        is_tried = is_page and url not in listed and site.snapshot.has(url)
        if is_tried and site.scope.contains(url) and not subject.is_excluded(url):
            if site.snapshot.visit(url).final.status != 404 or _is_a_sample(copy, one):
                continue
            path = site.scope.relative(url)
            is_built = site.scope.top_of(url) in built or "/" not in path[1:]
            meant = page_meant(site, url) or namesake(site, url, is_built=is_built)
            right = meant.url if meant else _less_its_edition(site, path)
            holders = _pages_with(site, url)
            own = [page for page in holders if page in copy.pages] or holders
            foreign = _as_foreign(path)
            is_sure = is_built or right or foreign or _is_to_a_source(one)
            where = own[0].url if own else "the pages"
            is_doubtful = copy is subject.bundle or _is_made_up(one) or _may_be_another_site(one)
            said = "A page of that name is" if meant else "Less its language and version, it is"
            if right and _differs_in_case(url, right):
                said = "With other capitals, it is"
            evidence = [f"{said} at {right}"] * bool(right)
            evidence += [f"The link is on {some([p.url for p in holders])}"] * (len(holders) > 1)
            yield Fault(
                f"{copy.url} links to {clip(one.href, 120)}, which is dead on {where} too",
                url=copy.url,
                fix=foreign or _IN_THE_SOURCE,
                evidence="\n".join(evidence),
                severity=None if is_sure else Severity.NOTE,
                cause=_DEAD_LINKS,
                is_slight=all(map(is_peripheral, own)) or (is_doubtful and not right),
                leads_to=url,
                stands_apart=True,
                key=url.removeprefix(urls.origin_of(url)),
            )


def _is_to_a_source(one: Reference) -> bool:
    """The build turns such a link into a page's address, and leaves it only if it finds no file."""
    return one.is_relative and _NEVER_SERVED.search(urls.path_of(one.url)) is not None


def _may_be_another_site(one: Reference) -> bool:
    """At the root of a host, `/name` may be another project's, as `/name/` may."""
    return not one.is_relative and _A_TOP_NAME.fullmatch(urls.path_of(one.url)) is not None


def _differs_in_case(url: str, other: str) -> bool:
    one, two = urls.page_stem(url), urls.page_stem(other)
    return one != two and one.lower() == two.lower()


def _as_foreign(path: str) -> str:
    """The fix for another site's address that was read as a path on this one."""
    if ":/" in path:
        return "Correct the link in the page's source: other words come ahead of its address."
    host = _HOST_AS_FOLDER.search(path)
    return f"Write https:// ahead of {host[1]} in the page's source." if host else ""


def _pages_with(site: Site, url: str) -> list[Page]:
    def by_link() -> dict[str, list[Page]]:
        pages: dict[str, list[Page]] = defaultdict(list)
        for page in site.pages:
            for link in set(page.html.links):
                pages[link].append(page)
        return pages

    return site.derive("pages by link", by_link).get(url, [])


def _less_its_edition(site: Site, path: str) -> str | None:
    """The page that `/en/latest/…` meant, on a site that has since given up its editions."""
    _, language, version, *rest = [*path.split("/"), "", ""]
    names = zip((language, version), FOLDER_NAMES.values(), strict=True)
    if site.editions.listed or not all(pattern.fullmatch(name) for name, pattern in names):
        return None
    page = site.pages.find(site.base_url + "/".join(rest[:-2]))
    return page.url if page else None


def _names_a_source(site: Site, one: Reference) -> bool:
    """The build took the number off the file's name, so the link works from no page either."""
    found = _NUMBERED.search(urls.path_of(one.url))
    if not found:
        return False
    names = site.derive("page names", lambda: {p.stem.rpartition("/")[2] for p in site.pages})
    return found[2] in names and found[1] not in names


def _has_strayed(site: Site, one: Reference) -> bool:
    """A folder cannot show what is outside it, but a path that names one of its pages is astray."""
    if is_in_another_edition(site, one.url):
        return False
    if one.href.startswith("."):
        return True
    is_path = one.href.startswith("/") and not one.href.startswith("//")
    above = urls.folder_of(site.base_url.rstrip("/"))
    if is_one_language(site) and one.url.startswith(above):
        return False
    meant = page_meant(site, one.url) if is_path else None
    return meant is not None and meant.slip.startswith(BASE_LEFT_OUT)


def _dead(site: Site, copy: Copy, one: Reference, why: str, *, is_joined: bool) -> Fault:
    """There is no `why` for an address outside the folder, which could not be tried."""
    what = "images" if one.kind == "image" else "links"
    verb = _VERBS.get(one.kind, "gives its source as")
    meant = None if is_joined or one.kind == "image" else _meant(site, copy, one)
    fix = f"Have the copy link to {meant.url}, which works." if meant else ""
    page = site.pages.find(meant.url) if meant and meant.slip == NO_TWIN else None
    if meant and meant.slip.startswith(BASE_LEFT_OUT):
        fix = f"Put {urls.path_of(site.base_url)} ahead of the link's path: {meant.url} works."
    elif page and site.twins and page.url not in site.twins and not why_not_content(site, page):
        linked = _as_linked(site, page, one.url)
        fix = f"Publish a twin of {linked}, or have the copy link to that page."
    elif site.scope.contains(one.url) and (foreign := _as_foreign(site.scope.relative(one.url))):
        fix = foreign
    elif one.kind == "image":
        fix = "Write the address that the image has on the built page."
    elif len(copy.pages) == 1 and f'="{one.href}"'.encode() in copy.pages[0].response.body:
        fix = fix or _IN_THE_SOURCE
    elif one.is_relative and not (site.scope.contains(one.url) or _A_PAGE.search(one.url)):
        fix = fix or "Write the file's whole address, such as the one in its repository."
    elif _names_a_source(site, one):
        fix = fix or "Write the page's address in place of its file's name."
    seen = f"{one.url} {why or f'is outside {site.base_url}'}"
    return Fault(
        f"{copy.url} {verb} {clip(one.href, 120)}, which leads "
        + ("nowhere" if why else "out of the site"),
        url=copy.url,
        evidence="" if (one.href, why) == (one.url, "answers 404") else seen,
        fix=fix,
        severity=Severity.NOTE if is_joined or one.kind == "image" else None,
        cause=f"relative links lead nowhere from {copy.url}"
        if is_joined
        else f"{what} in the Markdown copies lead nowhere",
        key=one.url.removeprefix(urls.origin_of(one.url)),
        slip=meant.shared_slip if meant else "",
        leads_to=one.url,
        is_slight=_is_made_up(one) or _is_of_the_frame(site, copy, one),
    )


def _is_made_up(one: Reference) -> bool:
    return _MADE_UP.search(one.href) is not None


def _is_of_the_frame(site: Site, copy: Copy, one: Reference) -> bool:
    """A logo's link, or one in the twin of a page such as the search's, leads nobody astray."""
    is_home = one.url in (f"{site.base_url}.md", f"{urls.origin_of(one.url)}/.md")
    is_logo = one.kind == "link" and (is_home or one.label.startswith("!["))
    return is_logo or (len(copy.pages) == 1 and is_housekeeping(copy.pages[0].stem))


def _as_linked(site: Site, page: Page, twin_url: str) -> str:
    """The page's address in the folder that the link names, which may have an alias."""
    is_alias = site.scope.contains(twin_url) and urls.looks_like_twin(twin_url)
    is_alias = is_alias and site.scope.top_of(twin_url) != site.scope.top_of(page.url)
    spellings = urls.page_spellings(twin_url) if is_alias else ()
    return next((url for url in spellings if works(site, url)), page.url)


def _meant(site: Site, copy: Copy, one: Reference) -> Repair | None:
    """A twin may keep links that are relative to its page, or to the page's source file."""
    pages = [page.url for page in copy.pages[:1] if one.is_relative]
    beside = [urls.resolve(at, one.href) for url in pages for at in (url, url.rstrip("/"))]
    found = (page_meant(site, url) or _as_it_is(site, url) for url in beside if url)
    meant = page_meant(site, one.url) or next(filter(None, found), None)
    meant = meant or _as_on_the_page(site, copy, one)
    if not meant and one.url.endswith(".md/"):
        return _as_it_is(site, one.url[:-1])
    if not meant and _A_DOWNLOAD.search(one.url) and _is_there(site, one.url.removesuffix(".md")):
        return Repair(one.url.removesuffix(".md"), "add .md to the name of a file", False)
    if not meant and site.scope.contains(one.url):
        _, top, below = [*site.scope.relative(one.url).split("/", 2), ""][:3]
        # The default language has no folder of its own.
        is_language = below and FOLDER_NAMES["language"].fullmatch(top)
        if is_language and not works(site, f"{site.base_url}{top}/"):
            return _as_it_is(site, site.base_url + below)
    return meant


def _is_there(site: Site, url: str) -> bool:
    visit = site.snapshot.visit(url)
    return visit.ok and not visit.final.is_html


def _as_on_the_page(site: Site, copy: Copy, one: Reference) -> Repair | None:
    """Where the page's one link with the same words leads."""
    if len(copy.pages) != 1 or not (words := fold(one.label)):
        return None
    page = copy.pages[0]

    def by_words() -> dict[str, set[str]]:
        tree, found = parse_tree(text_of(page.response)), defaultdict(set)
        base = base_of(tree, page.url)
        for link in tree.css(":is(p, li, td) a[href]:not(nav a, aside a)"):
            found[fold(link.text())].add(urls.resolve(base, link.attrs.get("href") or "") or "")
        return found

    found = site.derive(("links by their words", page.url), by_words).get(words, set())
    return _as_it_is(site, min(found)) if len(found) == 1 else None


def _as_it_is(site: Site, url: str) -> Repair | None:
    page = site.pages.find(url)
    twin = site.twins.get(page.url) if page else None
    return Repair(twin.url if twin else page.url, "are relative to a page", False) if page else None


def _is_a_sample(copy: Copy, one: Reference) -> bool:
    """Code that is only indented may look like a link. Its page then shows it as it is written."""
    return one.href in copy.addresses_shown


def _other_page(subject: SiteSubject, twin: Copy, source: Reference) -> Iterator[Fault]:
    named = subject.site.pages.find(source.url)
    if named and twin.pages and named is not twin.pages[0]:
        own = twin.pages[0]
        if own.html.canonical != named.url and own.html.heading != named.html.heading:
            yield Fault(
                f"{twin.url} gives its source as {clip(source.href, 120)}, which is another page",
                url=twin.url,
                evidence=f"Its page is {own.url}",
                fix="Give its own page as its source.",
                cause="twins give another page as their source",
                key=f"source of {urls.path_of(twin.url)}",
            )


def _known(subject: SiteSubject, found: Collection[str]) -> set[str]:
    """The addresses that are not the copies' to answer for, or that are known to work."""
    site = subject.site
    known = {url for page in site.pages for url in page.html.links}
    known.update(target.url for target in subject.targets)
    # The page links to `gone.html` where its twin links to `gone.md`.
    keys = {urls.page_key(url) for url in known if site.scope.on_host(url)} if found else set()
    known.update(page.url for page in site.pages)
    new = [url for url in found if url not in known]
    return known | {url for url in new if urls.page_key(url) in keys and _is_gone(subject, url)}


def _shown_images(copies: list[Copy]) -> set[str | None]:
    """The addresses of the images on the pages of these copies."""
    shown: set[str | None] = set()
    for page in {page.url: page for copy in dict.fromkeys(copies) for page in copy.pages}.values():
        tree = parse_tree(text_of(page.response))
        base = base_of(tree, page.url)
        shown.update(urls.resolve(base, img.attrs.get("src") or "") for img in tree.css("img[src]"))
    return shown


def _is_gone(subject: SiteSubject, url: str) -> bool:
    """Whether the page of a twin's address is missing, or is no page of this site."""
    site = subject.site
    if not (_is_ours(subject, url) and urls.looks_like_twin(url)) or site.pages.find(url):
        return False
    if not site.scope.contains(url):
        return True
    asked = [site.snapshot.visit(at) for at in urls.page_spellings(url) if site.snapshot.has(at)]
    return bool(asked) and not any(map(site.exists, asked))


def _is_ours(subject: SiteSubject, url: str) -> bool:
    return subject.site.scope.on_host(url) and not subject.is_excluded(url)

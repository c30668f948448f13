"""Find a page's Markdown twin, in as few requests as its site allows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping

from fingerpost.core import urls
from fingerpost.core.generators.files import TWINS_APART
from fingerpost.core.responses import Accept, Kind, Response, Visit
from fingerpost.formats.passages import fold
from fingerpost.site.discovery import IndexedSite, is_twin_of_its_folder
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page, Pages, is_source

_TRIED = 4
#: How many folders down a tree of twins may start.
_DEEPEST = 2


def advertised_twin(site: IndexedSite, response: Response) -> str | None:
    for link in site.relations(response):
        # Some sites announce their llms.txt in the very same way.
        is_below = link.url == urls.bare_page(response.url) + "/llms.txt"
        is_own = kind_by_name(link.url) in (Kind.TWIN, None) or (
            is_below and not _is_root(site, response.url)
        )
        if "alternate" in link.rel and "markdown" in link.type and is_own:
            return site.scope.own(link.url)
    return None


def is_twin(site: IndexedSite, visit: Visit) -> bool:
    """Text, not the site's HTML or its answer to any address. It may be empty."""
    response = visit.final
    if not visit.ok or response.is_html:
        return False
    return not site.answers_as_missing(visit) or response.size == 0


def negotiates(site: IndexedSite) -> bool:
    """Whether pages answer `Accept: text/markdown` with Markdown. A few are tried."""
    if not site.snapshot.origin.has_real_headers:
        return False
    links = site.inspect(site.home.final).links
    known = [url for url in site.sitemaps.pages or links if site.scope.contains(url)]
    pages = [url for url in known if kind_by_name(url) is None and site.may_fetch(url)]
    tried = [site.home_url, *pages[len(pages) // 6 :: max(1, len(pages) // 3)][:3]]
    visits = site.snapshot.visit_all(tried, Accept.MARKDOWN)
    return any(is_negotiated(visit) for visit in visits)


def is_negotiated(visit: Visit) -> bool:
    types = ("text/markdown", "text/x-markdown", "text/plain")
    return visit.ok and not visit.final.is_html and visit.final.content_type in types


def find_twins(site: IndexedSite, pages: Pages) -> dict[str, Visit]:
    """Twins at URLs of their own, by page URL: advertised, then listed, then guessed."""
    listed = _listed_twins(site, pages)
    found: dict[str, Visit] = {}

    def attempt(guesses: dict[str, str | None]) -> None:
        wanted = {page: url for page, url in guesses.items() if url and page not in found}
        for page, visit in zip(wanted, site.snapshot.visit_all(wanted.values()), strict=True):
            owner = pages.find(visit.url)
            is_index = kind_by_name(visit.url) is Kind.INDEX
            if is_index and not is_twin_of_its_folder(site, visit.final):
                continue
            if is_twin(site, visit) and (owner is None or owner.url == page):
                found[page] = visit

    attempt({page.url: advertised_twin(site, page.response) for page in pages})
    attempt({page.url: listed.get(page.url) for page in pages})
    for in_folder in (True, False):
        shaped = [p.url for p in pages if urls.page_key(p.url).endswith("/") == in_folder]
        shaped = [url for url in shaped if urls.page_key(url) != "/"]
        # A site spells its twins in one way or two, so a few pages show which to try on the rest.
        tried: set[int] = set()
        for _ in range(2):
            if not (untried := _spellings_of(shaped, found, tried)):
                sample = _sample(site, pages, [url for url in shaped if url not in found])
                for guesses in zip(*map(urls.twin_spellings, sample), strict=True):
                    attempt(dict(zip(sample, guesses, strict=True)))
                untried = _spellings_of(shaped, found, tried)
            if not untried:
                break
            for spelling in untried:
                attempt({url: urls.twin_spellings(url)[spelling] for url in shaped})
            tried.update(untried)
    for root in (page.url for page in pages if urls.page_key(page.url) == "/"):
        for url in urls.twin_spellings(root):
            attempt({root: url})
    _try_apart(site, pages, found, attempt)
    return found


def _sample(site: IndexedSite, pages: Pages, among: list[str]) -> list[str]:
    sample = among[:: max(1, len(among) // _TRIED)][:_TRIED]
    # A large reference with no twins can crowd the guides out of the sample.
    offered = {page.url for url in site.listed_urls if (page := pages.find(url))}
    guides = [url for url in among if url in offered]
    if guides and offered.isdisjoint(sample[1:]):
        sample.append(guides[len(guides) // 2])
    return sample


def _spellings_of(pages: list[str], found: Mapping[str, Visit], tried: set[int]) -> list[int]:
    """The places in `twin_spellings` of those that these pages' twins have, commonest first."""
    spellings = Counter(
        options.index(found[url].requested)
        for url in pages
        if url in found and found[url].requested in (options := urls.twin_spellings(url))
    )
    return [spelling for spelling, _ in spellings.most_common() if spelling not in tried]


def twin_folders(site: IndexedSite, pages: Pages) -> dict[str, str]:
    """The folders with no page whose listed twins, less that folder, are those of the pages."""
    listed = (site.scope.own(url) for url in site.listed_urls if site.scope.contains(url))
    alone = [url for url in listed if urls.looks_like_twin(url) and pages.find(url) is None]
    paired: dict[tuple[str, str], list[tuple[str, Page]]] = defaultdict(list)
    for url in filter(site.may_fetch, dict.fromkeys(alone)):
        above, rest = site.base_url, site.scope.relative(url)[1:]
        for _ in range(min(_DEEPEST, rest.count("/"))):
            name, _, rest = rest.partition("/")
            if page := pages.find(above + rest):
                paired[f"{above}{name}/", above].append((url, page))
            above += f"{name}/"
    found: dict[str, str] = {}
    for (folder, above), pairs in paired.items():
        is_most = 2 * len(pairs) > sum(url.startswith(folder) for url in alone)
        if is_most and not any(page.url.startswith(folder) for page in pages):
            sample = pairs[:: max(1, len(pairs) // _TRIED)][:_TRIED]
            if 2 * sum(_holds(site.snapshot.visit(url), p) for url, p in sample) >= len(sample):
                found[folder] = above
    return found


def flat_twins(site: IndexedSite, pages: Pages) -> dict[str, Page]:
    """The listed twins that are named as `a/b-c.md` is for `a/b/c/`, each with its page."""
    listed = (url for url in site.listed_urls if site.scope.contains(url))
    alone = [url for url in listed if urls.looks_like_twin(url) and pages.find(url) is None]
    by_name = defaultdict(list)
    for page in pages if alone else ():
        by_name[urls.page_stem(page.url).replace("/", "-")].append(page)
    found = {}
    for url in filter(site.may_fetch, alone):
        named = by_name[urls.page_stem(site.scope.own(url)).replace("/", "-")]
        if len(named) == 1 and is_twin(site, visit := site.snapshot.visit(url)):
            title = fold(named[0].html.heading)
            if _holds(visit, named[0]) or (title and title in fold(text_of(visit.final)[:500])):
                found[url] = named[0]
    return found


def _listed_twins(site: IndexedSite, pages: Pages) -> dict[str, str]:
    listed: dict[str, str] = {}
    for url in site.listed_urls:
        page, own = pages.find(url), pages.among_pages(site.scope.own(url))
        if url in site.twins_named_as_indexes and page:
            listed[page.url] = url
        elif kind_by_name(url) is not Kind.TWIN or is_source(url):
            continue
        elif page and urls.page_key(page.url) in urls.page_keys(own):
            listed[page.url] = url
        elif page and url in pages.flat_twins:
            listed.setdefault(page.url, url)
        elif page is None and site.scope.on_host(url) and site.may_fetch(url):
            page = pages.find_by_tail(url)
            if page and _holds(site.snapshot.visit(url), page):
                listed.setdefault(page.url, url)
    return listed


def _holds(visit: Visit, page: Page) -> bool:
    """Whether a text has one of the page's three longest paragraphs, or their openings."""
    prose = sorted((b.text for b in page.html.blocks if b.kind == "paragraph"), key=len)[-3:]
    text = fold(text_of(visit.final)) if visit.ok else ""
    return any(fold(each)[:60] in text for each in prose)


def _try_apart(
    site: IndexedSite,
    pages: Pages,
    found: Mapping[str, Visit],
    attempt: Callable[[dict[str, str | None]], None],
) -> None:
    """Twins under a prefix: where the known ones are, or where generators keep them."""
    stems = {
        page.url: stem
        for page in pages
        if (stem := urls.page_key(page.path).strip("/")) and "?" not in stem
    }
    below = {url: site.scope.relative(found[url].requested)[1:] for url in stems if url in found}
    habits = Counter(
        (before, after)
        for url, twin in below.items()
        for before, stem, after in [twin.rpartition(stems[url])]
        if stem and "://" not in before and (before or after == "/llms.txt")
    )
    sample = list(stems)[len(stems) // 4 :: max(1, len(stems) // 2)][:2]
    for before, after in [habit for habit, _ in habits.most_common(1)] if below else TWINS_APART:
        guesses: dict[str, str | None] = {
            url: f"{site.base_url}{before}{stem}{after}" for url, stem in stems.items()
        }
        attempt({url: guesses[url] for url in sample})
        if below or any(url in found for url in sample):
            attempt(guesses)
            break


def _is_root(site: IndexedSite, url: str) -> bool:
    roots = (site.base_url + each.root[1:] for each in site.editions.listed)
    return urls.bare_page(url) + "/" in (site.base_url, *roots, urls.folder_of(site.index.url))

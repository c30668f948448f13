"""The Markdown twins that we write: where each goes, and what it says."""

from collections import Counter
from collections.abc import Collection, Sequence

from fingerpost.core import urls
from fingerpost.core.parallel import map_on_cores
from fingerpost.generation.folder import is_savable, path_below
from fingerpost.generation.markdown.check.doubts import Doubt
from fingerpost.generation.markdown.page import PageMarkdown, page_as_markdown
from fingerpost.generation.markdown.repeats import sample_of
from fingerpost.generation.markup import href
from fingerpost.generation.selection import twin_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site
from fingerpost.site.twins import advertised_twin, is_twin

#: So many sampled pages of a template must fail, for that to say anything of its others.
_FEWEST = 5
#: What follows the title in each twin of ours.
LINK_BACK = "\n\n> Index of this site: [llms.txt]"


def twin_text(site: Site, page: Page, index_url: str) -> str:
    """The link back stands under the title, where a reader who stops early still sees it."""
    title, _, rest = markdown_of(site, page).partition("\n")
    return f"{title}{LINK_BACK}({href(index_url)})\n{rest}"


def markdown_of(site: Site, page: Page) -> str:
    """The page's main text, from its title on. A twin and the bundle share one conversion."""
    return _converted(site, [page])[page.url].text


def doubt_of(site: Site, page: Page) -> Doubt | None:
    own = _converted(site, [page])[page.url]
    if own.doubt:
        return own.doubt
    fails = site.derive(f"template {own.template}", lambda: _mostly_fails(site, own.template))
    return Doubt("most pages like it fail") if fails else None


def _mostly_fails(site: Site, template: str) -> bool:
    """Where the check fails most pages of a template, it has likely missed a fault in the rest."""
    sample = sample_of(site)
    failed = passed = 0
    for done, page in enumerate(sample):
        if failed + len(sample) - done < max(_FEWEST, 2 * passed):  # the rest cannot change it
            break
        each = _converted(site, [page])[page.url]
        if each.template == template:
            passed += not each.doubt
            failed += bool(each.doubt and each.doubt.is_of_markup)
    return failed >= max(_FEWEST, 2 * passed)


def trusted_pages(site: Site, pages: Sequence[Page]) -> list[Page]:
    """Those whose Markdown can stand for them. A wrong twin is worse than none."""
    _converted(site, pages)  # all at once, on every core
    return [page for page in pages if not doubt_of(site, page)]


def _converted(site: Site, pages: Sequence[Page]) -> dict[str, PageMarkdown]:
    """All that have been converted so far, these among them, by page URL."""
    done = site.derive("markdown", dict[str, PageMarkdown])
    new = [page for page in pages if page.url not in done]
    converted = map_on_cores(lambda page: page_as_markdown(site, page), new)
    done.update(zip((page.url for page in new), converted, strict=True))
    return done


def missing_twins(site: Site, pages: Sequence[Page], ours: Collection[str] = ()) -> dict[str, str]:
    """Where to write a twin for each page that has none, by page URL.

    `ours` were written by an earlier run, and are written again.
    """
    places = twin_places(site, pages, ours)
    # Twins are looked for on a sample of the pages, so the owner's may have gone unseen.
    unknown = [url for url in places.values() if url not in ours]
    visits = zip(unknown, site.snapshot.visit_all(unknown), strict=True)
    unseen = {url for url, visit in visits if is_twin(site, visit)}
    return {page: url for page, url in places.items() if url not in unseen}


def twin_places(site: Site, pages: Sequence[Page], ours: Collection[str] = ()) -> dict[str, str]:
    """For the pages with no known twin: an address that is spelled as the site's others are."""
    known = ((page, twin_of(site, page)) for page in site.twins)
    theirs = {page: twin.url for page, twin in known if twin and twin.url not in ours}
    habits = Counter(
        (urls.page_key(page).endswith("/"), spellings.index(twin))
        for page, twin in theirs.items()
        if twin in (spellings := urls.twin_spellings(page)) and urls.page_key(page) != "/"
    )
    found: dict[str, str] = {}
    taken = set(theirs.values())
    for page in pages:
        if page.url in theirs or "?" in page.url or not page.url.startswith(site.base_url):
            continue
        if all(kind == "heading" for kind, _ in page.html.blocks):  # a frame, or a canvas
            continue
        spellings, in_folder = urls.twin_spellings(page.url), urls.page_key(page.url).endswith("/")
        habitual = (n for (shape, n), _ in habits.most_common() if shape == in_folder)
        usual = [spellings[n] for n in habitual if page.path != "/" and n < len(spellings)]
        proposed = [url for url in spellings if url.endswith("/index.md") == in_folder]
        # The page may point at a twin that the build then failed to write.
        promised = advertised_twin(site, page.response)
        options = [url for url in spellings if url == promised] + usual + proposed
        free = (url for url in options if url not in taken and _can_be_written(site, url))
        if url := next(free, None):
            found[page.url] = url
            taken.add(url)
    placed = [page for page in pages if page.url in found]
    return {page.url: found[page.url] for page in trusted_pages(site, placed)}


def withdrawn_twins(site: Site, places: Collection[str], ours: Collection[str]) -> dict[str, str]:
    """The pages that had a twin of ours and are not in `places`: each is now its own address."""
    return {url: url for url, twin in site.twins.items() if twin.url in ours and url not in places}


def _can_be_written(site: Site, url: str) -> bool:
    return url.startswith(site.base_url) and is_savable(path_below(site.base_url, url))

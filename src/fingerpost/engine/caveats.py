"""What the crawl left out or could not pass, so that no number is taken to cover it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from fingerpost.cases.placing import Placed
from fingerpost.core import limits, urls, wording
from fingerpost.core.responses import Problem
from fingerpost.site import crawl
from fingerpost.site.base_url import doubt_about_base, other_host
from fingerpost.site.discovery import absence_of
from fingerpost.site.editions import FLAGS, LEFTOVERS
from fingerpost.site.left_out import too_long, why_no_case
from fingerpost.site.refusals import gave_no_answer
from fingerpost.site.scope import NO_ADDRESS
from fingerpost.site.site import Site, pages_elsewhere
from fingerpost.site.unreached import unreached_pages


def site_notes(site: Site, edited: Sequence[str] | None = None) -> Iterator[str]:
    """`edited` are the links of a new index, where that replaces the live one."""
    yield from _of_pages(site)
    yield from _of_other_hosts(site, edited)
    yield from _of_the_index(site)
    yield from _of_editions(site)
    yield from _of_the_start(site)


def bundle_notes(site: Site) -> Iterator[str]:
    """Only for a run that has its route, since its parts are fetched for this."""
    if site.bundle.response.problem is Problem.TOO_LARGE:
        yield f"llms-full.txt was not measured, as {site.bundle.response.detail}."
    if site.has_too_many_parts:
        yield f"Only the first {limits.BUNDLE_PARTS} parts of llms-full.txt were read."


def pages_left_out(site: Site) -> Iterator[str]:
    yield from unread_notes(site)
    yield from unreached_notes(site)


def unread_notes(site: Site) -> Iterator[str]:
    for why in crawl.LEFT_OUT:
        skipped, guessed = site.pages.skipped.get(why, []), site.pages.guessed
        # A guess at another spelling of the same page is no second loss.
        named = {urls.page_key(url) for url in skipped if url not in guessed}
        if left := [k for k in skipped if k not in guessed or urls.page_key(k) not in named]:
            yield f"Left out, as they {why}: {wording.some(list(map(site.scope.relative, left)))}."


def unreached_notes(site: Site, indexed: Sequence[str] = ()) -> Iterator[str]:
    """Less those in the `indexed` folders, which are editions."""
    found = unreached_pages(site, site.pages)
    own = (url for url in found if not f"{urls.bare_page(url)}/".startswith(tuple(indexed)))
    if files := list(map(site.scope.relative, own)):
        yield (
            f"{wording.counted(len(site.pages), 'page')} could be found. No link, menu or "
            f"sitemap leads to {len(files):,} more in the folder, which no figure or new index "
            f"covers: {wording.some(files)}. To have a page listed, put it in sitemap.xml."
        )


def _of_pages(site: Site) -> Iterator[str]:
    pages = site.pages
    if site.base_url == NO_ADDRESS:
        yield "The folder does not say where it will live. For absolute links, give --base-url."
    if pages.sampled_from:
        how = "the first found, which is no fair sample" if pages.cut_short else "a fair sample"
        yield (
            f"{len(pages.drawn):,} of "
            f"{'at least ' if pages.cut_short else ''}{pages.sampled_from:,} "
            f"pages were measured: {how}. Raise --max-pages to measure all."
        )
    yield from pages_left_out(site)
    if long := too_long(site):
        yield (
            f"Left out, as they have more than {limits.URL_CHARS:,} characters: "
            f"{wording.some([site.scope.relative(url)[:60] + '…' for url in long])}."
        )
    if site.options.exclude:
        yield (
            "No route may pass through what --exclude names, so one that would can seem to cost "
            "more or reach less. --include chooses the pages and leaves the way to them open."
        )
    for unread in site.sitemaps.unread:
        yield f"Sitemap not read: {unread}."


def _of_other_hosts(site: Site, edited: Sequence[str] | None) -> Iterator[str]:
    def links(away: Sequence[str], where: str = "") -> str:
        hosts = list(dict.fromkeys(map(urls.host_of, away)))
        return f"{wording.counted(len(away), 'link')}{where} to {wording.some(hosts)}"

    before = pages_elsewhere(site)
    after = before if edited is None else pages_elsewhere(site, edited)
    if after:
        where = " in llms.txt" if after == before else " in the new index"
        yield (
            f"Not followed: {links(after, where)}. "
            "If the site's pages are there, add --base-url or --allow-host."
        )
    if edited is not None and (gone := [url for url in before if url not in edited]):
        yield f"The live file was measured without its {links(gone)}, which the edits replace."


def _of_the_index(site: Site) -> Iterator[str]:
    below = site.scope.relative
    if children := [below(url) for url in site.index_tree.unread]:
        yield (
            f"Child indexes not read, being nested more than {limits.INDEX_DEPTH} deep, past the "
            f"first {limits.CHILD_INDEXES:,} or too large: {wording.some(children)}."
        )
    answers = [site.snapshot.get(url) for url in site.listed_urls if site.snapshot.has(url)]
    if closed := [below(each.url) for each in answers if each.problem is Problem.ROBOTS]:
        yield (
            f"robots.txt forbids {wording.counted(len(closed), 'link')} in llms.txt, which this "
            f"reader obeys: {wording.some(closed)}. --ignore-robots measures one that does not."
        )
    if silent := [below(e.url) for e in answers if not e.ok and gave_no_answer(site, e)]:
        yield (
            f"{wording.counted(len(silent), 'link')} in llms.txt gave no answer: "
            f"{wording.some(silent)}. Try again, or ask more slowly with --rate 1."
        )


def _of_editions(site: Site) -> Iterator[str]:
    below = site.scope.relative
    yield from site.version_list_notes
    if followed := site.editions.follows_index:
        yield (
            f"llms.txt lists only the {followed} {site.editions.chosen(followed)}, so that was "
            "measured, though the home page is in another."
        )
    if site.index.present and top_of_index(site) is None and not site.names_index:
        at_root = site.snapshot.visit(site.base_url + "llms.txt")
        if not absence_of(site, at_root):
            yield f"{below(site.index.url)} was measured, and not the llms.txt at the root."
        elif site.scope.contains(site.index.url):
            yield (
                f"There is no llms.txt at the site's root, where agents look first. "
                f"{below(site.index.url)} was measured."
            )
    if site.index.present:
        yield from _without_an_index(site)
    editions = Counter(site.editions.other(below(url)) for url in site.listed_urls)
    for other, count in editions.most_common(1):
        if not other or 2 * count <= len(site.listed_urls):
            continue
        aspect, name = other
        if name == LEFTOVERS:
            yield (
                "llms.txt mostly links to addresses outside the versions' folders. The pages of "
                f"{site.editions.chosen(aspect)} were measured, since the home page leads there."
            )
        else:
            yield (
                f"llms.txt mostly lists the {aspect} {name}, and {site.editions.chosen(aspect)} "
                f"was measured. To measure the one that it lists, add {FLAGS[aspect]} {name}."
            )


def _without_an_index(site: Site) -> Iterator[str]:
    listed = {site.editions.other(site.scope.relative(url)) for url in site.listed_urls}
    for aspect in FLAGS:
        bare = [
            edition.name
            for edition, index in site.edition_indexes.items()
            if edition.aspect == aspect and not edition.chosen
            if not index and (aspect, edition.name) not in listed
        ]
        if bare:
            said = f"{aspect}s have" if len(bare) > 1 else f"{aspect} has"
            yield f"{len(bare):,} other {said} no llms.txt: {wording.some(bare, 8)}."


def _of_the_start(site: Site) -> Iterator[str]:
    home = site.inspect(site.home.final)
    if home.needs_javascript and not home.links:
        yield "The home page has no link without JavaScript, so browsing gets nowhere from it."
    if home.menus:
        yield (
            f"The site's menu is loaded from {site.scope.relative(home.menus[0])} by a script or "
            "a frame, so a fetch tool that browses sees none of its links."
        )
    if (top := top_of_index(site)) and top != site.base_url:
        yield (
            f"llms.txt covers all of {top}, and browsing starts further in, at {site.home_url}. "
            f"To start both from the top, measure {top} with "
            f"--include {urls.path_of(site.base_url)}."
        )


def top_of_index(site: Site) -> str | None:
    """The folder of llms.txt, where that is the site's own or one above it."""
    folder = urls.folder_of(site.index.visit.requested)
    return folder if site.index.present and site.base_url.startswith(folder) else None


def address_cautions(site: Site) -> Iterator[str]:
    """What would make new links wrong once the file is deployed."""
    if site.base_url == NO_ADDRESS:
        yield "The folder does not say where it will live, so links start at /. Give --base-url."
    elif urls.is_local(urls.host_of(site.base_url)):
        yield f"Links lead to {site.base_url}. Give the site's public address with --base-url."
    elif doubt := doubt_about_base(site):
        yield f"Links lead to {site.base_url}. {doubt} If they are wrong, give --base-url."
    elif other := other_host(site):
        yield f"Links lead to {site.base_url}, though {other}. If that is wrong, give --base-url."


def census_notes(site: Site, placed: Placed) -> list[str]:
    counted = {case.page for case in placed.cases}
    left: defaultdict[str, list[str]] = defaultdict(list)
    for page in site.pages:
        if page.url in site.pages.drawn and page.url not in counted:
            left[why_no_case(site, page)].append(page.path)
    said = (f"as they {why}: {wording.some(each, 2)}." for why, each in left.items())
    return ["Not measured, " + " Also, ".join(said)] if left else []

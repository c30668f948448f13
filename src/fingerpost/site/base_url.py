"""Where a folder or a preview will live, inferred from what it says of itself."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from fingerpost.core import urls
from fingerpost.core.errors import LimitExceeded
from fingerpost.core.responses import Response
from fingerpost.formats.links import plain_addresses
from fingerpost.formats.llms_txt import parse_llms_txt
from fingerpost.formats.sitemap import parse_sitemap
from fingerpost.site.crawl import spellings
from fingerpost.site.editions import FOLDER_NAMES, RELEASED
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.origin import text_of
from fingerpost.site.scope import NO_ADDRESS, same_site, single_slashes
from fingerpost.site.site import Site
from fingerpost.site.sitemaps import USUAL_NAMES

_ALIAS = re.compile(r"(?:latest|stable)[-_]\w{1,20}|(?:pre-?release|release-candidate)s?", re.I)
#: The host in a new site's settings, where those name no stand-in.
_AN_EXAMPLE = "example.org"
_SAMPLE, _SEVERAL = 5, 3
_REPOSITORY = re.compile(r"https://(github|gitlab)\.com/([\w-]+)/([\w.-]+)")
#: Characters of llms.txt.
_OPENING = 20_000
_LINKING_TAG = re.compile(r"<(?:a|link|script|img)\s[^<>]{1,2000}>", re.I)
_CLAIM = re.compile(r"\srel=[\"']?(?:canonical|alternate)", re.I)
_WHOLE_PATH = re.compile(r"\s(?:href|src)=[\"']?((?:https?:)?/[^\s\"'>#?]*)", re.I)


def infer_base_url(site: Site, *, is_folder: bool = False) -> str | None:
    """None where the site lives where it is served, or does not say."""
    for claimed in _claims(site, is_folder):
        if not claimed:
            continue
        origin = _usual_origin(claimed)
        if same_site(origin, NO_ADDRESS):  # a sitemap of bare paths names no host
            continue
        if same_site(origin, site.base_url):
            return None
        # A development address in a live site's sitemap is a mistake, not its true home.
        if urls.is_local(urls.host_of(origin)) and not (is_folder or _is_local(site)):
            continue
        if base := _fit(site, [url for url in claimed if url.startswith(origin + "/")]):
            if not is_folder:
                return base
            return _as_listed(site, _on_listed_host(site, _by_own_links(site, base)))
    return _by_index(site) if is_folder else None


def served_from(site: Site, base: str) -> str:
    """A repository's own page serves no site. That is at its `CNAME`, or else its Pages address."""
    if not (found := _REPOSITORY.fullmatch(base.removesuffix("/"))):
        return base
    forge, owner, name = found.groups()
    host = f"{owner}.{forge}.io".lower()
    return _custom_domain(site) or f"https://{host}/" + f"{name}/" * (name.lower() != host)


def _as_listed(site: Site, base: str) -> str:
    """A sitemap may still say `http:` where llms.txt says `https:`."""
    secure = base.replace("http://", "https://", 1)
    is_listed = secure != base and any(url.startswith(secure) for url in _whole_addresses(site))
    return secure if is_listed else base


def other_host(site: Site) -> str:
    """What names another host than that of a folder's inferred address, as a clause, or ""."""
    if not (site.folder and site.base_inferred and (domain := _custom_domain(site))):
        return ""
    if not same_site(domain, site.base_url):
        return f"the CNAME file names {urls.host_of(domain)}"
    named = [page.html.canonical for page in site.pages if page.html.canonical]
    usual = _usual_origin(named) if named else domain
    return "" if same_site(usual, domain) else f"the canonical links name {urls.host_of(usual)}"


def _on_listed_host(site: Site, claimed: str) -> str:
    """Where a `CNAME` file names another host than the pages do, llms.txt decides."""
    domain = _custom_domain(site)
    if not domain or same_site(domain, claimed):
        return claimed
    is_listed = index_links_work(site, domain) > index_links_work(site, claimed)
    # At a domain of its own, a site has no base path.
    has_path = urls.path_of(claimed) != "/" and own_links_work(site, claimed, [site.home.final])
    return domain if is_listed and not has_path else claimed


def own_links_work(site: Site, base: str, pages: Sequence[Response]) -> int:
    """How many of the links and assets of these pages spell out `base`, then a file here."""
    html = "".join(text_of(page) for page in pages if page.ok and page.is_html)
    # A canonical link is a claim like any other, and nobody notices when it is wrong.
    tags = (tag for tag in _LINKING_TAG.findall(html) if not _CLAIM.search(tag))
    hrefs = (found[1] for tag in tags if (found := _WHOLE_PATH.search(tag)))
    return _found_under(site, base, (urls.resolve(base, href) or "" for href in hrefs))


def is_borne_out(site: Site) -> bool:
    """Whether a folder shows its base path by more than a setting that may be wrong."""
    return bool(_custom_domain(site) or own_links_work(site, site.base_url, [site.home.final]))


def doubt_about_base(site: Site) -> str:
    """Why a folder's inferred address is too unsure to be written into links, or ""."""
    base = site.base_url
    if not (site.folder and site.base_inferred):
        return ""
    if urls.is_stand_in(host := urls.host_of(base)) or host == _AN_EXAMPLE:
        return f"Its pages say that it lives at {base}, which is a template's placeholder."
    if not _custom_domain(site) and (repository := _claimed_repository(site)):
        return f"Its pages name {repository}, which is a repository. It may live at {base}."
    if versioned := _versioned_address(site):
        return f"Its llms.txt links to {versioned}, so it may be one version of {base}."
    if other := _on_another_host(site):
        return f"Its pages say that it lives at {base}, and its llms.txt says {other}."
    if sum(bool(FOLDER_NAMES["version"].fullmatch(n)) for n in urls.path_of(base).split("/")) > 1:
        return f"Its pages say that it lives at {base}, which names two versions."
    if other := _against_custom_domain(site):
        return f"Only its CNAME file says {base}, and its home page links to itself at {other}."
    if is_borne_out(site):
        return ""
    mapped = [url for url in _in_sitemap(site, USUAL_NAMES) if same_site(url, base)]
    other = _fit(site, mapped) if mapped else None
    is_other = other is not None and urls.path_of(other) != urls.path_of(base)
    if other and is_other and index_links_work(site, other) >= index_links_work(site, base):
        return f"Its pages say that it lives at {base}, and its sitemap says {other}."
    # Every version's pages may name the released one as canonical.
    version, folder = urls.path_of(base).split("/")[-2], site.folder.resolve().name
    if version in RELEASED and folder != version and not index_links_work(site, base):
        return f"Its pages name {base}, as those of any other version may do."
    return ""


def _claimed_repository(site: Site) -> str:
    canonical = site.inspect(site.home.final).canonical
    claimed = [canonical] if canonical else _in_sitemap(site, USUAL_NAMES)[:1]
    found = _REPOSITORY.match(claimed[0]) if claimed else None
    return found[0] if found and not same_site(found[0], site.base_url) else ""


def _against_custom_domain(site: Site) -> str | None:
    """Where the home page links to the site, if nothing bears out `CNAME`, which forks inherit."""
    domain, home = _custom_domain(site), site.home.final
    if not (domain and home.ok and same_site(domain, site.base_url)):
        return None
    named = (*_in_sitemap(site, USUAL_NAMES), *_whole_addresses(site))
    host, text = urls.host_of(domain).removeprefix("www."), text_of(home).lower()
    if re.search(rf"[\"'=]https?://(www\.)?{re.escape(host)}", text) or any(
        same_site(url, domain) for url in named
    ):
        return None
    away = [url for url in site.inspect(home).links if not site.scope.on_host(url)]
    repositories = {found.groups() for url in away if (found := _REPOSITORY.match(url.lower()))}
    for forge, owner, name in sorted(repositories):
        pages = f"{owner}.{forge}.io/{name}/"
        if any(f"{url.lower()}/".partition("://")[2].startswith(pages) for url in away):
            return f"https://{pages}"
    for origin, times in Counter(map(urls.origin_of, away)).most_common(_SAMPLE):
        linked = [url for url in away if url.startswith(origin + "/")]
        other = _fit(site, linked) if times >= _SEVERAL else None
        if other and _found_under(site, other, linked) >= _SEVERAL:
            return other
    return None


def _on_another_host(site: Site) -> str | None:
    """Where llms.txt lists the folder's pages, if it lists none here. That may well work."""
    addresses = _whole_addresses(site)
    if _custom_domain(site) or any(same_site(url, site.base_url) for url in addresses):
        return None
    public = [url for url in addresses if not urls.is_local(urls.host_of(url))]
    origin = _usual_origin(public) if public else ""
    listed = [url for url in public if url.startswith(origin + "/")]
    other = _fit(site, listed) if len(set(listed)) >= _SAMPLE else None
    return other if other and _found_under(site, other, listed) >= _SAMPLE else None


def is_absent_version(site: Site, name: str) -> bool:
    """Whether it is named as a version is, and the folder has nothing of that name."""
    return site.folder is not None and is_version_name(name) and name not in names_at_top(site)


def is_version_name(name: str) -> bool:
    return bool(FOLDER_NAMES["version"].fullmatch(name) or _ALIAS.fullmatch(name))


def names_at_top(site: Site) -> set[str]:
    """Those of the folder's files and folders. A page counts with and without its ending."""

    def read() -> set[str]:
        names = [entry.name for entry in site.folder.iterdir()] if site.folder else []
        return {*names, *(name.removesuffix(".html").removesuffix(".md") for name in names)}

    return site.derive("names in the folder", read)


def _versioned_address(site: Site) -> str:
    """The folder of a version under which llms.txt links to files that are at the top here."""
    addresses = [url for url in _whole_addresses(site) if site.scope.contains(url)]
    for top in dict.fromkeys(map(site.scope.top_of, addresses)):
        base = f"{site.base_url}{top}/"
        if is_absent_version(site, top) and _found_under(site, base, addresses):
            return base
    return ""


def index_links_work(site: Site, base: str) -> int:
    """The same, of the whole addresses that llms.txt opens with."""
    return _found_under(site, base, _whole_addresses(site))


def _found_under(site: Site, base: str, addresses: Iterable[str]) -> int:
    paths = dict.fromkeys(url[len(base) :] for url in addresses if url.startswith(base))
    tried = [site.base_url + path for path in paths if path][: 4 * _SAMPLE]
    return sum(map(site.exists, site.snapshot.visit_all(tried)))


def _whole_addresses(site: Site) -> list[str]:
    index = site.snapshot.get(site.base_url + "llms.txt")
    written = plain_addresses(text_of(index)[:_OPENING] if index.ok else "")
    found = (urls.normalise(href) for _, href in written)
    return [url for url in found if url and urls.path_of(url) != "/"]


def _by_own_links(site: Site, claimed: str) -> str:
    """Where llms.txt has another base path than the one claimed, the pages' links decide."""
    listed = [url for url in _whole_addresses(site) if same_site(url, claimed)]
    other = _fit(site, listed) if listed else None
    if not other or urls.path_of(other) == urls.path_of(claimed) or _custom_domain(site):
        return claimed
    folders = urls.path_of(other).strip("/").split("/")
    if len(set(folders)) < len(folders):  # a base path that was added twice
        return claimed
    paths = [url[len(other) :] for url in listed if url.startswith(other)][: 4 * _SAMPLE]
    # An entry may lead to a twin, and only its page has the links.
    named = (url for path in paths for url in spellings(site.base_url + path))
    visits = site.snapshot.visit_all(named)
    pages = [site.home.final, *(visit.final for visit in visits)]
    # One link may be the template's pointer to llms.txt, made from the same wrong setting.
    is_other = own_links_work(site, other, pages) > max(1, own_links_work(site, claimed, pages))
    return other if is_other else claimed


def path_built_for(site: Site) -> str | None:
    """The path that a folder's links start with, where that is not the one it is read at."""
    links = filter(site.scope.on_host, site.inspect(site.home.final).links)
    home = {urls.bare_page(url) for url in (site.home_url, site.home.url)}
    onward = [k for k in links if urls.bare_page(k) not in home and not urls.is_asset(k)]
    dead = onward
    if working := next((url for url in onward if _is_page(site, url)), None):
        # The author's relative links work at any path, while the theme's menu leads nowhere.
        dead = [url for url in onward if not site.scope.contains(url)]
        if len(dead) < _SAMPLE or 2 * len(dead) <= len(onward):
            return None
    # A button that lacks the base path does not outvote the styles and scripts that have it.
    votes = 0 if working else len(dead)
    if not dead or own_links_work(site, site.base_url, [site.home.final]) > votes:
        return None
    # Some hosts serve `guide.html` at `/guide/`.
    if not (base := _fit(site, dead) or _fit(site, [url.rstrip("/") for url in dead])):
        return None
    return urls.path_of(base) if urls.path_of(base) != urls.path_of(site.base_url) else None


def _is_page(site: Site, url: str) -> bool:
    visit = site.snapshot.visit(url)
    return visit.final.is_html and site.exists(visit)


def _is_local(site: Site) -> bool:
    return urls.is_local(urls.host_of(site.base_url))


def _claims(site: Site, is_folder: bool) -> Iterator[Sequence[str]]:
    canonical = site.inspect(site.home.final).canonical if site.home.ok else None
    # In a folder a relative canonical resolves to our own placeholder, and says nothing.
    if canonical and not (is_folder and same_site(canonical, site.base_url)):
        yield [_second_opinion(site, canonical)]
    if not (is_folder or _is_local(site)):
        return
    yield _in_sitemap(site, USUAL_NAMES if is_folder else USUAL_NAMES[:2])
    if is_folder and (named := _custom_domain(site)):
        yield [named]


def _in_sitemap(site: Site, names: Sequence[str]) -> Sequence[str]:
    for name in names:
        response = site.snapshot.visit(site.base_url + name).final
        try:
            sitemap = parse_sitemap(response.body, response.url) if response.ok else None
        except LimitExceeded:
            continue
        if sitemap:
            return sitemap.pages or sitemap.children
    return ()


def _by_index(site: Site) -> str | None:
    """A last resort, for the index's own mistakes are what `check` looks for."""
    response = site.snapshot.get(site.base_url + "llms.txt")
    if not response.ok:
        return None
    index = parse_llms_txt(text_of(response), response.url)
    # A description cites other sites, and says nothing of where this one lives.
    cited = {urls.normalise(link.url) for entry in index.entries for link in entry.links}
    cited -= {urls.normalise(entry.link.url) for entry in index.entries if entry.link}

    def public(addresses: Iterable[str | None]) -> list[str]:
        found = (url for url in addresses if url and url not in cited)
        return [url for url in found if not urls.is_local(urls.host_of(url))]

    linked = public(urls.normalise(link.url) for link in index.links)
    linked = [url for url in linked if not same_site(url, site.base_url)]
    # One or two plain addresses are the project's links, and more are its pages.
    plain = public(_whole_addresses(site))
    # The pages' own links may start at /name/, and few of the index's be to the site at all.
    path = path_built_for(site)
    below = [url for url in (*linked, *plain) if path and urls.path_of(url).startswith(path)]
    bases = {f"{urls.origin_of(url)}{path}" for url in below}
    if len(bases) == 1 and _found_under(site, min(bases), below):
        return min(bases)
    for claimed in filter(None, (linked, plain if len(set(plain)) >= _SAMPLE else [])):
        origin = _usual_origin(claimed)
        if same_site(origin, site.base_url):
            return None
        base = _fit(site, [url for url in claimed if url.startswith(origin + "/")])
        # Any address at all fits as the home page, so a file below it must bear it out.
        if base and _found_under(site, base, claimed):
            return _by_own_links(site, base)
    return None


def _usual_origin(addresses: Sequence[str]) -> str:
    return Counter(map(urls.origin_of, addresses)).most_common(1)[0][0]


def _second_opinion(site: Site, canonical: str) -> str:
    """The home page of the docs may name the company's as its canonical, and no other page do."""
    if same_site(canonical, site.base_url):
        return canonical
    # Links may be absolute, to wherever the site will live.
    links = (
        url if site.scope.contains(url) else site.base_url + urls.path_of(url)[1:]
        for url in site.inspect(site.home.final).links
    )
    inner = (k for k in links if urls.page_key(k) != urls.page_key(site.home.url))
    pages = islice((k for k in inner if kind_by_name(k) is None and not urls.is_asset(k)), 3)
    answer = next((visit.final for visit in map(site.snapshot.visit, pages) if visit.ok), None)
    other = site.inspect(answer).canonical if answer else None
    is_placeholder = other is not None and same_site(other, NO_ADDRESS)
    return canonical if not other or is_placeholder or same_site(other, canonical) else other


def _custom_domain(site: Site) -> str | None:
    """The one host that a `CNAME` file names. Such a site is served at the host's root."""
    response = site.snapshot.get(site.base_url + "CNAME")
    words = text_of(response).split() if response.ok and response.size < 1024 else []
    host = words[0].rpartition("://")[2].strip("/") if len(words) == 1 else ""
    return urls.normalise(f"https://{host}/") if re.fullmatch(r"[\w-]+(\.[\w-]+)+", host) else None


def _fit(site: Site, claimed: Sequence[str]) -> str | None:
    """The prefix that, cut from the claimed URLs, leaves paths that exist here."""
    sample = list(map(single_slashes, claimed[:: max(1, len(claimed) // _SAMPLE)][:_SAMPLE]))
    origin, segments = urls.origin_of(sample[0]), urls.path_of(sample[0]).split("/")[1:]
    # The last prefix is for a home page whose canonical URL has no trailing slash.
    depths = range(len(segments) + bool(segments[-1] and "." not in segments[-1]))
    bases = [origin + "/" + "".join(f"{name}/" for name in segments[:depth]) for depth in depths]
    for n, base in enumerate(bases):
        below = [url[len(base) :] for url in sample if (url + "/").startswith(base)]
        visits = site.snapshot.visit_all(site.base_url + path for path in below)
        found = [
            path
            for path, visit in zip(below, visits, strict=True)
            if site.exists(visit) and not _lives_under(site, visit.final, path, bases[n + 1 :])
        ]
        if 2 * len(found) > len(sample):
            return base
    return None


def _lives_under(site: Site, page: Response, path: str, bases: Sequence[str]) -> bool:
    """By its canonical URL. A page named like the base path, `/acme/acme/`, is not `/acme/`."""
    canonical = site.inspect(page).canonical if path and bases and page.is_html else None
    return bool(canonical) and any(
        urls.bare_page(canonical or "") == urls.bare_page(base + path) for base in bases
    )

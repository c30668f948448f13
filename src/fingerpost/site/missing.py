"""How a site says "not there", which is not always with a 404."""

import re
import secrets
from collections.abc import Callable
from functools import partial
from urllib.parse import quote

from fingerpost.core import urls
from fingerpost.core.responses import Accept, Response, Visit
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.origin import make_response
from fingerpost.site.served import ServedSite

_INVENTED = "fingerpost-no-such-page"
_SAYS_MISSING = re.compile(
    r"(error[ :]*)?404([ :|–—-]+(error|(page |file )?not found))?"
    r"|(sorry|oops)?[,! ]*(the |this )?(page|file|document)? ?(was |is )?not found( \(404\))?"
    r"|(the |this )?page (could not|cannot|can.t) be found|(the |this )?page does(n.t| not) exist",
    re.I,
)
_ABOUT_ITSELF = re.compile(r"\bthis page\b|\bpage (not found|you)", re.I)


def is_invented(url: str) -> bool:
    return _INVENTED in url


def invented_anew(url: str) -> str:
    """Another address that cannot exist, and that no cache has seen in this run."""
    return url.replace(_INVENTED, f"{_INVENTED}-{secrets.token_hex(4)}")


def invented_visit(site: ServedSite, like: str) -> Visit:
    """The answer to a URL that cannot exist. Hosts answer by file type, so the type is kept."""
    return site.snapshot.visit(site.base_url + _invented_name(urls.path_of(like)))


def as_missing(
    site: ServedSite,
    url: str,
    accept: Accept = Accept.HTML,
    alter: Callable[[Response], Response] = lambda response: response,
) -> Visit:
    """What the site would answer at `url` if nothing were there.

    `alter` sees each answer before the path is written into it, since a page that says
    "Cannot GET /llms.txt" must come out as one that names any other path does.
    """
    path = urls.path_of(url).rstrip("/")
    slash = "/" if path and urls.path_of(url).endswith("/") else ""
    folder = site.base_url if site.scope.contains(url) else urls.origin_of(url) + "/"
    invented = site.snapshot.visit(folder + _invented_name(path) + slash, accept)
    if invented.hops[0].problem:  # an archive, say, that holds only the usual probe
        invented = invented_visit(site, url)
    if invented.hops[0].problem or invented.final.unsettled:  # or one arm alone is throttled
        return Visit((make_response(url, 404),))
    echoed = urls.path_of(invented.requested).rstrip("/")
    hops: list[Response] = []
    for hop in map(alter, invented.hops):
        if is_invented(hop.url):
            headers = {name: _echo(value, echoed, path) for name, value in hop.headers.items()}
            body = _echo(hop.body.decode("latin-1"), echoed, path).encode("latin-1")
            at = (hops[-1].location if hops else None) or url
            hop = make_response(at, hop.status, headers, body, elapsed_ms=hop.elapsed_ms)
        hops.append(hop)
    return Visit(tuple(hops))


def _invented_name(path: str) -> str:
    suffix = re.search(r"\.(html|mdx?|txt|json|ya?ml|xml)$", path, re.I)
    return _INVENTED + (suffix[0].lower() if suffix else "")


def _echo(text: str, echoed: str, path: str) -> str:
    """Sites repeat the path plainly, escaped for a query or a script, or by its last part."""
    for spell in (str, partial(quote, safe=""), lambda each: each.replace("/", "\\/")):
        text = text.replace(spell(echoed), spell(path))
    name = path.rpartition("/")[2]
    return text.replace(echoed.rpartition("/")[2], name).replace(_INVENTED, name.partition(".")[0])


def answers_as_missing(site: ServedSite, visit: Visit) -> bool:
    """Whether a 200 is the very thing that the site serves at any invented address."""
    is_home = urls.page_key(visit.requested) == urls.page_key(site.home_url)
    if is_home and not urls.looks_like_twin(visit.requested):
        return False
    invented = invented_visit(site, visit.requested)
    if not invented.ok:
        return False
    ours, theirs = visit.final, invented.final
    if len(invented.hops) > 1 and urls.page_key(visit.requested) == urls.page_key(theirs.url):
        return False  # the page that all missing ones redirect to is itself there
    if ours.is_html != theirs.is_html:
        return False
    return ours.content_hash == theirs.content_hash or _gist(site, ours) == _gist(site, theirs)


def says_not_found(site: ServedSite, response: Response) -> bool:
    """A page whose whole message is "not found", as against a page about 404 errors."""
    page = site.inspect(response)
    prose = (text for kind, text in page.blocks if kind != "code")
    if names_the_error(site, response.url) and not any(map(_ABOUT_ITSELF.search, prose)):
        return len(page.text) < len(page.heading) + 20
    titles = (page.heading, *re.split(r" [|·•–—-] ", page.title)[:1])
    is_short = sum(len(block.text) for block in page.blocks) < 400
    return is_short and any(_SAYS_MISSING.fullmatch(title.strip(" .!")) for title in titles)


def names_the_error(site: ServedSite, url: str) -> bool:
    """As `/errors/404` does. The site's own page for it lies at its root, or at an edition's."""
    *_, folder, name = f"/{urls.page_key(site.scope.relative(url)).rstrip('/')}/".split("/")[:-1]
    is_root = not folder or any(pattern.fullmatch(folder) for pattern in FOLDER_NAMES.values())
    return not is_root and re.search(r"404|not.?found", name, re.I) is not None


def _gist(site: ServedSite, response: Response) -> str:
    page = site.inspect(response)
    text = f"{page.title}\n{page.text}" if response.is_html else response.body.decode("latin-1")
    path = urls.path_of(response.url)
    return text.replace(path, "") if len(path) > 1 else text

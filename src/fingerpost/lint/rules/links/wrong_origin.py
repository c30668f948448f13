"""Entries link to localhost, a staging host or a former address of the site.

The generator took its origin from the machine or the deployment that ran it. A private address and
a starter template's stand-in are wrong on sight, and are never requested. Another host is reported
when the same paths exist on the site itself, or a third of them where the index lists no page of
the site. A host with the same pages may be a mirror, and is a note, unless the site's sitemap or
canonical link names the site itself and its home page never names that host. Such a host is also
reported where the index lists only its pages, and they are this site's under another base path. A
link to localhost in running text, as in "open your dashboard", is left alone. A few entries
on a private or preview host whose paths this site does not have may be meant, and are a note.
Where the pages are found on the site, the fix gives the host and base path to write, and names the
links that would still be dead. In a folder all are tried, and on a live site twelve.

Fix: link to the site's public address. If a generator writes these links, set that address there.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from posixpath import commonpath, dirname

from fingerpost.core import urls
from fingerpost.core.findings import Severity
from fingerpost.core.responses import Kind
from fingerpost.core.wording import some
from fingerpost.formats.llms_txt import Link, LlmsTxt
from fingerpost.lint import slips
from fingerpost.lint.addresses import address_fault, is_internal, is_preview
from fingerpost.lint.entries import is_listing
from fingerpost.lint.rule import Fault, FaultPlace, Needs, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.subject import Subject
from fingerpost.lint.targets import is_disowned, is_gone, works
from fingerpost.lint.words import spread
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.scope import NO_ADDRESS
from fingerpost.site.site import Site

_TRIED, _TRIED_AFTER_A_MOVE = 3, 12
_PARTLY_HERE = "another host, though this site has many of the same paths"


@rule("wrong-origin", Severity.ERROR, Needs.INDEX)
def check(subject: Subject) -> Iterator[Fault]:
    site = subject.site if isinstance(subject, SiteSubject) else None
    by_origin: dict[str, list[tuple[LlmsTxt, Link]]] = defaultdict(list)
    for index in subject.indexes:
        for entry in index.entries:
            if entry.link and is_listing(entry) and entry.link.url.startswith("http"):
                url = urls.normalise(entry.link.url) or entry.link.url
                by_origin[urls.origin_of(url)].append((index, entry.link))
    for origin, members in by_origin.items():
        links = [link for _, link in members if not address_fault(link.href)]
        what, severity = _judge(subject, site, origin, links) if links else ("", None)
        if not what:
            continue
        fix, is_partial = "", False
        if site and severity is not Severity.NOTE:
            fix, is_partial = _replacement(site, origin, links)
        if is_partial and what.startswith("another host"):
            what = _PARTLY_HERE
        cause = f"links name {origin}, {what}"
        if more := _on_the_same_lines(subject, origin, members):
            cause += f", as {'does' if more == 1 else 'do'} {more:,} more on the same lines"
        for index, link in members:
            yield FaultPlace(link.url, link.line, index).fault(
                f"{link.url} is on {what}",
                fix=fix,
                severity=severity,
                cause=cause,
                slip=slips.WRONG_ORIGIN,
            )


def _on_the_same_lines(subject: Subject, origin: str, members: list[tuple[LlmsTxt, Link]]) -> int:
    """How many other links name the host, as where entries are run together."""
    lines = Counter((index.url, link.line) for index, link in members)
    named = Counter(
        (index.url, link.line)
        for index in subject.indexes
        for link in index.links
        if link.url.startswith(f"{origin}/")
    )
    return sum(max(0, named[line] - entries) for line, entries in lines.items())


def _replacement(site: Site, origin: str, links: list[Link]) -> tuple[str, bool]:
    """The fix that was tried, and whether it leaves some links dead.

    A new host alone does nothing for a link with an old base path.
    """
    paths = _paths(links)
    if not paths or site.scope.on_host(origin) or not is_disowned(site, urls.host_of(origin)):
        return "", False
    tried = spread(paths, _TRIED)
    for old in dict.fromkeys(["", _shared_folder(paths)]):
        for new in dict.fromkeys([urls.origin_of(site.base_url), site.base_url[:-1]]):
            if 2 * sum(works(site, new + path[len(old) :]) for path in tried) > len(tried):
                rest = _still_dead(site, [new + path[len(old) :] for path in paths])
                fix = f"Write {new}/ in place of {origin}{old}/.{rest} {_or_the_site(site, origin)}"
                return fix, bool(rest)
    return "", False


def _still_dead(site: Site, replaced: list[str]) -> str:
    tried = replaced if site.folder else spread(replaced, _TRIED_AFTER_A_MOVE)
    dead = [urls.path_of(url) for url in tried if is_gone(site, url)]
    among = f" of the {len(tried):,} tried" if len(tried) < len(replaced) else ""
    return f" That leaves {len(dead):,}{among} dead, to correct or remove: {some(dead)}." * bool(
        dead
    )


def _or_the_site(site: Site, origin: str) -> str:
    """Of two public hosts, a folder cannot show which is the old one."""
    host = urls.host_of(origin)
    if site.base_inferred and not (is_internal(host) or is_preview(host) or urls.is_stand_in(host)):
        return f"If {origin} is the public one, correct the site's own address instead."
    return "If a generator writes these links, set that address there."


def _shared_folder(paths: list[str]) -> str:
    return commonpath([dirname(path) for path in paths]).rstrip("/")


def _judge(
    subject: Subject, site: Site | None, origin: str, links: list[Link]
) -> tuple[str, Severity | None]:
    host = urls.host_of(origin)
    if urls.is_stand_in(host):
        return "a starter template's stand-in host", None
    if site and site.scope.on_host(origin):
        # A folder that was built for a development server says so all the way through.
        built_for_testing = site.folder and site.base_inferred and site.base_url != NO_ADDRESS
        if built_for_testing and (is_internal(host) or is_preview(host)):
            return "a host that is not the public one", Severity.WARNING
        return "", None
    if origin == urls.origin_of(subject.index.url):
        return "", None
    mirrored = _mirrored(site, links) if site else 0
    # A few links to paths that this site lacks may be to a demo, or to the reader's own server.
    is_aside = site and not mirrored and 2 * len(links) < len(subject.index.links)
    if is_internal(host):
        return "a private host, which no agent can reach", Severity.NOTE if is_aside else None
    if is_preview(host):
        unsure = Severity.NOTE if is_aside else Severity.WARNING
        return "a staging or preview host", None if mirrored else unsure
    # One shared path, such as /pricing, is chance. Several, or a twin's, are not.
    if site and (mirrored >= 2 or (mirrored and urls.looks_like_twin(links[0].url))):
        severity = Severity.WARNING if is_disowned(site, host) else Severity.NOTE
        return "another host, though this site has the same page", severity
    if site and _has_moved(site, links):
        severity = Severity.WARNING if is_disowned(site, host) else Severity.NOTE
        return _PARTLY_HERE, severity
    if site and _is_rebased(site, links):
        severity = Severity.WARNING if is_disowned(site, host) else Severity.NOTE
        return "another host, though this site has the same pages", severity
    return "", None


def _mirrored(site: Site, links: list[Link]) -> int:
    """How many of a few links have their path on this site too; 0 unless all of them do."""
    tried = spread(_paths(links), _TRIED)
    return len(tried) * all(_is_here(site, path) for path in tried)


def _has_moved(site: Site, links: list[Link]) -> bool:
    """An index that was left behind in a move lists only the old host, and pages since removed."""
    if _lists_own_pages(site):
        return False
    tried = spread(_paths(links), _TRIED_AFTER_A_MOVE)
    return sum(_is_here(site, path) for path in tried) >= max(_TRIED, len(tried) / 3)


def _is_rebased(site: Site, links: list[Link]) -> bool:
    """Whether the links name this site's pages, once the folder that they share is taken off."""
    paths = _paths(links)
    if len(paths) < _TRIED or _lists_own_pages(site):
        return False
    shared = len(_shared_folder(paths))
    tried = spread(paths, _TRIED_AFTER_A_MOVE)
    here = sum(_is_here(site, path[shared:]) for path in tried if path[shared:] != "/")
    return here >= max(_TRIED, 2 * len(tried) / 3)


def _lists_own_pages(site: Site) -> bool:
    return any(site.scope.on_host(url) and _is_a_page(url) for url in site.listed_urls)


def _paths(links: list[Link]) -> list[str]:
    return list(dict.fromkeys(urls.path_of(link.url) for link in links if _is_a_page(link.url)))


def _is_a_page(url: str) -> bool:
    return urls.path_of(url) != "/" and kind_by_name(url) in (None, Kind.TWIN)


def _is_here(site: Site, path: str) -> bool:
    homes = {urls.origin_of(site.base_url), site.base_url[:-1]}
    return any(works(site, home + path) for home in homes)

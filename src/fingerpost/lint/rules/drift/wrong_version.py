"""An entry leads to another version or language of the docs than the one the site shows.

The generator was pinned to an old release, or reads the unreleased docs. The site's own version
is the one that its home page leads to, the folder of its llms.txt, or the page's canonical URL;
`--docs-version` and `--language` overrule that. An entry whose title, notes or section names its
version is meant, and so is a translation that is listed beside its original. A link in running
text is a note, and so is one that asks for `latest` or `stable`, unless a version was chosen.
So is another language that has no more than half of the entries.

A root llms.txt is reported too where it lists only pages outside the versions' folders, and the
current version's own llms.txt has the same entries and more.

Fix: link to the site's own version and language, or say in the entry which it is.
"""

import re
from collections import Counter
from collections.abc import Iterator

from fingerpost.core import urls
from fingerpost.core.findings import Severity
from fingerpost.core.responses import Kind
from fingerpost.core.wording import some
from fingerpost.formats.passages import fold
from fingerpost.lint import slips
from fingerpost.lint.editions import newer_index
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.targets import LinkTarget
from fingerpost.lint.words import quote
from fingerpost.site.editions import Axis
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.origin import text_of
from fingerpost.site.site import Site

_VERSION = re.compile(
    r"(?<=/)(?:v\d+(?:\.[\dx]+)*|\d+(?:\.[\dx]+)+|latest|stable|next|dev|nightly)(?=/)"
)
_RELEASED = re.compile(r"/(?:latest|stable)/")
_LABELLED = re.compile(
    r"\b(?:legacy|previous|older|old|archived?|deprecated|unreleased|versions|migrat\w+|upgrad\w+)\b",
    re.I,
)


@rule("wrong-version", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    site = subject.site
    if newer := newer_index(subject):
        url, titles = newer
        yield Fault(
            f"{site.index.url} lists pages of no version, and lacks entries that {url} has",
            url=site.index.url,
            evidence=f"Only in the current version's index: {some(list(map(quote, titles)))}",
            fix=f"Publish {url} at the root too, at each release.",
            key="left over",
            slip=slips.OTHER_EDITION,
        )
    listed = {urls.page_key(url) for url in site.listed_urls}
    entries = set(map(id, subject.listings))
    # A child index may well be one version's own.
    own = (target for target in subject.working if target.index is subject.index)
    pages = [target for target in own if kind_by_name(target.url) in (None, Kind.TWIN)]
    editions = [_edition(subject, target, listed) for target in pages]
    times = Counter(found for found, current in editions if found != current)
    for target, (found, current) in zip(pages, editions, strict=True):
        said = f"{target.link.title} {target.link.description} {target.link.section}"
        number = re.escape(found.lstrip("v").removesuffix(".x"))
        is_named = _LABELLED.search(said) or re.search(rf"(?<![\w.])v?{number}\b", said, re.I)
        if found != current and not is_named:
            is_alias = _RELEASED.search(target.url) and not site.wanted_editions.get("version")
            is_extra = found in site.editions.names("language") and 2 * times[found] <= len(pages)
            is_slip = id(target) in entries and not (is_alias or is_extra)
            yield target.place.fault(
                f"{target.url} is in the {found} docs, not the {current} ones",
                severity=None if is_slip else Severity.NOTE,
                cause=f"links lead to the {found} docs, not the {current} ones",
                slip=slips.OTHER_EDITION if 2 * times[found] > len(pages) else "",
            )


def _edition(subject: SiteSubject, target: LinkTarget, listed: set[str]) -> tuple[str, str]:
    """The edition that a link is in, and the one that it should be in."""
    site = subject.site
    path = site.scope.relative(target.visit.url)
    for axis in site.editions.axes:
        segment = axis.segment_of(path)
        if segment is not None and segment != axis.chosen:
            original = urls.page_key(site.base_url + _moved(path, axis, segment)[1:])
            if axis.aspect == "version" or original not in listed:
                return axis.name(segment), axis.name(axis.chosen)
            return "", ""
    # Too few pages repeat for the editions to show, or the link leaves the folder being checked.
    whole = urls.path_of(target.visit.url)
    if version := _VERSION.search(whole):
        page = subject.page_of(target)
        for claim in (page.html.canonical if page else None, subject.index.url):
            other = _VERSION.search(urls.path_of(claim or ""))
            if other and other.string[: other.start()] == whole[: version.start()]:
                is_alias = other[0] in ("latest", "stable") or version[0] in ("latest", "stable")
                return (
                    ("", "")
                    if is_alias and _same(site, target, version[0], other[0])
                    else (version[0], other[0])
                )
    return "", ""


def _moved(path: str, axis: Axis, segment: str) -> str:
    rest = path[len(axis.parent) + len(segment) :].lstrip("/")
    return axis.parent + (f"{axis.chosen}/" if axis.chosen else "") + rest


def _same(site: Site, target: LinkTarget, one: str, other: str) -> bool:
    """`latest` is often a copy of the newest numbered version."""
    ours = target.visit.final
    theirs = site.snapshot.visit(target.visit.url.replace(f"/{one}/", f"/{other}/", 1)).final
    if ours.is_html:
        return site.inspect(ours).blocks == site.inspect(theirs).blocks
    return fold(text_of(ours)) == fold(text_of(theirs))

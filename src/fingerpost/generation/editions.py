"""The site's other languages and versions, each as a site of its own, with a name for its index."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from fingerpost.core import urls
from fingerpost.formats.links import plain_addresses
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.formats.passages import fold
from fingerpost.generation.languages import language_name
from fingerpost.generation.markup import slug
from fingerpost.generation.names import title_parts
from fingerpost.generation.titles import titles_of
from fingerpost.site import editions
from fingerpost.site.content import all_say_noindex, is_preview, languages_of_pages
from fingerpost.site.discovery import absence_of, parse_index
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.site import Site

_VERSION_OR_SLOGAN = re.compile(r" \(?v?\d+(\.(\d+|x))+\S*| [-–—|·] .*")
#: Links to more versions than this would crowd out the pages of a small index.
_MOST_VERSIONS = 8
#: In pages.
_SAMPLE = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Edition:
    #: For the link to its index: "Acme 1.0", or "Acme (Deutsch)".
    name: str
    #: Where the site's name goes without saying: "Acme 1.0", or "Deutsch".
    label: str
    #: The URL of its folder, which is its parent's for an edition that has none.
    folder: str
    index_url: str
    site: Site
    #: The URL of the llms.txt in its folder, where that lists none of its pages.
    passed_over: str = ""


def title_of(edition: Edition, site: Site) -> str:
    """A name that is translated too: the edition's pages give it, and so does its home page."""
    usual, own = titles_of(site).name, titles_of(edition.site)
    is_translated = edition.site.options.language and not (usual + own.name).isascii()
    if not (is_translated and own.home and own.name in own.home.html.title):
        return edition.name
    if usual in title_parts(own.home.html.title):  # what is translated is the slogan beside it
        return edition.name
    old, new = (_VERSION_OR_SLOGAN.sub("", name) for name in (usual, own.name))
    return edition.name.replace(old, new, 1)


def asks_for_all(site: Site) -> bool:
    return "all" in site.wanted_editions.values()


def usual_edition(site: Site) -> Site:
    """`all` asks for every edition. Each gets its own index, so none is mixed with another."""
    options = site.options
    if not asks_for_all(site):
        return site
    language, version = (
        None if v == "all" else v for v in (options.language, options.docs_version)
    )
    wanted = replace(options, language=language, docs_version=version)

    def reopen() -> Site:
        usual = Site(site.address, site.start_url, site.scope, site.snapshot, wanted, site.progress)
        usual.folder, usual.base_inferred = site.folder, site.base_inferred
        return usual

    return site.derive("usual edition", reopen)


def other_editions(site: Site) -> list[Edition]:
    """Languages, then versions from the newest down. None where one was asked for by name."""
    site = usual_edition(site)
    return site.derive("other editions", lambda: _find(site))


def all_editions(site: Site) -> Iterator[Edition]:
    """With the versions inside each language."""
    for edition in other_editions(site):
        yield edition
        yield from all_editions(edition.site)


def versions_left_out(site: Site) -> list[str]:
    """The names of those that get no index, since there are so many."""
    others = _others(usual_edition(site))
    kept = _foremost(others)
    return [each.name for each in others if each not in kept]


def _others(site: Site) -> list[editions.Edition]:
    return site.derive("edition folders", lambda: _find_folders(site))


def _find_folders(site: Site) -> list[editions.Edition]:
    languages, read = languages_of_pages(site)  # the crawl comes first: it may find more editions
    listed = list(site.editions.listed)
    if not site.editions.names("language"):
        listed += (editions.Edition("language", n, "/", chosen=n == read) for n in languages)
    listed += _unlinked(site)
    listed = _each_folder_once(site, listed)
    others = [each for each in listed if not (each.chosen or site.wanted_editions[each.aspect])]
    return sorted(
        others, key=lambda e: _age(e.name) if e.aspect == "version" else (2, []), reverse=True
    )


def _each_folder_once(site: Site, listed: list[editions.Edition]) -> list[editions.Edition]:
    """Of a symbolic link and its target, the one that is read stays, and else the target."""
    if (top := site.folder) is None:
        return listed
    same = defaultdict(list)
    for each in listed:
        same[
            each.aspect, os.path.realpath(top / each.root[1:]) if each.root != "/" else each.name
        ].append(each)
    return [
        max(group, key=lambda each: (each.chosen, not (top / each.root[1:]).is_symlink()))
        for group in same.values()
    ]


def _foremost(others: list[editions.Edition]) -> list[editions.Edition]:
    """Of many versions, the last release of each major one, and then of the latest minor ones."""
    numbered = [each for each in others if each.aspect == "version" and _age(each.name)[1]]
    if len(numbered) <= _MOST_VERSIONS:
        return others
    last: dict[tuple[int, ...], editions.Edition] = {}
    for depth, each in product((1, 2), numbered):
        last.setdefault(tuple(_age(each.name)[1][:depth]), each)
    kept = list(dict.fromkeys(last.values()))[:_MOST_VERSIONS]
    return [each for each in others if each in kept or each not in numbered]


def _find(site: Site) -> list[Edition]:
    others = _foremost(_others(site))
    names = Counter(each.name for each in others)
    found = (_edition(site, each, names_its_folder=names[each.name] > 1) for each in others)
    if site.robots.allows(site.base_url + "llms.txt"):  # or it shuts out the whole site
        found = (each for each in found if site.robots.allows(each.index_url))
    # Every page of a preview says `noindex`. Where only one edition's do, the owner means it.
    return [each for each in found if is_preview(site) or not _is_hidden(each)]


def _is_hidden(edition: Edition) -> bool:
    """The front page, or a sample of those that it links to, spares the reading of all."""
    site, folder = edition.site, edition.folder
    front = site.snapshot.visit(folder)
    if front.url.startswith(folder) and site.exists(front) and front.final.is_html:
        html = site.inspect(front.final)
        is_marked = "robots" in html.meta or "x-robots-tag" in front.final.headers
        if edition.index_url == folder + "llms.txt" and html.heading and not is_marked:
            return False
        inner = [k for k in html.links if k.startswith(folder) and not kind_by_name(k)]
        sample = inner[:: max(1, len(inner) // _SAMPLE)][:_SAMPLE]
        if len(sample) == _SAMPLE and all_say_noindex(site, [front.url, *sample]):
            return True
    return is_preview(site)


def _unlinked(site: Site) -> Iterator[editions.Edition]:
    """Those that only a built folder shows, as where a script makes the switcher."""
    known = {f for each in site.editions.listed for f in (each.root, *each.aliases)}
    here = site.scope.relative(site.edition_root)
    for parent in sorted({"/", *(axis.parent for axis in site.editions.axes)}):
        above = site.folder / parent[1:] if site.folder and here.startswith(parent) else None
        paths = sorted(above.iterdir()) if above and above.is_dir() else []
        for path, (aspect, names) in product(paths, editions.FOLDER_NAMES.items()):
            root = f"{parent}{path.name}/"
            is_new = names.fullmatch(path.name) and root not in known and not path.is_symlink()
            if is_new and not any(site.wanted_editions.values()) and path.is_dir():
                found = editions.Edition(aspect, path.name, root)
                if _is_apart(site, found):
                    yield found


def _is_apart(site: Site, edition: editions.Edition) -> bool:
    """Whether a folder, asked for by name, is read as an edition, and as no alias of this one."""
    folder = site.base_url + edition.root[1:]
    fronts = map(site.snapshot.visit, (folder, folder[:-1]))  # `de/index.html`, or `de.html`
    is_read = any(page.url.startswith(folder) for page in site.pages)
    if is_read or not any(site.exists(v) and f"{v.url}/".startswith(folder) for v in fronts):
        return False
    other = site.as_edition(edition)
    is_alias = any(each.chosen and each.aliases for each in other.editions.listed)
    return other.chosen_root == folder and not is_alias


def _edition(site: Site, edition: editions.Edition, *, names_its_folder: bool) -> Edition:
    other, folder = site.as_edition(edition), site.base_url + edition.root[1:]
    # Pages that all editions share, such as a blog's, are in the root index alone.
    if edition.root != "/":
        paths = (edition.root, edition.root[:-1])  # its front page may lie beside its folder
        other.options = replace(other.options, include=site.options.include or paths)
    # A language's own sitemap has the pages of its versions, whose search would not find it.
    if site.options.language and edition.aspect == "version" and edition.root != "/":
        other.add_pages_behind([url for url in site.sitemaps.meant if url.startswith(folder)])
    name = _VERSION_OR_SLOGAN.sub("", titles_of(site).name)
    # A language within a version, or a version within a language, has both in its name.
    language, version = other.options.language, other.options.docs_version
    name += f" {version}" if version else ""
    label = language_name(edition.name) if edition.aspect == "language" else name
    here, there = site.editions.chosen("language"), other.editions.chosen("language")
    if not language and here and there and not editions.same_language(here, there):
        language, label = there, f"{label} ({language_name(there)})"
    name += f" ({language_name(language)})" if language else ""
    if names_its_folder:
        name, label = (f"{each} ({edition.root})" for each in (name, label))
    url, passed_over = folder + "llms.txt", ""
    is_taken = folder in (site.base_url, site.chosen_root)
    if not (is_taken or absence_of(site, visit := site.snapshot.visit(url))):
        own = parse_index(visit.final)
        if not _leads_into(other, folder, own):
            passed_over = url
        elif edition.aspect == "version" and not _is_named_as_a_version(edition.name):
            # A module, which repeats the paths of the site's reports, has a title of its own.
            label = own.title if own.title and not _is_the_sites(site, own.title) else label
    if is_taken or passed_over:
        url = f"{folder}{slug(edition.name) or edition.aspect}-llms.txt"
    return Edition(
        name=name, label=label, folder=folder, index_url=url, site=other, passed_over=passed_over
    )


def _is_the_sites(site: Site, title: str) -> bool:
    names = (titles_of(site).name, *(index.title or "" for index in site.indexes[:1]))
    return fold(title) in map(fold, names)


def _leads_into(edition: Site, folder: str, index: LlmsTxt) -> bool:
    """A plugin may copy the root's index into each folder, or write one with no links."""
    aliases = (a for each in edition.editions.listed if each.chosen for a in each.aliases)
    folders = tuple(map(urls.path_of, (folder, *(edition.base_url + a[1:] for a in aliases))))
    # By path alone, since it may name the site's former host.
    written = (*(link.url for link in index.links), *(k for _, k in plain_addresses(index.text)))
    linked = (url for url in map(urls.normalise, written) if url and url != index.url)
    return any(urls.path_of(url).startswith(folders) for url in linked)


def _is_named_as_a_version(name: str) -> bool:
    words = re.split("[-_@]", name)
    return any(editions.FOLDER_NAMES["version"].fullmatch(w) or re.search(r"\d", w) for w in words)


def _age(version: str) -> tuple[int, list[int]]:
    """A name such as `next` is newer than any number."""
    numbers = [int(number) for number in re.findall(r"\d{1,9}", version)]
    return not numbers, numbers

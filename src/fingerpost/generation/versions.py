"""Keep versions apart in an index, as where a folder repeats too little to be an edition."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fingerpost.core import urls
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.pages import Page
from fingerpost.site.parallel_trees import folders_of
from fingerpost.site.site import Site

#: A folder is a version of the pages beside it if it repeats the paths of this many.
_REPEATED = 2
#: In pages. Fewer may be the notes on a release.
_A_VERSION = 5


def version_folder(site: Site, page: Page) -> str:
    """As `/1.x/`. It is "" for a page that the current docs have too, word for word."""
    folder = _folder_of(site, page)
    return folder if folder and current_address(site, page, page.url) == page.url else ""


def version_name(folder: str) -> str:
    name = folder.split("/")[-2]
    return f"v{name}" if name[0].isdigit() else name


def is_numbered(name: str) -> bool:
    """Whether a folder's name is a version's number."""
    return bool(FOLDER_NAMES["version"].fullmatch(name)) and any(map(str.isdigit, name))


def versions_in(url: str) -> set[str]:
    """The numbers of the versions whose folders an address passes through."""
    return set(filter(is_numbered, urls.path_of(url).split("/")[:-1]))


def current_address(site: Site, page: Page, url: str) -> str:
    """A page's or its twin's. Copies are one page, known by whichever address was met first."""
    if not (folder := _folder_of(site, page)):
        return url
    above = folder[:-1].rpartition("/")[0] + "/"
    for own in (url, page.url):
        beside = own.replace(site.base_url + folder[1:], site.base_url + above[1:], 1)
        if beside != own and site.pages.find(beside) is page:
            visit = site.snapshot.visit(beside)
            if site.exists(visit) and visit.url == beside:
                return beside
    return url


def _folder_of(site: Site, page: Page) -> str:
    folders = site.derive(
        "version folders",
        lambda: _folders(site.pages) + _outgrown(site) + _rewritten(site.pages.all),
    )
    return next((folder for folder in folders if f"{page.stem}/".startswith(folder)), "")


def _outgrown(site: Site) -> list[str]:
    """The newest of several versions' folders, where the docs have since moved out of them."""
    found = []
    for axis in site.editions.axes:
        if axis.aspect == "version" and is_numbered(axis.chosen):
            folder = axis.folder(axis.chosen)
            titles: dict[bool, set[str]] = {True: set(), False: set()}
            for page in site.pages:
                titles[f"{page.stem}/".startswith(folder)].add(page.html.heading)
            is_repeated = len(titles[True] & titles[False]) > max(_REPEATED, len(titles[True]) / 2)
            if is_repeated and not site.scope.relative(site.start_page).startswith(folder):
                found.append(folder)
    return found


def _rewritten(pages: Sequence[Page]) -> list[str]:
    """Numbered folders side by side that hold most of the site, though they share few paths."""
    sizes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for parent, name, rest in (each for page in pages for each in folders_of(page.stem)):
        if rest and is_numbered(name):
            sizes[parent][f"{parent}{name}/"] += 1
    most = (own for own in sizes.values() if len(own) > 1 and 2 * own.total() > len(pages))
    return [folder for own in most if min(own.values()) >= _A_VERSION for folder in own]


def _folders(pages: Iterable[Page]) -> list[str]:
    stems = {page.stem for page in pages}
    repeated = Counter(
        f"{parent}{name}/"
        for stem in stems
        for parent, name, rest in folders_of(stem)
        if rest and parent + rest in stems and is_numbered(name)
    )
    # An older version may have been laid out quite differently, but it lies beside a newer one.
    parents = {
        folder[:-1].rpartition("/")[0] + "/" for folder, n in repeated.items() if n >= _REPEATED
    }
    found = (each for stem in stems for each in folders_of(stem) if each[0] in parents)
    return sorted(
        {f"{parent}{name}/" for parent, name, rest in found if rest and is_numbered(name)}
    )

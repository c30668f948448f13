"""What `--in-place` refuses, and what it must tell the owner."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fingerpost.core import wording
from fingerpost.core.errors import InputError
from fingerpost.core.options import SiteOptions
from fingerpost.engine.storing import StorePath
from fingerpost.generation.edits.elsewhere import listed_elsewhere
from fingerpost.jobs.improve.built import BuiltFolder
from fingerpost.jobs.improve.edit_trials import IndexScore
from fingerpost.jobs.improve.listing import listing_cautions
from fingerpost.jobs.improve.result import FileChange
from fingerpost.jobs.improve.site_edits import is_private
from fingerpost.lint.versions import versions_beside
from fingerpost.site.address import parse_address
from fingerpost.site.base_url import doubt_about_base, names_at_top, own_links_work
from fingerpost.site.site import Site

_COMPRESSED = (".gz", ".br", ".zst")
_SEVERAL = 3


def folder_to_change(
    site: str | Path, out: object, in_place: bool, pointers: bool, offline: bool
) -> Path | None:
    """The built folder's real path. None for a run that writes to `out`."""
    if in_place == (out is not None):
        raise InputError(
            "Say where the files go, in one way: --in-place changes a built folder itself, and "
            "--out DIR writes a new llms.txt and a patch."
        )
    if not in_place:
        if pointers:
            raise InputError("--pointers changes the pages of a built folder. Add --in-place.")
        return None
    if offline:
        raise InputError("--in-place reads the folder as it is now. Leave out --offline.")
    if (folder := parse_address(site).folder) is None:
        raise InputError(
            "--in-place needs the folder that the build wrote, such as site/. "
            "For a URL or an archive, give --out DIR instead."
        )
    return folder.resolve()


def one_edition(options: SiteOptions) -> SiteOptions:
    """Every language and version gets its own index in any case, so `all` asks for nothing more."""
    asked = (options.language, options.docs_version)
    language, version = (None if name == "all" else name for name in asked)
    return replace(options, language=language, docs_version=version)


def outside(folder: Path, store: StorePath, said: list[str]) -> StorePath:
    """A store holds every page that was read, drafts too, so it must not be deployed."""
    if store is None or not Path(store).resolve().is_relative_to(folder):
        return store
    said.append("This run was not stored, as the store would lie in the site. Give --store FILE.")
    return None


def require_sure_address(site: Site) -> None:
    doubt = doubt_about_base(site) or _other_base_path(site)
    # A list of versions has this one in it too.
    if not doubt and len(versions := versions_beside(site)) > 1:
        doubt = f"It links to the versions {wording.some(versions)}, and may be one of them."
    if doubt:
        raise InputError(
            f"The folder's address is in doubt. {doubt} A wrong one would make dead links, so "
            "nothing was written. Say where it will live, with --base-url URL."
        )


def _other_base_path(site: Site) -> str:
    """A folder that the build lacks, with which both llms.txt and the pages begin their links.

    Taking it out would pass for a repair, and break every link where the site is served under it.
    """
    if not site.base_inferred:
        return ""
    tops = Counter(site.scope.top_of(url) for url in site.listed_urls if site.scope.contains(url))
    for top, count in tops.most_common(1):
        is_absent = top not in {"", *names_at_top(site), site.base_url.split("/")[-2]}
        if is_absent and count >= max(_SEVERAL, tops.total() / 2):
            other = f"{site.base_url}{top}/"
            if own_links_work(site, other, [site.home.final]) >= _SEVERAL:
                return f"It may live at {site.base_url}, or at {other}, where its links lead."
    return ""


def require_every_page(site: Site) -> None:
    if site.pages.sampled_from:
        raise InputError(
            f"The site has more than {site.options.max_pages:,} pages, and an index of a sample "
            "would leave the others out. Nothing was written. Raise --max-pages."
        )


def cautions(
    site: Site, folder: BuiltFolder, now: IndexScore, changes: Sequence[FileChange]
) -> Iterator[str]:
    listed = [page.path for page in site.pages if page.url in now.listed and is_private(site, page)]
    if listed:
        yield (
            f"Your own llms.txt lists {wording.some(listed)}, though marked as draft, noindex or "
            "locked. That stays as you wrote it: leave it out in the tool that writes the file."
        )
    where, links = listed_elsewhere(site, now.draft)
    if away := links.keys() - now.listed:
        yield (
            f"Your own llms.txt lists {wording.counted(len(away), 'page')} under {where}. They "
            "were not listed again, and those links were not followed, so the figures count them "
            "as leading nowhere. To have them measured, link to the pages of this folder."
        )
    names = (c.path + end for c in changes if c.action != "added" for end in _COMPRESSED)
    if stale := [name for name in names if (folder.path / name).exists()]:
        yield f"Now out of date: {wording.some(stale)}. Compress the site after this step."
    yield from listing_cautions(site, now.listed.union(links))

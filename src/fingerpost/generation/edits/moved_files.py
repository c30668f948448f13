"""The file, of any type, that a dead link names with one folder left out."""

import re
from glob import escape
from pathlib import Path
from urllib.parse import quote, unquote

from fingerpost.site.base_url import is_version_name
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.site import Site

_NOT_PUBLISHED = re.compile(r"[._].*|drafts?", re.I)
_DEEPEST = 12


def one_folder_deeper(site: Site, url: str) -> str | None:
    """None unless the built folder has exactly one. Another edition's is not the same file."""
    if not (site.folder and site.scope.contains(url)) or "?" in url:
        return None
    names = unquote(site.scope.relative(url)).strip("/").split("/")
    if len(names) > _DEEPEST or any(
        n in ("", ".", "..") or re.search(r"[\0*\\]", n) for n in names
    ):
        return None
    found: list[Path] = []
    # The front page of a folder below is another page.
    for at in range(len(names) - names[-1].startswith("index.")):
        pattern = "/".join([*map(escape, names[:at]), "*", *map(escape, names[at:])])
        try:
            paths = [path.relative_to(site.folder) for path in site.folder.glob(pattern)]
        except OSError:  # a name too long for any file
            return None
        found += [path for path in paths if not _is_apart(path.parts[at])]
    addresses = {site.base_url + quote(p.as_posix()) + "/" * url.endswith("/") for p in found}
    served = [each for each in sorted(addresses) if site.exists(site.snapshot.visit(each))]
    return served[0] if len(served) == 1 else None


def _is_apart(folder: str) -> bool:
    is_edition = is_version_name(folder) or FOLDER_NAMES["language"].fullmatch(folder)
    return bool(is_edition or _NOT_PUBLISHED.fullmatch(folder))

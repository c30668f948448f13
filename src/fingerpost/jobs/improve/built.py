"""A built folder as `--in-place` sees it: the file behind each URL, and which files are ours."""

import hashlib
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from fingerpost.core import urls
from fingerpost.core.hashes import file_hash
from fingerpost.core.responses import Kind
from fingerpost.core.version import __version__
from fingerpost.generation.folder import MANIFEST, OutFolder, digest, is_savable, path_below
from fingerpost.generation.outputs import root_url
from fingerpost.site.kinds import kind_by_name
from fingerpost.site.site import Site

_COMMAND = "improve --in-place"
#: The files that can bear on what is written.
_TEXTS = (".html", ".htm", ".md", ".mdx", ".txt", ".xml", ".gz", "_redirects")


def keep_to_owners_version(site: Site) -> None:
    """So that pages of a newer one are not added to their list. Our own file follows the site."""
    if site.folder and "llms.txt" not in OutFolder(site.folder, _COMMAND).ours:
        site.keep_to_listed_version()


class BuiltFolder:
    def __init__(self, site: Site, path: Path, settings: str) -> None:
        """`settings` spells out every choice that moves what is written."""
        self.path, self.root = path, root_url(site)
        self._site, self._settings = site, f"{__version__} {settings}"
        self._key = path_below(site.base_url, self.root)
        self._kept = OutFolder(path, _COMMAND)
        self._real_names: dict[str, str | None] = {}
        names = self._kept.ours
        #: The URLs of the files that an earlier run made, and that nobody has changed since.
        self.ours = {self.url_of(name) for name in names}
        #: Those of them that were made for this root index, and so are this run's to remove.
        self.earlier = {self.url_of(name) for name in names & self._written.keys()}

    @property
    def is_settled(self) -> bool:
        """Whether it is as a run with these settings left it, so that no choice is made twice."""
        left = self._kept.manifest.builds.get(self._key)
        return left is not None and left == self._hash(self._hashes)

    def url_of(self, name: str) -> str:
        url = self._site.base_url + quote(name, "/!$&'()*+,;=:@[]", errors="replace")
        return urls.normalise(url) or url

    def name_of(self, url: str, *, is_page: bool = False) -> str | None:
        """The file's real path, past any symbolic link. None where that cannot be written."""
        if not url.startswith(self._site.base_url) or "?" in url:
            return None
        name = path_below(self._site.base_url, url)
        if is_page:
            tails = ("index.html", "index.htm") if url.endswith("/") else ("", ".html")
            name = next(
                (name + tail for tail in tails if (self.path / (name + tail)).is_file()), ""
            )
        if not (name and (is_page or is_savable(name))):
            return None
        if name not in self._real_names:
            self._real_names[name] = self._real_name(name)
        return self._real_names[name]

    def _real_name(self, name: str) -> str | None:
        real = Path(os.path.realpath(self.path / name))
        is_blocked = real.is_dir() or real.is_symlink() or any(map(Path.is_file, real.parents))
        if is_blocked or not real.is_relative_to(self.path):
            return None
        return real.relative_to(self.path).as_posix()

    def read(self, name: str) -> bytes | None:
        return (self.path / name).read_bytes() if (self.path / name).is_file() else None

    def is_free(self, url: str) -> bool:
        """Whether a new file can go there, and take the place of nothing of the owner's."""
        name = self.name_of(url)
        return name is not None and (url in self.ours or not (self.path / name).exists())

    def manifest_after(
        self, files: Mapping[str, bytes | None], changes: Mapping[str, bytes | None]
    ) -> dict[str, bytes]:
        """`files` are all that the run would have there, by URL, and `changes` are by real path.

        An index that the owner wrote stays theirs, however it was edited.
        """
        base = self._site.base_url
        written = {path_below(base, url): url for url in self.earlier - files.keys()}
        hashes = {name: self._written[name] for name in written}
        for url, data in files.items():
            kind = kind_by_name(url)
            is_copy = kind in (Kind.TWIN, Kind.BUNDLE) and not self._is_index(url)
            if data is not None and kind and (is_copy or self.is_free(url)):
                hashes[path_below(base, url)] = digest(data.decode(errors="replace"))
        manifest = self._kept.manifest.model_copy(deep=True)
        manifest.files[_COMMAND][self._key] = dict(sorted(hashes.items()))
        after = self._hashes | {name: file_hash(data) for name, data in changes.items()}
        manifest.builds[self._key] = self._hash(after)
        return {MANIFEST: manifest.text.encode()}

    def _is_index(self, url: str) -> bool:
        return any(index.url == url for index in self._site.indexes)

    @property
    def _written(self) -> dict[str, str]:
        return self._kept.manifest.files[_COMMAND].get(self._key, {})

    @cached_property
    def _hashes(self) -> dict[str, str | None]:
        found: dict[str, str | None] = {}
        for parent, folders, names in os.walk(self.path):
            folders[:] = [name for name in folders if name[0] != "." or name == ".well-known"]
            for file in (Path(parent, name) for name in names if name.lower().endswith(_TEXTS)):
                if file.is_file() and not file.is_symlink() and os.access(file, os.R_OK):
                    with file.open("rb") as opened:
                        hashed = hashlib.file_digest(opened, "sha256").hexdigest()
                    found[file.relative_to(self.path).as_posix()] = hashed
        return found

    def _hash(self, hashes: Mapping[str, str | None]) -> str:
        lines = sorted(f"{hashed} {name}" for name, hashed in hashes.items() if hashed)
        return digest("\n".join([self._settings, *lines]))

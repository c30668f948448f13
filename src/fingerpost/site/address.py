"""SITE as people type it."""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

from fingerpost.core import limits, urls
from fingerpost.core.errors import InputError, LimitExceeded, require_unicode

_DOMAIN = re.compile(
    r"([^/@\s]+@)?([\w-]+(\.[\w-]+)+\.?|localhost|\[[0-9a-f:]+\])(:\d+)?([/?#].*)?", re.I
)
#: A name with no dot is a host only by its port, as between containers.
_NEIGHBOUR = re.compile(r"[\w-]{2,}:\d+(/.*)?")
#: What looks like a domain, but is far likelier a file or a folder that is not there.
_FILE_NAME = re.compile(
    r"[^/]*\.(txt|html?|mdx?|rst|pdf|warc|t?gz|tar|zip|jsonl?|ya?ml|toml|csv|xml|v\d+)/?", re.I
)
_PASTED = re.compile(r"\[[^\]]*\]\((https?://.*)\)|\((https?://.*)\)|https?://(https?://.*)", re.I)
_ENTRIES = ("llms.txt", "llms-full.txt", "index.html", "index.htm", "sitemap.xml")
_ARCHIVE = re.compile(r"\.(warc( ?\(\d+\))?(\.(gz|bz2|xz|zst|zip))*(\.open)?|wacz)$", re.I)
_BUILDS = ("site", "_site", "public", "build", "dist", "out", "_build/html", "docs/_build/html")


@dataclass(frozen=True, slots=True)
class Address:
    """Exactly one of `url`, `folder` and `archive` is set."""

    url: str | None = None
    folder: Path | None = None
    archive: Path | None = None
    #: From `user:password@`, which is in no other field.
    authorization: str | None = None

    def __str__(self) -> str:
        return self.url or str(self.folder or self.archive)


def parse_address(site: str | Path) -> Address:
    typed = _tidied(site)
    if not typed:
        raise InputError("SITE is empty. Give a URL, a built folder or a WARC file.")
    require_unicode(typed, "SITE")
    if schemed := re.match(r"(https?)(?::/{1,3}|//)(.*)", typed, re.I | re.S):
        return _from_url(f"{schemed[1].lower()}://{schemed[2]}")
    if "://" in typed:
        raise InputError(f"Only http and https sites can be read, not {typed.partition(':')[0]}.")
    for spelled in (typed, typed.replace("\\", "/")):
        if (path := _existing(spelled)) is not None:
            return _from_path(path)
    bare = typed.removeprefix("//")
    if not isinstance(site, Path) and _DOMAIN.fullmatch(bare) and not _FILE_NAME.fullmatch(bare):
        local = urls.is_local(urls.host_of(f"http://{bare}"))
        return _from_url(f"{'http' if local else 'https'}://{bare}")
    if not isinstance(site, Path) and _NEIGHBOUR.fullmatch(bare):
        return _from_url(f"http://{bare}")
    raise InputError(
        f"There is no folder or file {typed}, and it is not a web address. Build the site and "
        "give its folder, or give a URL such as https://docs.example.com/."
    )


def lone_file(site: str | Path) -> Path | None:
    """The file that SITE_OR_FILE names, where that is an index on its own and not a site."""
    path = _existing(_tidied(site)) or _existing(_tidied(site).replace("\\", "/"))
    if path is None or path.is_dir() or path.name.lower().endswith((".html", ".htm")):
        return None
    return None if _is_archive(path) else path


def parse_base_url(typed: str) -> str:
    text = typed.strip()
    url = urls.normalise(text if "://" in text else f"https://{text}")
    if url is None or text.startswith("/"):
        raise InputError(
            f"--base-url {typed} is not a web address. Give one such as https://example.com/docs/."
        )
    return as_base(url)


def as_base(url: str) -> str:
    """The folder that a URL stands for: `/docs` is one, and `/docs/intro.html` is in one."""
    path = urls.path_of(url)
    if path.endswith("/") or re.search(r"\.(html?|php|aspx?|mdx?|txt|xml)$", path, re.I):
        return urls.folder_of(url)
    return urls.origin_of(url) + path + "/"


def _tidied(site: str | Path) -> str:
    typed = str(site).strip().strip("\"'`<>“”‘’\u200b\ufeff").strip()
    if pasted := _PASTED.fullmatch(typed):  # a Markdown link, or a URL after a typed scheme
        return pasted[1] or pasted[2] or pasted[3]
    if typed.lower().startswith("file:"):
        with suppress(ValueError):
            return url2pathname(urlsplit(typed).path)
    return typed


def _existing(spelled: str) -> Path | None:
    try:
        path = Path(spelled).expanduser()
        return path if path.exists() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _from_url(typed: str) -> Address:
    url = urls.normalise(typed)
    if len(typed) > limits.URL_CHARS:
        raise LimitExceeded(
            f"SITE is over the limit of {limits.URL_CHARS:,} characters. Shorten it."
        )
    if url is None:
        shown = re.sub(r"//[^/]*@", "//", typed)[:200]
        raise InputError(f"{shown} is not a valid address. Check its host name and port.")
    parts = urlsplit(typed)
    if parts.username is None:
        return Address(url=url)
    pair = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
    return Address(url=url, authorization="Basic " + base64.b64encode(pair.encode()).decode())


def _is_archive(path: Path) -> bool:
    """`.warc` may have more after it: a browser saves a second copy as `a.warc (1).gz`."""
    return bool(_ARCHIVE.search(path.name))


def _from_path(path: Path) -> Address:
    require_unicode(str(path.resolve()), "The path to SITE")
    if path.is_file():
        if _is_archive(path):
            return Address(archive=path.resolve())
        if path.name.lower() not in _ENTRIES:
            raise InputError(
                f"{path} is a file, not a site. Give a URL, a built folder or a WARC file."
            )
        path = path.parent
    if not any((path / name).is_file() for name in ("index.html", "index.htm", "llms.txt")):
        built = next((path / n for n in _BUILDS if (path / n / "index.html").is_file()), None)
        if built:
            raise InputError(f"{path} has no index.html or llms.txt. Did you mean {built}?")
        if not (path / "sitemap.xml").is_file():
            if archive := next(filter(_is_archive, sorted(path.glob("*"))), None):
                raise InputError(
                    f"{path} is a folder of WARC files. Give one, such as {archive}, or join "
                    "the parts of one crawl with cat."
                )
            state = "has no index.html or llms.txt" if any(path.glob("*")) else "is empty"
            raise InputError(
                f"The folder {path} {state}. Build the site, and give the folder that is deployed."
            )
    return Address(folder=path.resolve())

"""One spelling for each URL, and the spellings that one page goes by."""

import ipaddress
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import quote, unquote, urljoin, urlsplit

from fingerpost.core import limits
from fingerpost.core.generators.files import TWIN_SUFFIX, TWINS_OF_A_FILE, TWINS_OF_A_FOLDER

#: How the address of an index starts that is made for one measurement, and served nowhere.
GENERATED = "generated://"

_ESCAPE = re.compile(r"%([0-9a-fA-F]{2})?")
_UNRESERVED = re.compile(r"[A-Za-z0-9._~-]")
_HOST = re.compile(r"[a-z0-9_.-]+|[0-9a-f:.]+")
#: Most URLs are in our spelling already: nothing to escape, and no dot segment or default port.
_NORMAL = re.compile(
    r"https?://[a-z0-9_.-]+(:(?!80/|443/)([1-9]\d{0,3}|[1-5]\d{4}))?(/(?!\.)[\w.~-]*)+", re.ASCII
)
#: Most links are a few steps up, or to the root, and then a path in our spelling.
_PLAIN_LINK = re.compile(r"(/|(?:\.\./)*+)((?:\w[\w.~-]*+/)*+(?:\w[\w.~-]*+)?)(?:#.*)?", re.ASCII)
_ORIGIN = re.compile(r"[^:/]*://[^/?#]*")
_OPTIONAL_ESCAPE = re.compile(r"%(2[146789ABC]|3[AD]|40|5[BD])")
_KEEP = "/%:@!$&'()*+,;=?[]"
_PAGE_SUFFIX = re.compile(r"((?<=/)index)?(\.x?html?)?$", re.I)
_STAND_IN = re.compile(
    r"(?:^|\.)your-?(?:domain|site|website|company)\.\w+$|^your-docusaurus-"
    r"|^(?:(?:your|my)[-_]?(?:git(?:hub|lab)[-_])?(?:user|name|org(?:anization)?)|user(?=[-_]?name))"
    r"(?:[-_]?name)?\.git(?:hub|lab)\.io$"
)
_ASSET = re.compile(
    r"\.(png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|css|m?js|map|wasm|woff2?|ttf|otf|eot|pdf|epub"
    r"|zip|tgz|tar|bz2|xz|7z|whl|jar|exe|dmg|pkg|msi|deb|rpm|apk|mp[34]|webm|mov|wav|ogg"
    r"|docx?|xlsx?|pptx?|ipynb|parquet|inv|(?<!\.xml\.)(?<!\.txt\.)gz)$",
    re.I,
)


@lru_cache(maxsize=1 << 16)
def normalise(url: str) -> str | None:
    """An http(s) URL without fragment or credentials, in the one spelling we use; else None."""
    if len(url) > limits.URL_CHARS:
        return None
    return url if _NORMAL.fullmatch(url) else _respelled(url)


def _respelled(url: str) -> str | None:
    try:
        parts = urlsplit(url.strip())
        host, port = parts.hostname or "", parts.port
        host = host if host.isascii() else host.encode("idna").decode("ascii")
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host):
        return None
    authority = f"[{host}]" if ":" in host else host
    if port is not None and port != {"http": 80, "https": 443}[parts.scheme]:
        authority += f":{port}"
    query = f"?{_escaped(parts.query)}" if parts.query else ""
    path = _without_dots(_escaped(parts.path.replace("\\", "/")))
    spelled = f"{parts.scheme}://{authority}{path}{query}"
    return spelled if len(spelled) <= limits.URL_CHARS else None


def resolve(base: str, href: str) -> str | None:
    """Where a link on the page at `base` leads, normalised; None if not to an http(s) URL."""
    origin, folder, folders = _starts_of(base)
    if folders and (plain := _PLAIN_LINK.fullmatch(href)):
        start, path = plain.groups()
        if start == "/":
            return normalise(folders[-1] + path)
        if start or path:
            return normalise(folders[min(len(start) // 3, len(folders) - 1)] + path)
    href = href.strip().partition("#")[0]
    if href.startswith(("http://", "https://")):
        return normalise(href)
    # Sibling pages repeat the same menu, so the join is cached by as little of `base` as it needs.
    return _join(origin if href[:1] == "/" else base if href[:1] in "?" else folder, href)


@lru_cache(maxsize=64)
def _starts_of(url: str) -> tuple[str, str, list[str]]:
    """Its origin and folder and, if that is in our spelling, the folder and each above it."""
    origin, folder = origin_of(url), folder_of(url)
    if not _NORMAL.fullmatch(folder) or "//" in folder[len(origin) :]:
        return origin, folder, []
    ends = [at + 1 for at in range(len(origin), len(folder)) if folder[at] == "/"]
    return origin, folder, [folder[:end] for end in reversed(ends)]


@lru_cache(maxsize=1 << 16)
def _join(base: str, href: str) -> str | None:
    try:
        return normalise(urljoin(base, href))
    except ValueError:
        return None


def is_too_long(base: str, href: str) -> bool:
    """Whether a link is past the limit, as written or once it is escaped."""
    href = href.strip().partition("#")[0]
    if 9 * len(href) + len(base) <= limits.URL_CHARS or href.startswith(("data:", "javascript:")):
        return False
    return len(_escaped(absolute(base, href))) > limits.URL_CHARS


def absolute(base: str, href: str) -> str:
    """For naming a link that `resolve` refuses."""
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return href


def origin_of(url: str) -> str:
    """Scheme, host and port, with no trailing slash."""
    found = _ORIGIN.match(url)
    return found[0] if found else ""


def host_of(url: str) -> str:
    try:
        return urlsplit(origin_of(url)).hostname or ""
    except ValueError:
        return ""


def path_of(url: str) -> str:
    return url[len(origin_of(url)) :].partition("#")[0].partition("?")[0] or "/"


def folder_of(url: str) -> str:
    return origin_of(url) + path_of(url).rpartition("/")[0] + "/"


def is_asset(url: str) -> bool:
    """An image, archive or the like, which no fetch tool shows as text."""
    return bool(_ASSET.search(path_of(url)))


def is_stand_in(host: str) -> bool:
    """Whether the host is one that starter templates ship with."""
    return bool(_STAND_IN.search(host))


def is_local(host: str) -> bool:
    """A name or address that means this machine."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".") == "localhost" or host.rstrip(".").endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def looks_like_twin(url: str) -> bool:
    path, _, query = url[len(origin_of(url)) :].partition("?")
    asks = query and re.search(r"(^|&)(format|as|output)=(md|markdown)(&|$)", query, re.I)
    return bool(asks or TWIN_SUFFIX.search(path.rstrip("/")))


@lru_cache(maxsize=1 << 16)
def page_key(url: str) -> str:
    """What a page's spellings and its twins' have in common.

    The trailing slash is kept, since `a.html` and `a/index.html` can be two pages.
    """
    path, _, query = url[len(origin_of(url)) :].partition("#")[0].partition("?")
    if "%" in path:  # one generator writes `@scope` and `f()`, the next `%40scope` and `f%28%29`
        path = _OPTIONAL_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), path)
    key = _PAGE_SUFFIX.sub("", TWIN_SUFFIX.sub("", path), count=1) or "/"
    return f"{key}?{query}" if query and not looks_like_twin(url) else key


def page_stem(url: str) -> str:
    """As `page_key`, with no slash at its end, so that `/a/` and `/a.md` are one."""
    return page_key(url).rstrip("/")


def page_name(url: str) -> str:
    """The last part of its `page_stem`."""
    return page_stem(url).rpartition("/")[2]


def bare_page(url: str) -> str:
    """One address for a page and its twins, with or without a trailing slash."""
    return origin_of(url) + page_key(url).rstrip("/")


def page_keys(url: str) -> tuple[str, str]:
    """The key of the page that a URL most likely means, then the other that it could mean."""
    path, mark, query = page_key(url).partition("?")
    other = path[:-1] if path.endswith("/") else path + "/"
    return path + mark + query, other + mark + query


def twin_spellings(page: str) -> list[str]:
    """Where a page's Markdown twin may be, likeliest first."""
    key = page_key(page).partition("?")[0]
    tails = TWINS_OF_A_FOLDER if key.endswith("/") else TWINS_OF_A_FILE
    stem = origin_of(page) + key.removesuffix("/")
    return [stem + tail for tail in tails if key != "/" or tail[0] == "/"]


def page_spellings(twin: str) -> list[str]:
    """Where the page of a twin may be, likeliest first."""
    key = page_key(twin)
    stem = origin_of(twin) + key
    if key.endswith("/"):
        return [stem]
    return [stem + ".html"] if ".html." in path_of(twin) else [stem + "/", stem + ".html", stem]


def matches(url: str, base: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern names this URL: whole, by its path, or by its path below `base`.

    `*` crosses slashes. A pattern without wildcards names a page or everything in a folder.
    """
    path = unquote(path_of(url))
    below = "/" + path.removeprefix(unquote(path_of(base))).lstrip("/")
    for pattern in patterns:
        whole = "://" in pattern
        wanted = pattern if whole or pattern.startswith(("/", "*")) else "/" + pattern
        stem = wanted.rstrip("/")
        forms = (wanted, stem + "/*", stem + ".html") if stem else ("/", "/index.html")
        names = (unquote(url),) if whole else (path, below)
        if any(fnmatchcase(name, form) for name in names for form in forms):
            return True
    return False


def _escaped(text: str) -> str:
    def tidy(escape: re.Match[str]) -> str:
        if not escape[1]:
            return "%25"
        character = chr(int(escape[1], 16))
        return character if _UNRESERVED.match(character) else escape[0].upper()

    return _ESCAPE.sub(tidy, quote(text, _KEEP, errors="surrogatepass"))


def _without_dots(path: str) -> str:
    if "/." not in path:
        return path or "/"
    kept: list[str] = []
    segments = path.split("/")[1:]
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)

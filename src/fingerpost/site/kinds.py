"""What a URL or a text says of the kind of resource that it is."""

import re
from functools import lru_cache
from urllib.parse import unquote

from fingerpost.core import urls
from fingerpost.core.generators.files import BUNDLE_PART
from fingerpost.core.responses import Kind

_BY_NAME = (
    (re.compile(r"[/._-]llms?[-_.](full|small|medium|ctx|all)[\w.-]*\.(txt|md)$"), Kind.BUNDLE),
    (re.compile(r"[/_-]llms?\.txt$|/_llms/.*\.(txt|md)$"), Kind.INDEX),
    (re.compile(r"/llms[-_][\w.-]+\.txt$|/_llms-txt/.*\.txt$"), Kind.BUNDLE),
    (re.compile(r"/(openapi|swagger)[\w.-]*\.(json|ya?ml)$|/v\d/api-docs$"), Kind.OPENAPI),
    (re.compile(r"^/robots\.txt$"), Kind.ROBOTS),
    (re.compile(r"/[\w.-]*sitemap[\w.-]*\.(xml|txt)(\.gz)?$"), Kind.SITEMAP),
)
_LISTED = re.compile(r"^\s*[-*+] \[", re.M)


@lru_cache(maxsize=1 << 16)
def kind_by_name(url: str) -> Kind | None:
    """What the URL alone says, through letter case, escapes and trailing slashes."""
    path = unquote(urls.path_of(url)).lower().partition(";")[0].rstrip("/ .")
    path = path if "sitemap" in path else path.removesuffix(".gz")
    if "llms" in path and BUNDLE_PART.search(path):
        return Kind.BUNDLE
    if "/llms.mdx/" in path:
        return Kind.TWIN
    if "llm" in path or "api" in path or path.endswith((".txt", ".xml", ".gz", ".json", "ml")):
        for pattern, kind in _BY_NAME:
            if pattern.search(path):
                return kind
    is_twin = urls.looks_like_twin(url) or path.endswith((".md", ".mdx"))
    return Kind.TWIN if is_twin else None


def is_list(text: str) -> bool:
    """Mostly entries: an index by another name."""
    lines = [line for line in text[:50_000].splitlines() if line.strip()[:1] not in "#>"]
    return 2 * sum(bool(_LISTED.match(line)) for line in lines) > len(lines)

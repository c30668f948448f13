"""What can be told of an address on sight, with no request."""

import re
from urllib.parse import urlsplit

from fingerpost.core import limits
from fingerpost.core.addresses import ip_of, is_private

NO_SCHEME = "has no scheme, so it is read as a path"
_PLAIN = re.compile(
    r"https?://[\w.-]{1,253}(?::[1-5]?\d{1,4})?/(?!.*(?:://|\\|undefined))", re.ASCII
)
_FAULTS = tuple(
    (re.compile(pattern, re.I), fault)
    for pattern, fault in (
        (r"^\s*$", "is empty"),
        (r"^(?:file:|[a-z]:[\\/])", "is a file on the machine that built it"),
        # After a slash, another host's address may be meant: reader proxies are linked so.
        (
            r"^https?://(?:[^/?#]*https?(?::/|//)|([^/?#]+)/{1,2}https?:/{1,2}\1(?:/|$))",
            "is two addresses run together",
        ),
        (
            r"^https?(?::(?!//)|//|;//|:///)|^(?:htt?ps?|ttps?|htts|hhttps?|httpss):(?<!http:)(?<!https:)",
            "has a mistyped scheme",
        ),
        (
            r"^(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|io|dev|ai|app))(?:/|$)",
            NO_SCHEME,
        ),
        (
            r"^(?:https?://)?(?:undefined|null|none)(?:/|$)",
            "comes from a setting that was never given",
        ),
        (r"^[^?#]*\\", "has a backslash"),
        (r"^javascript:", "is a script"),
    )
)
_PREVIEW_WORDS = re.compile(r"(?:^|[.-])(?:staging|stage|stg|preview|uat|preprod|pr-\d+)[.-]")
_PREVIEW_HOSTS = re.compile(
    r"--[\w-]+\.netlify\.app$|\.[\w-]+\.pages\.dev$|-git-[\w-]+\.vercel\.app$"
    r"|--\d+\.(?:org|com)\.readthedocs\.build$|\.ngrok(?:-free)?\.(?:io|app)$|\.trycloudflare\.com$"
)


def address_fault(href: str) -> str:
    """What is wrong with an address as written, as the end of a sentence, or ""."""
    if len(href) > limits.URL_CHARS:
        return f"is longer than {limits.URL_CHARS:,} characters"
    if _PLAIN.match(href):
        return ""
    if fault := next((name for pattern, name in _FAULTS if pattern.search(href)), ""):
        return fault
    try:
        parts = urlsplit(href)
        _ = parts.port
    except ValueError:
        return "has no valid host and port"
    return "has no host" if parts.scheme in ("http", "https") and not parts.hostname else ""


def is_internal(host: str) -> bool:
    """Whether the host means nothing outside one machine or network."""
    if ip_of(host):
        return is_private(host)
    suffixes = (".localhost", ".local", ".internal", ".lan", ".localdomain")
    return bool(host) and ("." not in host or host.endswith(suffixes))


def is_preview(host: str) -> bool:
    """Whether the host is named as staging and preview deployments are."""
    subdomain = ".".join(host.split(".")[:-2]) + "."
    return bool(_PREVIEW_WORDS.search(subdomain) or _PREVIEW_HOSTS.search(host))

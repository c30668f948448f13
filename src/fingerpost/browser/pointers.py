"""Take out of a page what points to a withheld resource, as if the site had never had one."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core import urls
from fingerpost.core.responses import Kind
from fingerpost.formats.html import base_of
from fingerpost.formats.links import (
    MarkdownLink,
    link_base,
    markdown_links,
    rewrite_links,
    target_of,
)

#: The kind of a URL that is withheld, and None for any other.
Withheld = Callable[[str], Kind | None]

#: A block longer than this is content that happens to hold a pointer.
_POINTER_CHARS = 400
#: A sentence about one of these is there only to send agents to it. Any other is the site's own.
_FOR_AGENTS = (Kind.INDEX, Kind.BUNDLE, Kind.INSTRUCTIONS)
_WRAPPERS = ("p", "li", "blockquote", "span", "em", "strong", "small", "b", "i", "code")
_INLINED = {"text/llms.txt": Kind.INDEX, "text/markdown": Kind.TWIN, "text/x-markdown": Kind.TWIN}
_ADDRESS = re.compile(
    r"(?<![^\s<>()\"'`\[\]=])[^\s<>()\"'`\[\]=]{0,300}?llms[\w-]{0,50}\.txt", re.I
)
_QUOTE = re.compile(r"(?:^ {0,3}>.*\n?)+|^.+\n?", re.M)
_ITEM = re.compile(r"\s*([-*+]|\d+\.) +\[")
_COMMENT = re.compile(rf"<!--((?:(?!<!--|-->).){{0,{_POINTER_CHARS}}})-->", re.S)
_SITEMAP_ENTRY = re.compile(r"<url>\s*<loc>\s*([^<\s]+)\s*</loc>(?:(?!</?url>).)*+</url>\s*", re.S)
_LINK_VALUE = re.compile(r'<([^<>]*)>(?:"[^"]*"|[^,"<])*+')


def strip_comments(html: str, url: str, withheld: Withheld) -> str:
    if not _names_one(html):
        return html
    return _COMMENT.sub(lambda c: "" if _mentions(c[1], url, withheld) else c[0], html)


def strip_html(
    html: str,
    tree: LexborHTMLParser,
    url: str,
    withheld: Withheld,
    kinds: Collection[Kind],
    links: Iterable[str],
) -> str:
    """`tree` is that of `html`, and becomes that of the result.

    `kinds` are those withheld, of which a page may also carry a copy in a script. `links` are
    where its anchors lead.
    """
    names_one = _names_one(html)
    base, unlinked = base_of(tree, url), []
    doomed = [
        script
        for script in tree.css("script[type^='text/']")
        if _INLINED.get((script.attrs.get("type") or "").lower()) in kinds
    ]
    tags = ":is(a, link)" if any(map(withheld, links)) else "link"
    for node in tree.css(f"{tags}[href]:not([href^='#'])"):
        target = urls.resolve(base, node.attrs.get("href") or "")
        if target is None or (kind := withheld(target)) is None:
            continue
        if node.tag == "link":
            doomed.append(node)
        elif kind in _FOR_AGENTS:
            doomed.append(_pointer_around(node))
        elif kind is Kind.TWIN and urls.page_key(url) in urls.page_keys(target):
            doomed.append(node)
        elif kind is not Kind.TWIN and _stands_alone(node):
            doomed.append(_pointer_around(node))
        else:
            unlinked.append(node)
    # Most pages that name llms.txt do so in a link alone, and need no block looked through.
    in_text = names_one and tree.body is not None and _spells_address(tree.body.text())
    blocks = "p, li, blockquote, div, span, code, meta" if in_text else "meta"
    for node in tree.css(blocks) if names_one else ():
        text = node.text(deep=False) if node.tag != "meta" else node.attrs.get("content") or ""
        is_short = len(text) <= _POINTER_CHARS
        is_sample = node.tag == "code" and node.parent is not None and node.parent.tag == "pre"
        if is_sample or not (is_short and _mentions(text, url, withheld)):
            continue
        if len(node.text()) <= _POINTER_CHARS:
            doomed.append(_pointer_around(node))
    if not (doomed or unlinked):
        return html
    for node in unlinked:
        del node.attrs["href"]
    for node in {node.mem_id: node for node in doomed}.values():
        node.remove(recursive=False)
    tree.merge_text_nodes()
    return tree.html or ""


def strip_text(text: str, url: str, withheld: Withheld) -> str:
    """Markdown: a short line or quotation that points goes whole. A longer one loses the link."""
    base = link_base(text, url)

    def kind_of(link: MarkdownLink) -> Kind | None:
        target = target_of(link.href, base)
        return withheld(target) if target else None

    def tidy(found: re.Match[str]) -> str:
        block = found[0]
        kinds = [kind_of(link) for link in markdown_links(block)]
        is_entry = _ITEM.match(block) and kinds and kinds[0] not in (None, Kind.TWIN)
        points = any(kind in _FOR_AGENTS for kind in kinds) or _mentions(block, url, withheld)
        if all(kinds) and (is_entry or (points and len(block) <= _POINTER_CHARS)):
            return ""
        if not any(kinds):
            return block
        return rewrite_links(block, lambda link: link.label if kind_of(link) else None)

    return _QUOTE.sub(tidy, text)


def strip_sitemap(xml: str, url: str, withheld: Withheld) -> str:
    def tidy(entry: re.Match[str]) -> str:
        target = urls.resolve(url, entry[1])
        return "" if target and withheld(target) else entry[0]

    return _SITEMAP_ENTRY.sub(tidy, xml)


def strip_headers(
    headers: Mapping[str, str], url: str, withheld: Withheld, no_twins: bool
) -> dict[str, str]:
    """What the arm offers is still announced, since a header is one way that agents find it."""

    def is_offered(href: str) -> bool:
        target = urls.resolve(url, href)
        return not (target and withheld(target))

    links = [
        link[0].strip()
        for link in _LINK_VALUE.finditer(headers.get("link", ""))
        if is_offered(link[1])
    ]
    varies = [name.strip() for name in headers.get("vary", "").split(",")]
    index = headers.get("x-llms-txt", "")
    changed = {
        "link": ", ".join(links),
        "vary": ", ".join(name for name in varies if not (no_twins and name.lower() == "accept")),
        "x-llms-txt": index if index and is_offered(index) else "",
    }
    return {name: value for name, value in {**headers, **changed}.items() if value}


def _names_one(html: str) -> bool:
    return "llms" in html or "LLMS" in html


def _mentions(text: str, url: str, withheld: Withheld) -> bool:
    """An address in running text. The bare words "llms.txt" are prose, not a pointer."""
    spelled = (found[0] for found in _ADDRESS.finditer(text)) if "llms" in text.lower() else ()
    targets = (urls.resolve(url, href) for href in spelled if "/" in href)
    return any(target and withheld(target) for target in targets)


def _spells_address(text: str) -> bool:
    return re.search(r"/[\w.-]{0,50}llms[\w-]{0,50}\.txt", text, re.I) is not None


def _stands_alone(link: LexborNode) -> bool:
    """An item of a menu, as against a few words of a sentence."""
    return link.parent is not None and not link.parent.text(deep=False).strip()


def _pointer_around(node: LexborNode) -> LexborNode:
    """The largest short block that says nothing but this."""
    found, parent = node, node.parent
    while parent is not None and (parent.tag in _WRAPPERS or _is_banner(parent)):
        if len(parent.text()) > _POINTER_CHARS or len(parent.css("a[href]")) > 1:
            break
        found, parent = parent, parent.parent
    return found


def _is_banner(node: LexborNode) -> bool:
    """A box that holds one sentence and no other block."""
    is_box = node.tag in ("div", "aside") and bool(node.text(deep=False).strip())
    return is_box and all(child.tag in ("a", "b", "code", "em", "strong") for child in node.iter())

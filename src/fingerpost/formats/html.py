"""What an HTML page says of itself, where it links, and its main text."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core import limits, urls
from fingerpost.core.errors import LimitExceeded
from fingerpost.core.generators.markup import (
    APP_ROOT,
    COLOURS_CODE,
    DRAWN_FORMULA,
    FILLED_IN,
    SLIDE,
)
from fingerpost.core.generators.pages import MENU_METAS
from fingerpost.formats.main_text import BREAK, words_of
from fingerpost.formats.main_text import main_of as main_of
from fingerpost.formats.relations import Relation
from fingerpost.formats.text import single_spaced

BlockKind = Literal["heading", "paragraph", "item", "cell", "code", "other"]

_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("li", "dt", "dd"), "item"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("div", "section", "blockquote", "summary", "figcaption", "label"), "other"),
    "p": "paragraph",
    "pre": "code",
}
_BLOCKS = ",".join(_KINDS)
_KIND_END = "\x1f"
#: Less the commonest of those that are never nested.
_TAG = re.compile(r"<(/?+)(?!(?:a|li|p|td|tr|path)[ >])([a-zA-Z][\w-]{0,30})")
_INNERMOST = re.compile(r"<(?:span[ >][^<]*+</span>|code[ >][^<]*+</code>)")
#: Not where its text could join what stands beside it into a tag or an entity.
_COLOURED = re.compile(rf"<span (?<=[>\s]<span )(?:{COLOURS_CODE})>((?:[^<&]++|&#?\w++;)*+)</span>")
_SCRIPT = re.compile(r"<script[\s>].*?(?:</script|\Z)", re.I | re.S)
# Void elements, and those that close themselves when the next one opens.
_NEVER_NESTED = frozenset(
    """area base br col embed hr img input link meta source track wbr param a p li dt dd tr td th
    option path circle rect line use stop polygon polyline ellipse""".split()  # noqa: SIM905
)
_ASKS_FOR_SCRIPTS = re.compile(r"(enable|requires?|needs?|turn on) javascript|^loading\b", re.I)
_START = re.compile(
    rb"(?:\s|\xef\xbb\xbf|<!--.*?-->|<\?xml[^>]*>)*+<(?:!doctype\s+html|html|head|body)[\s>]",
    re.I | re.S,
)
_SCRIPTED_MOVE = r"""(?:location(?:\.href)?\s*=|location\.(?:replace|assign)\()\s*["'`]"""
_REFRESH = re.compile(r"\s*(\d{1,9})(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?(.+)", re.I | re.S)


class TextBlock(NamedTuple):
    kind: BlockKind
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class HtmlPage:
    url: str
    #: The `<title>`, and the first `<h1>` of the main text.
    title: str = ""
    heading: str = ""
    language: str = ""
    #: `<meta>` content by lower-case name, such as `description`, `generator` and `robots`.
    meta: Mapping[str, str] = field(default_factory=dict)
    #: The `<link>` elements, less styles, icons and the like.
    relations: tuple[Relation, ...] = ()
    #: Every distinct http(s) link, absolute and without its fragment.
    links: tuple[str, ...] = ()
    #: Links past the limit on their length.
    too_long: tuple[str, ...] = ()
    #: Menus that a script or a frame loads. A fetch tool sees none of their links.
    menus: tuple[str, ...] = ()
    #: The main text. In a site's `Page`, less what repeats across the site.
    blocks: tuple[TextBlock, ...] = ()
    #: Words that the build fills in, such as a cross-reference's, so that no source has them.
    references: frozenset[str] = frozenset()
    #: It has scripts and next to no text: an app's shell.
    needs_javascript: bool = False
    asks_for_password: bool = False
    #: Why the page was not read, where it is past a limit.
    refusal: str = ""

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)

    def fills_in(self, sentence: str) -> bool:
        """Whether the page's source says this sentence in other words."""
        return any(words in sentence for words in self.references)

    @property
    def canonical(self) -> str | None:
        return next((link.url for link in self.relations if "canonical" in link.rel), None)


def is_html(body: bytes, content_type: str) -> bool:
    """Judged by the bytes: servers label Markdown as HTML, and app shells as text."""
    head = body[:4096].replace(b"\0", b"").removeprefix(b"\xff\xfe").removeprefix(b"\xfe\xff")
    if _START.match(head):
        return True
    if "html" not in content_type:
        return False
    first = head.lstrip(b"\xef\xbb\xbf \t\r\n")
    if re.match(rb"(<\?[^>]*>\s*)*<(\w+:)?(urlset|sitemapindex|rss|feed)[\s>]", first):
        return False
    has_tags = re.search(rb"<[a-zA-Z!]", first) is not None
    return has_tags and not first.startswith((b"#", b"> ", b"---"))


def parse_tree(html: str) -> LexborHTMLParser:
    """The parser's time grows with the square of the depth, so depth is checked first."""
    if len(html) > limits.HTML_BYTES:
        raise LimitExceeded(f"the page is over the limit of {limits.HTML_BYTES // limits.MB} MB")
    depth = limits.MARKUP_DEPTH
    # Markup in a script is only text.
    if _may_be_deeper(html, depth) and _deeper(_SCRIPT.sub("", html), depth):
        raise LimitExceeded(f"the page nests elements more than {limits.MARKUP_DEPTH:,} deep")
    return LexborHTMLParser(html)


def without_colours(html: str) -> str:
    """Most of a page's elements may only colour a word of code, and each slows every later step."""
    if len(html) > limits.HTML_BYTES:  # it stays past the limit
        return html
    before, *blocks = html.split("<pre")
    parts = (block.partition("</pre") for block in blocks)
    plain = ("".join((*_COLOURED.split(code), end, after)) for code, end, after in parts)
    return "<pre".join((before, *plain))


def select(within: LexborHTMLParser | LexborNode, selectors: str) -> list[LexborNode]:
    """Each node once: `css` gives it again for every selector in a list that it matches."""
    return list({node.mem_id: node for node in within.css(selectors)}.values())


def base_of(tree: LexborHTMLParser, url: str) -> str:
    """What the page's relative links start from."""
    base = tree.css_first("base[href]")
    return (urls.resolve(url, base.attrs.get("href") or "") if base else None) or url


def inspect_html(html: str, url: str, leave_out: str = "") -> HtmlPage:
    try:
        tree = parse_tree(without_colours(html))
    except LimitExceeded as error:
        return HtmlPage(url=url, refusal=str(error))
    base = base_of(tree, url)
    # The selector matches a drawing's `xlink:href` too.
    written = [node.attrs.get("href") or "#" for node in tree.css("a[href]")]
    hrefs = dict.fromkeys([href if href[0] != "#" else "" for href in written])
    links = tuple(dict.fromkeys(filter(None, (urls.resolve(base, href) for href in hrefs))))
    title, root = tree.css_first("head title"), tree.css_first("html")
    meta = {
        (node.attrs.get("name") or "").lower(): " ".join((node.attrs.get("content") or "").split())
        for node in tree.css("meta[name]")
    }
    menus = [said for name, said in meta.items() if MENU_METAS.fullmatch(name)]
    if 'rel" content' in html:
        named = (node.attributes for node in tree.css("meta[property][content]"))
        menus += (k["content"] or "" for k in named if MENU_METAS.fullmatch(k["property"] or ""))
    if "frame" in html:
        menus += (node.attrs.get("src") or "" for node in tree.css("frame, noscript iframe"))
    loaded = (urls.resolve(base, href) for href in menus if href)
    relations = tuple(filter(None, (_relation(node, base) for node in tree.css("link[rel][href]"))))
    language = (root.attrs.get("lang") or "").lower() if root else ""
    if language == "en-us" and tree.css_first(SLIDE):  # a deck's default, in whatever language
        language = ""
    scripted = tree.css_first("script") is not None
    password = tree.css_first("input[type=password]") is not None
    empty_root = scripted and tree.css_first(APP_ROOT) is not None
    main = main_of(tree, leave_out)
    heading = main.css_first("h1") if main else None
    for line_end in heading.css("br") if heading else ():
        line_end.replace_with(" ")
    heading_text = words_of(heading).strip("¶#§ ")
    filled_in = main.css(FILLED_IN) if main and 'class="reference ' in html else ()
    references = frozenset(filter(None, map(words_of, filled_in)))
    blocks = _blocks(main) if main else ()
    length = sum(len(block.text) for block in blocks)
    asks = length < 200 and any(_ASKS_FOR_SCRIPTS.search(block.text) for block in blocks)
    bare = (
        (length < 30 and len(links) < 3) or (length < 200 and empty_root) or (asks and not heading)
    )
    return HtmlPage(
        url=url,
        title=words_of(title),
        heading=heading_text,
        language=language,
        meta=meta,
        relations=relations,
        links=links,
        too_long=tuple(
            urls.absolute(base, k) for k in hrefs if len(k) > 400 and urls.is_too_long(base, k)
        ),
        menus=tuple(k for k in loaded if k and urls.origin_of(k) == urls.origin_of(url)),
        blocks=blocks,
        references=references,
        needs_javascript=scripted and bare and not password,
        asks_for_password=password,
    )


def anchors_of(html: str) -> frozenset[str]:
    """What a `#fragment` can name on this page."""
    nodes = parse_tree(html).css("[id], a[name]")
    return frozenset(
        filter(None, (node.attrs.get(key) for node in nodes for key in ("id", "name")))
    )


def refresh_target(html: str, url: str) -> str | None:
    """Where a meta refresh sends the reader at once. A slow one is a page that reloads."""
    try:
        tree = parse_tree(html)
    except LimitExceeded:
        return None
    for node in tree.css("meta[http-equiv]"):
        found = _REFRESH.match(node.attrs.get("content") or "")
        if found and int(found[1]) <= 10 and (node.attrs["http-equiv"] or "").lower() == "refresh":
            # Under <noscript> it is a stub's fallback, or a real page's way to nag.
            written = found[2].strip("\"' ")
            is_stub = len(html) <= 4096 or re.search(_SCRIPTED_MOVE + re.escape(written), html)
            if node.parent and node.parent.tag == "noscript" and not is_stub:
                continue
            target = urls.resolve(base_of(tree, url), written)
            return target if target != url else None
    return None


def _relation(node: LexborNode, base: str) -> Relation | None:
    attrs = node.attributes
    rel = tuple((attrs["rel"] or "").lower().split())
    if any(word in "".join(rel) for word in ("style", "icon", "pre", "manifest")):
        return None
    url = urls.resolve(base, attrs.get("href") or "")
    kind, language = (attrs.get("type") or "").lower(), (attrs.get("hreflang") or "").lower()
    return Relation(url, rel, kind, language) if url else None


def _blocks(main: LexborNode) -> tuple[TextBlock, ...]:
    for node in main.css("br"):
        node.replace_with("\n")
    for node in main.css("pre:has(div)"):  # highlighters wrap each line of code in a block
        for line in node.css("div"):
            line.insert_after("\n")
        node.unwrap_tags(["div"], delete_empty=True)
    for node in main.css(DRAWN_FORMULA):  # a twin has its source, so no passage may run through it
        node.replace_with(BREAK)
    whole = main.mem_id
    for node in main.css(_BLOCKS):
        if node.mem_id != whole:
            node.insert_before(f"{BREAK}{node.tag}{_KIND_END}")
            node.insert_after(BREAK)
    blocks = []
    for piece in main.text().split(BREAK):
        tag, _, text = piece.rpartition(_KIND_END)
        if text and not text.isspace():
            blocks.append(TextBlock(_KINDS.get(tag, "other"), single_spaced(text)))
    return tuple(blocks)


def _may_be_deeper(html: str, depth: int) -> bool:
    """Quickly no for most pages, by counting the tags that could stay open."""
    could_nest = html.count("<")
    for start in ("</", "<a ", "<li ", "<li>", "<p>"):
        if could_nest <= depth:
            return False
        could_nest -= html.count(start)
    # Most tags are spans with nothing nested in them, which add one level at most.
    return could_nest > depth and _deeper(_INNERMOST.sub("", html), depth - 1)


def _deeper(html: str, depth: int) -> bool:
    open_tags: list[str] = []
    still_open: defaultdict[str, int] = defaultdict(int)
    for closing, name in _TAG.findall(html):
        if (name := name.lower()) in _NEVER_NESTED:
            continue
        if not closing:
            open_tags.append(name)
            still_open[name] += 1
            if len(open_tags) > depth:
                return True
        elif still_open[name]:
            while (closed := open_tags.pop()) != name:
                still_open[closed] -= 1
            still_open[name] -= 1
    return False
